# SPDX-License-Identifier: BSD-3-Clause
# Tests of the decoders and of looking back from an interrupt.

access_tests = ctests/access/looking_back ctests/access/objdump ctests/access/one_page \
	ctests/access/single_step
check_PROGRAMS += $(access_tests)
TESTS += $(access_tests)

ACCESS_LIBS = ctests/support/libsupport.la $(INTERNAL_LIBS)
ctests_access_looking_back_LDADD = $(ACCESS_LIBS)
ctests_access_objdump_LDADD = $(ACCESS_LIBS)
ctests_access_one_page_LDADD = $(live_sample_libs)
ctests_access_single_step_LDADD = $(ACCESS_LIBS)
# Or the steps would go to binding symbols.
ctests_access_single_step_LDFLAGS = $(AM_LDFLAGS) -Wl,-z,now

TESTS += ctests/access/accuracy.sh
EXTRA_DIST += ctests/access/accuracy.sh ctests/access/kernels.c ctests/access/kernels.f90

# Prints by how many points each array's share differs from its kernel's, for more builds.
accuracy_builds = $(foreach compiler,gcc clang gfortran, \
	$(compiler) -O2,$(compiler) -O3 -march=native,$(compiler) -O0,)
.PHONY: check-accuracy
check-accuracy: all
	$(AM_V_at)$(AM_TESTS_ENVIRONMENT) ACCURACY_BUILDS='$(strip $(accuracy_builds))' \
		$(srcdir)/ctests/access/accuracy.sh
