# SPDX-License-Identifier: BSD-3-Clause
# Tests of the decoders and of looking back from an interrupt.

access_tests = ctests/access/objdump ctests/access/single_step
check_PROGRAMS += $(access_tests)
TESTS += $(access_tests)

ACCESS_LIBS = ctests/support/libsupport.la $(INTERNAL_LIBS)
ctests_access_objdump_LDADD = $(ACCESS_LIBS)
ctests_access_single_step_LDADD = $(ACCESS_LIBS)
