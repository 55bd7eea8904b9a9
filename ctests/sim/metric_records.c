// SPDX-License-Identifier: BSD-3-Clause
// Counts that others took on real CPUs give the values that perf or LIKWID printed for them.
#include <evfit.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/machine.h"

enum {
	MAX_COUNTS = 64
};

struct record {
	const char *machine;
	// "label=count ...". Where the tool counted an event again in one metric's own group,
	// "metric:label=count" gives that copy.
	const char *counts;
	double seconds;
	// "metric=value ...", in evfit's unit and with as many digits as were published.
	const char *published;
	double more_margin;
};

#define RECORD(title, ...)                                                                     \
	{                                                                                      \
		.name = (title), .run = comes_out_as_published, .data = &(const struct record) \
		{                                                                              \
			__VA_ARGS__                                                            \
		}                                                                              \
	}

static double recorded(const struct record *record, const char *metric, const char *label)
{
	const int length = (int)strcspn(label, "#");
	char key[256];
	const char *found;

	snprintf(key, sizeof(key), " %s:%.*s=", metric, length, label);
	found = strstr(record->counts, key);
	if (!found) {
		snprintf(key, sizeof(key), " %.*s=", length, label);
		found = strstr(record->counts, key);
	}
	return found ? strtod(found + strlen(key), NULL) : (double)NAN;
}

// On a hybrid CPU, it is that of the core type whose counts were recorded.
static double value_of(const struct record *record, const char *name)
{
	struct evfit_metric_count counts[MAX_COUNTS];
	struct evfit_metric_inputs inputs = {
		sizeof(inputs), counts, 0, record->seconds, NAN, NAN
	};
	struct evfit_metric_value value = { NAN, false };
	const struct evfit_metric_event *event;
	const struct evfit_metric *metric;
	struct evfit_metrics *metrics;

	assert_int_equal(evfit_metrics_new(name, NULL, &metrics), EVFIT_OK);
	for (; (event = evfit_metrics_event(metrics, inputs.count)); inputs.count++)
		counts[inputs.count] =
			(struct evfit_metric_count){ event->label,
						     recorded(record, name, event->label), false };
	for (size_t i = 0; isnan(value.value) && (metric = evfit_metrics_get(metrics, i)); i++) {
		if (!metric->formula)
			test_fail("%s is refused: %s", name, metric->refusal.cause);
		printf("%s = %s\n", name, metric->formula);
		assert_int_equal(evfit_metric_evaluate(metric->formula, &inputs, &value), EVFIT_OK);
	}
	evfit_metrics_free(metrics);
	return value.value;
}

static void comes_out_as_published(void)
{
	const struct record *record = test_data();
	char *list = strdup(record->published), *rest = list;

	on_machine(record->machine);
	for (char *figure; (figure = strsep(&rest, " "));) {
		const char *name = strsep(&figure, "=");
		const double value = value_of(record, name);
		double margin = 0.5;

		for (size_t digits = strlen(strchr(figure, '.') + 1); digits > 0; digits--)
			margin /= 10;
		if (!(fabs(value - strtod(figure, NULL)) <= margin + record->more_margin))
			test_fail("%s is %.9g, and was published as %s", name, value, figure);
	}
	free(list);
}

static const struct test_case cases[] = {
	// A published listing of perf stat, whose address is not known.
	RECORD("comet_lake_with_smt", "comet-lake user=root",
	       " instructions=50603231646 cycles=31282403841 CPU_CLK_UNHALTED.REF_XCLK=224410793"
	       " CPU_CLK_UNHALTED.ONE_THREAD_ACTIVE=218940885 "
	       "IDQ_UOPS_NOT_DELIVERED.CORE=3221252522"
	       " INT_MISC.RECOVERY_CYCLES_ANY=159418755 UOPS_RETIRED.RETIRE_SLOTS=43694353015"
	       " UOPS_ISSUED.ANY=45936574074",
	       .published =
		       "retiring=35.4 frontend_bound=2.6 backend_bound=60.0 bad_speculation=2.1"),
	// https://lore.kernel.org/r/aQw6Jje7bSpywGqq@google.com; the events show the CPU's family.
	RECORD("ice_lake", "ice-lake-sp",
	       " slots=7754275 topdown-retiring=1185947 topdown-fe-bound=3010483"
	       " topdown-be-bound=2828029 topdown-bad-spec=729814 INT_MISC.CLEARS_COUNT=9987"
	       " INT_MISC.UOP_DROPPING=6352",
	       .published =
		       "backend_bound=37.1 frontend_bound=38.7 bad_speculation=8.8 retiring=15.3"),
	// https://lore.kernel.org/r/alpine.LRH.2.20.2405211842450.4040@Diego; likewise.
	RECORD("sapphire_rapids", "sapphire-rapids",
	       " slots=10657272 topdown-retiring=2089661 topdown-fe-bound=4053942"
	       " topdown-mem-bound=1964281 topdown-be-bound=3218078 topdown-heavy-ops=334345"
	       " topdown-br-mispredict=1295589 topdown-fetch-lat=2632973 topdown-bad-spec=1379176"
	       " INT_MISC.UOP_DROPPING=21248",
	       .published = "backend_bound=30.0 bad_speculation=13.0 frontend_bound=37.5 "
			    "retiring=19.5 branch_mispredicts=12.1 core_bound=11.7 "
			    "fetch_bandwidth=13.2 fetch_latency=24.3 heavy_operations=3.1 "
			    "light_operations=16.3 machine_clears=1.0 memory_bound=18.3"),
	// https://lore.kernel.org/r/20251111040417.270945-2-irogers@google.com
	RECORD("alder_lake_e_cores", "alder-lake",
	       " cpu_atom.TOPDOWN_RETIRING.ALL=279769310 cpu_atom.cycles=457917232"
	       " cpu_atom.TOPDOWN_FE_BOUND.ALL=783519226 cpu_atom.TOPDOWN_BE_BOUND.ALL=879845633",
	       .published =
		       "retiring=12.2 bad_speculation=15.1 backend_bound=38.4 frontend_bound=34.2"),
	// A published listing of perf stat, whose address is not known.
	RECORD("zen4", "zen4",
	       " de_src_op_disp.all=219730483625 cycles=44116386583 ex_ret_ops=214351198437"
	       " de_no_dispatch_per_slot.smt_contention=0"
	       " de_no_dispatch_per_slot.no_ops_from_frontend=5543991665"
	       " de_no_dispatch_per_slot.backend_stalls=39403115284"
	       " frontend_bound:cycles=44116420605 backend_bound:cycles=44117209499",
	       .published = "bad_speculation=2.0 retiring=81.0 smt_contention=0.0 "
			    "frontend_bound=2.1 backend_bound=14.9"),
	// https://lore.kernel.org/r/1673601740-122788-1-git-send-email-renyu.zj@linux.alibaba.com
	// Its formulas had no BR_MIS_PRED yet, and equal today's where that is 0.
	RECORD("neoverse_n2_with_its_erratum", "neoverse-n2",
	       " cycles=3408960257 STALL_SLOT=19576079610 OP_SPEC=877673452 OP_RETIRED=876324270"
	       " frontend_bound:cycles=3406548064 STALL_SLOT_FRONTEND=7961814801"
	       " backend_bound:cycles=3415528440 STALL_SLOT_BACKEND=11746647747 BR_MIS_PRED=0",
	       .published =
		       "bad_speculation=0.0 retiring=5.1 frontend_bound=26.7 backend_bound=68.8"),
	RECORD("neoverse_n2_branches", "neoverse-n2",
	       " instructions=901495 BR_RETIRED=201603 BR_MIS_PRED_RETIRED=9004",
	       .published = "branch_miss_percent=4.5 branch_mpki=10.0"),
	// https://lore.kernel.org/r/20231115191645.334767960@linuxfoundation.org
	RECORD("power10", "power10",
	       " PM_CMPL_STALL=68745426 PM_ISSUE_STALL=7692827 PM_RUN_INST_CMPL=322638223"
	       " PM_DISP_STALL_CYC=16858553 PM_EXEC_STALL=153880133",
	       .published = "completion_stall_cpi=0.21 issue_stall_cpi=0.02 "
			    "dispatch_stall_cpi=0.05 execution_stall_cpi=0.48"),
	// https://lore.kernel.org/r/20240202022512.467636-2-irogers@google.com; one channel.
	RECORD("skylake_sp_bandwidth", "skylake-sp user=root",
	       " UNC_M_CAS_COUNT.RD=117975 UNC_M_CAS_COUNT.WR=62105", .seconds = 1.003353416,
	       .published = "memory_bandwidth=0.0115"),
	// LIKWID.jl at ce3ee93, docs/src/tutorials/counting_flops.md: a daxpy of 20,000 operations.
	RECORD("xeon_flops", "skylake-sp",
	       " instructions=11759 cycles=133737 FP_ARITH_INST_RETIRED.SCALAR_DOUBLE=0"
	       " FP_ARITH_INST_RETIRED.128B_PACKED_DOUBLE=0"
	       " FP_ARITH_INST_RETIRED.256B_PACKED_DOUBLE=5000"
	       " FP_ARITH_INST_RETIRED.512B_PACKED_DOUBLE=0",
	       .seconds = 7.18004e-5, .published = "dp_gflops=0.27855 cpi=11.3732"),
	// LIKWID.jl at ce3ee93, examples/cli/likwid-perfctr/perfctr/perfctr.out. The time is
	// rounded.
	RECORD("zen3_flops", "zen3",
	       " fp_ret_sse_avx_ops.all=21158 instructions=94703030 cycles=67007110",
	       .seconds = 0.019639, .published = "gflops=0.0010774 cpi=0.7075",
	       .more_margin = 1e-7),
};

TEST_MAIN(cases)
