# SPDX-License-Identifier: BSD-3-Clause
# Builds the examples against an installed evfit. Set PKG_CONFIG_PATH, or give PAPI_DIR.

PAPI_DIR ?= $(shell pkg-config --variable=papi_prefix evfit)
MPICC ?= mpicc
FC = gfortran

CFLAGS = -O2 -Wall -Wextra
CPPFLAGS = -I$(PAPI_DIR)/include
LDFLAGS = -L$(PAPI_DIR)/lib -Wl,-rpath,$(PAPI_DIR)/lib
LDLIBS = -lpapi -levfit

all: lookup triad regions faults_openmp faults_fortran faults_mpi

lookup: CFLAGS += -g
lookup: LDLIBS =
regions: LDLIBS = -lpapi
regions faults_openmp: CFLAGS += -fopenmp
faults_mpi: override CC = $(MPICC)

faults_fortran: faults_fortran.F90
	$(FC) $(CPPFLAGS) $(LDFLAGS) $< $(LDLIBS) -o $@
