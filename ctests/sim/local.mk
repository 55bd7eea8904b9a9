# SPDX-License-Identifier: BSD-3-Clause
# The simulator, and the tests on its machines.

EXTRA_DIST += ctests/sim/machines ctests/sim/perf.sh
AM_TESTS_ENVIRONMENT += export SIM_RUN='$(abs_builddir)/ctests/sim/sim-run';

check_LTLIBRARIES += ctests/sim/libsimkernel.la ctests/sim/libenter.la
sim_kernel = ctests/sim/.libs/libsimkernel.so
$(sim_kernel): ctests/sim/libsimkernel.la ;

ctests_sim_libsimkernel_la_SOURCES = \
	ctests/sim/model/admit.c ctests/sim/model/arm.c ctests/sim/model/counter.c \
	ctests/sim/model/events.c ctests/sim/model/ibs.c ctests/sim/model/libpfm.c \
	ctests/sim/model/log.c ctests/sim/model/machine.c ctests/sim/model/model.h \
	ctests/sim/model/pages.c ctests/sim/model/power.c ctests/sim/model/proc.c ctests/sim/model/rdpmc.c \
	ctests/sim/model/read.c ctests/sim/model/s390.c ctests/sim/model/schedule.c \
	ctests/sim/model/syscalls.c ctests/sim/model/x86.c \
	ctests/sim/change.h ctests/sim/tree.h ctests/sim/weights.h
ctests_sim_libsimkernel_la_CFLAGS = $(PRODUCT_CFLAGS) -fvisibility=hidden
ctests_sim_libsimkernel_la_LDFLAGS = -module -avoid-version -rpath /nowhere -Wl,-z,now

sim_paths = -DSIM_MACHINES='"$(abs_srcdir)/ctests/sim/machines"' \
	-DSIM_MODEL='"$(abs_builddir)/$(sim_kernel)"'

ctests_sim_libenter_la_SOURCES = \
	ctests/sim/run/description.c ctests/sim/run/description.h \
	ctests/sim/run/enter.c ctests/sim/run/enter.h
ctests_sim_libenter_la_CPPFLAGS = $(AM_CPPFLAGS) $(sim_paths)

check_PROGRAMS += ctests/sim/sim-run
ctests_sim_sim_run_SOURCES = ctests/sim/run/main.c
ctests_sim_sim_run_CPPFLAGS = $(AM_CPPFLAGS) $(sim_paths)
ctests_sim_sim_run_LDADD = ctests/sim/libenter.la
EXTRA_ctests_sim_sim_run_DEPENDENCIES = $(sim_kernel)

TESTS += ctests/sim/perf.sh

check_LTLIBRARIES += ctests/sim/libsimsupport.la
ctests_sim_libsimsupport_la_SOURCES = \
	ctests/sim/support/machine.c ctests/sim/support/machine.h \
	ctests/sim/support/request.c ctests/sim/support/request.h

sim_tests = ctests/sim/exclude ctests/sim/groups ctests/sim/hybrid ctests/sim/listing \
	ctests/sim/memory ctests/sim/metric_records ctests/sim/metrics \
	ctests/sim/moves ctests/sim/not_counted ctests/sim/presets \
	ctests/sim/ordinary ctests/sim/pebs ctests/sim/precise ctests/sim/privileges ctests/sim/rdpmc \
	ctests/sim/s390 ctests/sim/smi ctests/sim/uncore
check_PROGRAMS += $(sim_tests)
TESTS += $(sim_tests)

# Linked first, the model comes before libc and libpfm4 as it does when preloaded.
sim_libs = $(sim_kernel) ctests/sim/libsimsupport.la ctests/sim/libenter.la \
	ctests/support/libpapisupport.la ctests/support/libsupport.la $(PAPI_LIBS)
$(sim_tests): AM_LDFLAGS += -Wl,-rpath,$(abs_builddir)/$(dir $(sim_kernel))
ctests_sim_exclude_LDADD = $(sim_libs)
ctests_sim_groups_LDADD = $(sim_libs) $(EVFIT_LIBS)
ctests_sim_hybrid_LDADD = $(sim_libs)
ctests_sim_listing_LDADD = $(sim_libs)
ctests_sim_memory_LDADD = ctests/support/libsamples.la $(sim_libs) $(EVFIT_LIBS)
ctests_sim_metric_records_LDADD = $(sim_libs) $(EVFIT_LIBS) -lm
ctests_sim_moves_LDADD = ctests/support/libsamples.la $(sim_libs) $(EVFIT_LIBS)
ctests_sim_not_counted_LDADD = $(sim_libs) $(EVFIT_LIBS)
ctests_sim_metrics_LDADD = $(sim_libs) $(EVFIT_LIBS)
ctests_sim_presets_LDADD = $(sim_libs) $(EVFIT_LIBS)
ctests_sim_ordinary_LDADD = $(sim_libs)
ctests_sim_pebs_LDADD = $(sim_libs) $(EVFIT_LIBS)
ctests_sim_precise_LDADD = $(sim_libs)
ctests_sim_privileges_LDADD = $(sim_libs)
ctests_sim_rdpmc_LDADD = $(sim_libs)
ctests_sim_s390_LDADD = $(sim_libs)
ctests_sim_smi_LDADD = $(sim_libs)
ctests_sim_uncore_LDADD = $(sim_libs)
