# SPDX-License-Identifier: BSD-3-Clause
# Tests of the build and of the installed product.

quick_install_tests = ctests/install/packages.sh ctests/install/papi_source.sh \
	ctests/install/destdir.sh
# Each of these builds PAPI anew, so only `make check-install` runs them.
INSTALL_TESTS = from_clone deb rpm

EXTRA_DIST += $(quick_install_tests) $(addprefix ctests/install/,common.sh deb.sh from_clone.sh \
	module.sh package.sh product.sh rpm.sh site_papi.sh)

if !CROSS_COMPILING
TESTS += $(quick_install_tests)
endif

AM_TESTS_ENVIRONMENT += export EVFIT_VERSION='$(PACKAGE_VERSION)' EVFIT_LIBDIR_INSTALLED='$(libdir)' \
	EVFIT_BINDIR_INSTALLED='$(bindir)';

.PHONY: check-install
check-install: dist
	$(AM_V_at)$(MAKE) $(AM_MAKEFLAGS) check-TESTS TESTS='$(INSTALL_TESTS:%=ctests/install/%.sh)' \
		TEST_SUITE_LOG=ctests/install/test-suite.log check_PROGRAMS= check_LTLIBRARIES=
