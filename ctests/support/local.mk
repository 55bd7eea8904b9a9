# SPDX-License-Identifier: BSD-3-Clause
# The test harness. Tests that go through PAPI link both libraries, the others only the first.

check_LTLIBRARIES += ctests/support/libsupport.la ctests/support/libpapisupport.la

ctests_support_libsupport_la_SOURCES = \
	ctests/support/expect.c ctests/support/expect.h \
	ctests/support/harness.c ctests/support/harness.h \
	ctests/support/old_libc.h \
	ctests/support/process.c ctests/support/process.h \
	ctests/support/random.c ctests/support/random.h \
	ctests/support/workload.c ctests/support/workload.h \
	ctests/support/support.h
ctests_support_libsupport_la_LIBADD = $(CMOCKA_LIBS)

ctests_support_libpapisupport_la_SOURCES = \
	ctests/support/papi_support.c ctests/support/papi_support.h

check_LTLIBRARIES += ctests/support/libsamples.la
ctests_support_libsamples_la_SOURCES = ctests/support/samples.c ctests/support/samples.h
ctests_support_libsamples_la_LIBADD = src/libcommon.la

check_PROGRAMS += ctests/support/selftest
TESTS += ctests/support/selftest
ctests_support_selftest_LDADD = ctests/support/libsupport.la
