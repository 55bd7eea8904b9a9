# SPDX-License-Identifier: BSD-3-Clause
# Tests on the running kernel, through PAPI's public API.

check_LTLIBRARIES += ctests/live/liblive.la
ctests_live_liblive_la_SOURCES = ctests/live/live.c ctests/live/live.h ctests/live/live_kernel.c

live_libs = ctests/live/liblive.la ctests/support/libpapisupport.la ctests/support/libsupport.la \
	$(PAPI_LIBS)
live_sample_libs = ctests/support/libsamples.la $(live_libs) $(EVFIT_LIBS)
live_interposer = ctests/live/interpose.c ctests/live/interpose.h

live_tests = \
	ctests/live/adapters \
	ctests/live/bad_names \
	ctests/live/breakpoints \
	ctests/live/call_counts \
	ctests/live/counting \
	ctests/live/descriptors \
	ctests/live/domains \
	ctests/live/failures \
	ctests/live/forks \
	ctests/live/hand_over \
	ctests/live/handler \
	ctests/live/high_level \
	ctests/live/lifecycle \
	ctests/live/limits \
	ctests/live/listing \
	ctests/live/membership \
	ctests/live/messages \
	ctests/live/multiplex \
	ctests/live/names \
	ctests/live/overflow \
	ctests/live/papi_samples \
	ctests/live/profil \
	ctests/live/programs \
	ctests/live/replay_caliper \
	ctests/live/replay_hpctoolkit \
	ctests/live/replay_scorep \
	ctests/live/replay_tau \
	ctests/live/sample_threads \
	ctests/live/sampler \
	ctests/live/scheduler \
	ctests/live/tables \
	ctests/live/targets \
	ctests/live/threads \
	ctests/live/time_samples \
	ctests/live/tracepoints
check_PROGRAMS += $(live_tests)
TESTS += $(live_tests)

ctests_live_adapters_LDADD = $(live_libs)
ctests_live_bad_names_LDADD = $(live_libs)
ctests_live_breakpoints_LDADD = $(live_libs)
ctests_live_call_counts_SOURCES = ctests/live/call_counts.c $(live_interposer)
ctests_live_call_counts_LDADD = $(live_libs)
ctests_live_counting_LDADD = $(live_libs)
ctests_live_descriptors_LDADD = $(live_libs)
ctests_live_domains_LDADD = $(live_libs)
ctests_live_failures_SOURCES = ctests/live/failures.c $(live_interposer)
ctests_live_failures_LDADD = $(live_libs)
ctests_live_forks_LDADD = $(live_libs)
ctests_live_hand_over_LDADD = $(live_libs)
ctests_live_handler_LDADD = $(live_libs)
ctests_live_high_level_LDADD = $(live_libs)
ctests_live_lifecycle_LDADD = $(live_libs)
ctests_live_limits_LDADD = $(live_libs)
ctests_live_listing_LDADD = $(live_libs)
ctests_live_membership_LDADD = $(live_libs)
ctests_live_messages_LDADD = $(live_libs) $(EVFIT_LIBS)
ctests_live_multiplex_LDADD = $(live_libs)
ctests_live_names_LDADD = $(live_libs)
ctests_live_overflow_LDADD = $(live_libs)
ctests_live_profil_LDADD = $(live_libs)
ctests_live_programs_LDADD = $(live_libs)
ctests_live_replay_caliper_LDADD = $(live_libs)
ctests_live_replay_hpctoolkit_LDADD = $(live_libs)
ctests_live_replay_scorep_LDADD = $(live_libs)
ctests_live_replay_tau_LDADD = $(live_libs)
ctests_live_papi_samples_LDADD = $(live_sample_libs)
ctests_live_sample_threads_LDADD = $(live_sample_libs)
ctests_live_sampler_LDADD = $(live_sample_libs)
ctests_live_scheduler_LDADD = $(live_libs) $(EVFIT_LIBS)
ctests_live_tables_LDADD = $(live_libs) $(PFM_LIBS)
ctests_live_targets_LDADD = $(live_libs)
ctests_live_threads_LDADD = $(live_libs)
ctests_live_time_samples_LDADD = $(live_sample_libs)
ctests_live_tracepoints_LDADD = $(live_libs)

# Without a Fortran compiler for the host, the one case that runs this program is skipped.
if !CROSS_COMPILING
check_SCRIPTS += ctests/live/fortran_faults
ctests/live/fortran_faults: ctests/live/fortran_faults.f90 ctests/live/liblive.la
	$(AM_V_GEN)! command -v gfortran >/dev/null || gfortran -I$(PAPI_PREFIX)/include \
		$(filter -fsanitize=%,$(CC) $(CFLAGS)) $(AM_LDFLAGS) -o $@ $< $(PAPI_LIBS)
endif

EXTRA_DIST += ctests/live/fortran_faults.f90
CLEANFILES += ctests/live/fortran_faults
