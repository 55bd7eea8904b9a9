# SPDX-License-Identifier: BSD-3-Clause
# Tests of the build and of the installed product.

quick_install_tests = ctests/install/packages.sh ctests/install/papi_source.sh \
	ctests/install/destdir.sh
# Each of these builds PAPI anew, so only `make check-install` runs them.
slow_install_tests = ctests/install/from_tarball.sh ctests/install/from_clone.sh

EXTRA_DIST += $(quick_install_tests) $(slow_install_tests) \
	ctests/install/common.sh ctests/install/product.sh ctests/install/site_papi.sh

if !CROSS_COMPILING
TESTS += $(quick_install_tests)
endif

AM_TESTS_ENVIRONMENT += export EVFIT_VERSION='$(PACKAGE_VERSION)' EVFIT_LIBDIR_INSTALLED='$(libdir)' \
	EVFIT_BINDIR_INSTALLED='$(bindir)';

.PHONY: check-install
check-install: dist
	$(AM_V_at)$(MAKE) $(AM_MAKEFLAGS) check-TESTS TESTS='$(slow_install_tests)' \
		TEST_SUITE_LOG=ctests/install/test-suite.log check_PROGRAMS= check_LTLIBRARIES=
