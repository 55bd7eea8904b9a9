# SPDX-License-Identifier: BSD-3-Clause
# The flags and lists that every directory's local.mk builds on.

ACLOCAL_AMFLAGS = -I m4
AM_MAKEFLAGS = --no-print-directory
AM_DISTCHECK_CONFIGURE_FLAGS = --with-papi='$(PAPI_SOURCE)'

AM_CPPFLAGS = -D_GNU_SOURCE -DEVFIT_VERSION='"$(PACKAGE_VERSION)"' -I$(srcdir)/src \
	-I$(srcdir)/components/evfit -isystem $(PAPI_PREFIX)/include
AM_CFLAGS = -std=gnu11 -pthread -Wall -Wextra
PRODUCT_CFLAGS = -std=gnu11 -pthread $(WARN_CFLAGS)

# Programs link the files in lib/, not libtool's, so none of them is a wrapper script.
PFM_LIBS = $(PAPI_PREFIX)/lib/libpfm.so
EVFIT_LIBS = $(PAPI_PREFIX)/lib/libevfit.so
PAPI_LIBS = $(PAPI_PREFIX)/lib/libpapi.so
INTERNAL_LIBS = src/libinternal.la $(PFM_LIBS)

# DT_RUNPATH gives way to LD_LIBRARY_PATH, so one test program can also run on stock PAPI.
link_flags = -Wl,--enable-new-dtags -Wl,-rpath-link,$(PAPI_PREFIX)/lib
AM_LDFLAGS = $(link_flags) -Wl,-rpath,$(abs_builddir)/$(PAPI_PREFIX)/lib
# libtool moves these libraries before the archives that use them, where they would seem unneeded.
$(check_PROGRAMS) $(EXTRA_PROGRAMS): private override LDFLAGS += -Wl,--no-as-needed
# Finds the libraries from $(bindir) and from utils/, wherever either tree is moved.
COMMAND_LINK_FLAGS = $(link_flags) $(foreach dir,$(sort ../lib \
	$(shell realpath -ms --relative-to='$(bindir)' '$(libdir)')), \
	'-Wl,-rpath,$$ORIGIN/$(dir)/$(PAPI_SUBDIR)/lib')

TEST_EXTENSIONS = .sh
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(srcdir)/build-aux/tap-driver.sh
SH_LOG_DRIVER = $(LOG_DRIVER)
AM_TESTS_ENVIRONMENT = export CMOCKA_MESSAGE_OUTPUT=TAP CC='$(CC)' \
	EVFIT='$(abs_builddir)/utils/evfit' \
	EVFIT_SRCDIR='$(abs_srcdir)' \
	EVFIT_BUILDDIR='$(abs_builddir)' \
	EVFIT_PAPI_VERSION='$(PAPI_VERSION)' \
	EVFIT_SERVED_PAPIS='$(SERVED_PAPIS)' EVFIT_FAST_AUDIT=$(FAST_AUDIT) \
	EVFIT_PAPI_SOURCE='$(PAPI_SOURCE)' \
	EVFIT_PAPI_PREFIX='$(abs_builddir)/$(PAPI_PREFIX)' \
	EVFIT_STOCK_PAPI_PREFIX='$(abs_builddir)/$(STOCK_PAPI_PREFIX)';

bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
check_SCRIPTS =
EXTRA_PROGRAMS =
noinst_LTLIBRARIES =
check_LTLIBRARIES =
include_HEADERS =
noinst_HEADERS =
dist_doc_DATA = LICENSE CHANGELOG.md
TESTS =
BUILT_SOURCES =
CLEANFILES = $(EXTRA_PROGRAMS)
DISTCLEANFILES =
EXTRA_DIST = bootstrap build-aux/need-packages .ci .clang-format .clang-tidy .gitignore

include build-aux/papi.mk
include build-aux/libevfit.mk
include src/local.mk
include components/evfit/local.mk
include adapters/local.mk
include utils/local.mk
include ctests/support/local.mk
include ctests/unit/local.mk
include ctests/access/local.mk
include ctests/live/local.mk
include ctests/sim/local.mk
include ctests/cli/local.mk
include ctests/mem/local.mk
include ctests/guest/local.mk
include ctests/mem/heap.mk
include ctests/papi/local.mk
include ctests/bench/local.mk
include ctests/fuzz/local.mk
include ctests/install/local.mk
include doc/local.mk
include packaging/local.mk
include build-aux/lint.mk

# `make check-live` runs the tests of ctests/live alone, and so on.
tier_targets = check-unit check-access check-live check-sim check-cli check-mem
.PHONY: $(tier_targets)
$(tier_targets):
	$(AM_V_at)$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(filter ctests/$(@:check-%=%)/%,$(TESTS))'

# These goals run make again in this directory, and two such would build the same files at once.
# So they take turns, while each still builds in parallel.
recursing_goals = $(filter all check check-% bench bench-%,$(MAKECMDGOALS))
goals_in_turn := $(if $(and $(recursing_goals),$(word 2,$(MAKECMDGOALS))),$(eval .NOTPARALLEL:))

if !HAVE_CMOCKA
no_tests := $(if $(filter check $(tier_targets),$(MAKECMDGOALS)), \
	$(error the tests need cmocka: install it, and configure again))
endif
