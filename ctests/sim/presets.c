// SPDX-License-Identifier: BSD-3-Clause
// The presets that evfit adds to PAPI's table or corrects, and the scales of events.
#include <evfit.h>
#include <stdlib.h>

#include "support/request.h"

static int count_presets(void)
{
	init_papi();
	return PAPI_get_component_info(0)->num_preset_events;
}

static void has_the_presets_of_sapphire_rapids(void)
{
	needs_x86_host();
	if (PAPI_VER_CURRENT < PAPI_VERSION_NUMBER(7, 2, 0, 0))
		test_skip("this PAPI's libpfm4 does not know the CPU");
	on_machine(test_data());
	assert_between(count_presets(), 43, PAPI_MAX_PRESET_EVENTS);
}

static void a_busy_pmu_at_the_start_loses_no_preset(void)
{
	long long value;

	on_machine("skylake running=0");
	assert_between(count_presets(), 16, PAPI_MAX_PRESET_EVENTS);
	sim_change("running", 100);
	count_touches(set_of("PAPI_TOT_CYC"), PAGES, &value);
	assert_faults(value / SIM_CYCLES, PAGES);
}

static void libevfit_has_presets_without_papi(void)
{
	struct evfit_decision *decision;

	on_machine("zen4");
	assert_int_equal(evfit_explain("papi_ld_ins", NULL, &decision), EVFIT_OK);
	assert_string_equal(decision->description, "Load instructions");
	assert_string_equal(decision->notes->rule, "approximate");
	assert_true(evfit_definition_find("PAPI_LD_INS")->approximate);
	assert_false(evfit_definition_find("PAPI_TOT_INS")->approximate);
	evfit_decision_free(decision);
}

static void a_formula_applies_its_terms_scales(void)
{
	static const char *const terms[] = { "power/energy-pkg/", "power/energy-ram/" };
	const struct evfit_definition sum = { .size = sizeof(sum),
					      .name = "ENERGY",
					      .postfix = "N0|N1|+|",
					      .terms = terms,
					      .term_count = 2 };
	struct evfit_decision *decision;
	long long nanojoules;

	on_machine("skylake-sp user=root own_faults=1");
	assert_int_equal(evfit_define(&sum), EVFIT_OK);
	assert_int_equal(evfit_explain("ENERGY", NULL, &decision), EVFIT_OK);
	assert_string_equal(decision->unit, "Joules");
	assert_true(decision->scale == 1e-9);
	evfit_decision_free(decision);
	count_touches(set_of("ENERGY"), PAGES, &nanojoules);
	assert_faults((double)(nanojoules + 1) * 0x1p32 / 1e9 / (SIM_RAW(2) + SIM_RAW(3)), PAGES);
}

#define LIKE_SAPPHIRE_RAPIDS(machine)                                                           \
	{                                                                                       \
		.name = (machine), .run = has_the_presets_of_sapphire_rapids, .data = (machine) \
	}
#define DOUBLE_TO_256 (SIM_RAW(0x01c7) + 2 * SIM_RAW(0x04c7) + 4 * SIM_RAW(0x10c7))
#define SINGLE_TO_256 (SIM_RAW(0x02c7) + 4 * SIM_RAW(0x08c7) + 8 * SIM_RAW(0x20c7))

static const struct test_case cases[] = {
	LIKE_SAPPHIRE_RAPIDS("emerald-rapids"),
	LIKE_SAPPHIRE_RAPIDS("granite-rapids"),
	TEST(a_busy_pmu_at_the_start_loses_no_preset, AS_CALLER),
	TEST(libevfit_has_presets_without_papi, AS_CALLER),
	TEST(a_formula_applies_its_terms_scales, AS_CALLER),

	REQUEST("a_whole_scale_is_applied", "skylake-sp", "cpu/topdown-total-slots/",
		.weights = { 4 * SIM_CYCLES }),
	REQUEST("mebibytes_are_counted_in_bytes", "comet-lake user=root own_faults=1",
		"uncore_imc/data_reads/", .weights = { 64 * SIM_RAW(1) }),
	REQUEST("too_many_terms_are_refused_at_the_add", "sapphire-rapids cpu/.counters=4",
		"PAPI_FP_OPS", .refusal = PAPI_ECNFLCT, .says = "multiplex"),
	REQUEST("a_multiplexed_set_takes_them", "sapphire-rapids cpu/.counters=4", "PAPI_FP_OPS",
		.multiplex = true, .estimated = true,
		.weights = { DOUBLE_TO_256 + 8 * SIM_RAW(0x40c7) + SINGLE_TO_256 +
			     16 * SIM_RAW(0x80c7) }),
	REQUEST("zen3_counts_no_vector_instructions", "zen3", "PAPI_VEC_INS",
		.refusal = PAPI_ENOEVNT, .says = "PAPI_FP_OPS"),
	REQUEST("nor_floating_point_instructions", "zen3", "PAPI_FP_INS", .refusal = PAPI_ENOEVNT,
		.says = "PAPI_FP_OPS"),
	REQUEST("zen3_instruction_misses", "zen3", "PAPI_L1_ICM", .weights = { SIM_RAW(0x1060) }),
	REQUEST("zen4_instruction_misses_and_reference_cycles", "zen4", "PAPI_L1_ICM PAPI_REF_CYC",
		.weights = { SIM_RAW(0x1060), SIM_RAW(0x0120) }),
	REQUEST("zen5_by_precision", "zen5", "PAPI_DP_OPS PAPI_SP_OPS",
		.weights = { SIM_RAW(0x8f03) + SIM_RAW(0xaf03),
			     SIM_RAW(0x4f03) + SIM_RAW(0x6f03) }),
	REQUEST("meteor_lake_counts_operations_on_both_core_types", "meteor-lake", "PAPI_DP_OPS",
		.weights = { (6 * DOUBLE_TO_256 + 4 * SIM_RAW(0x01c8)) / 10 }),
	REQUEST("alder_lakes_e_cores_count_none", "alder-lake", "PAPI_DP_OPS",
		.refusal = PAPI_ENOEVNT),
	REQUEST("a64fx_has_no_l1_accesses", "neoverse-n1 implementer=0x46 part=0x001",
		"PAPI_L1_DCA", .refusal = PAPI_ENOEVNT, .says = "Fujitsu"),
	REQUEST("neoverse_n3_adds_the_l2s_instruction_misses",
		"neoverse-v2 part=0xd8e armv8_pmuv3_0/events/l2i_cache_refill=event=0x28",
		"PAPI_L2_TCM", .weights = { SIM_RAW(0x17) + SIM_RAW(0x28) }),
	REQUEST("other_arm_cores_have", "neoverse-n1", "PAPI_L1_DCA",
		.weights = { SIM_CACHE(0, 0, false) }),
	REQUEST("on_amd_cache_misses_are_not_the_l3s", "zen4 libpfm=", "PAPI_L3_TCM",
		.refusal = PAPI_ENOEVNT),
};

TEST_MAIN(cases)
