# SPDX-License-Identifier: BSD-3-Clause
# Tests of the evfit command.

cli_tests = ctests/cli/agreement.sh ctests/cli/metrics.sh ctests/cli/perf_tables.sh \
	ctests/cli/doctor.sh ctests/cli/explain.sh ctests/cli/list.sh ctests/cli/run.sh \
	ctests/cli/run_report.sh ctests/cli/stat.sh ctests/cli/stat_simulated.sh ctests/cli/usage.sh \
	ctests/cli/man_pages.sh ctests/cli/exports.sh ctests/cli/perf_terms.sh ctests/cli/stat_options.sh
cli_tests += ctests/cli/system_papi.sh
TESTS += $(cli_tests)
EXTRA_DIST += $(cli_tests) ctests/cli/common.sh ctests/cli/fixtures ctests/cli/which_papi.c

region_tests = ctests/cli/high_level.sh ctests/cli/regions.sh ctests/cli/regions_simulated.sh
TESTS += $(region_tests)
EXTRA_DIST += $(region_tests) ctests/cli/regions_common.sh ctests/cli/marked.f90 \
	$(wildcard $(srcdir)/ctests/cli/stored/*/*.json)
check_PROGRAMS += ctests/cli/marked
ctests_cli_marked_SOURCES = ctests/cli/marked.c ctests/cli/pages.h
ctests_cli_marked_CFLAGS = $(AM_CFLAGS) \
	$(shell $(CC) -fopenmp -shared -x c /dev/null -o /dev/null 2>/dev/null && echo -fopenmp)
ctests_cli_marked_LDADD = $(PAPI_LIBS) $(EVFIT_LIBS)

check_PROGRAMS += ctests/cli/toucher ctests/cli/measurer
ctests_cli_toucher_SOURCES = ctests/cli/toucher.c ctests/cli/pages.h
check_PROGRAMS += ctests/cli/waiter
ctests_cli_waiter_SOURCES = ctests/cli/waiter.c ctests/cli/pages.h
ctests_cli_measurer_SOURCES = ctests/cli/measurer.c ctests/cli/pages.h
ctests_cli_measurer_LDADD = $(PAPI_LIBS)

check_PROGRAMS += ctests/cli/adder
ctests_cli_adder_LDADD = $(PAPI_LIBS)
