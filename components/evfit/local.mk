# SPDX-License-Identifier: BSD-3-Clause
# The component. PAPI's own Makefile compiles it, by Rules.evfit.

component_files = $(wildcard $(srcdir)/components/evfit/*.c)
EXTRA_DIST += components/evfit

$(PAPI_PREFIX)/lib/libpapi.so: $(wildcard $(srcdir)/components/evfit/*.h) components/evfit/Rules.evfit
include_HEADERS += components/evfit/evfit_papi.h
