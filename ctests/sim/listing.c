// SPDX-License-Identifier: BSD-3-Clause
// Listed means addable: on each machine, what PAPI lists, queries and adds is the same.
#include <stdlib.h>
#include <string.h>

#include "support/request.h"

enum {
	MAX_LISTED = 8192
};

struct listing {
	const char *machine;
	int least_presets;
	const char *native; /* a part of a name that must be listed */
};

#define LISTING(machine, ...)                                                                   \
	{                                                                                       \
		.name = (machine), .run = listed_means_addable, .data = &(const struct listing) \
		{                                                                               \
			machine, __VA_ARGS__                                                    \
		}                                                                               \
	}

// A preset with more terms than the PMU has counters needs a multiplexed set.
static bool can_add(int code)
{
	int set = empty_set();
	int result = PAPI_add_event(set, code);

	if (result == PAPI_ECNFLCT && IS_PRESET(code) && PAPI_set_multiplex(set) == PAPI_OK)
		result = PAPI_add_event(set, code);
	destroy_set(set);
	return result == PAPI_OK;
}

static int check_presets(void)
{
	int code = PAPI_PRESET_MASK, available = 0;

	assert_ok(PAPI_enum_event(&code, PAPI_ENUM_FIRST));
	do {
		const bool queried = PAPI_query_event(code) == PAPI_OK;
		PAPI_event_info_t info;

		assert_ok(PAPI_get_event_info(code, &info));
		if (queried != (info.count > 0) || queried != can_add(code))
			test_fail("%s: %u terms, query %d: %s", info.symbol, info.count, queried,
				  last_refusal());
		available += queried;
	} while (PAPI_enum_event(&code, PAPI_ENUM_EVENTS) == PAPI_OK);
	return available;
}

static void check_native(int code, char name[PAPI_MAX_STR_LEN])
{
	PAPI_event_info_t info;

	assert_ok(PAPI_get_event_info(code, &info));
	assert_ok(PAPI_event_code_to_name(code, name));
	if (PAPI_query_named_event(name) != PAPI_OK || !can_add(code))
		test_fail("%s is listed and cannot be added: %s", name, last_refusal());
	if (!*info.long_descr)
		test_fail("%s has no description", name);
}

static int compare_names(const void *one, const void *other)
{
	return strcmp(one, other);
}

static void check_natives(const char *wanted)
{
	static char names[MAX_LISTED][PAPI_MAX_STR_LEN];
	int code = PAPI_NATIVE_MASK;
	size_t count = 0;
	bool found = false;

	assert_ok(PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, 0));
	do {
		assert_true(count < MAX_LISTED);
		check_native(code, names[count]);
		found |= strstr(names[count++], wanted) != NULL;
	} while (PAPI_enum_cmp_event(&code, PAPI_ENUM_EVENTS, 0) == PAPI_OK);
	if (!found)
		test_fail("none of %zu native events is like %s", count, wanted);
	qsort(names, count, sizeof(names[0]), compare_names);
	for (size_t i = 1; i < count; i++)
		if (!strcmp(names[i - 1], names[i]))
			test_fail("%s is listed twice", names[i]);
}

static void listed_means_addable(void)
{
	const struct listing *listing = test_data();
	int presets;

	on_machine(listing->machine);
	init_papi();
	presets = check_presets();
	assert_between(presets, listing->least_presets,
		       listing->least_presets ? PAPI_MAX_PRESET_EVENTS : 0);
	check_natives(listing->native);
}

static const struct test_case cases[] = {
	LISTING("skylake", 12, "cpu/mem-loads/"),
	LISTING("skylake user=root", 12, "SMI_CYCLES"),
	LISTING("sapphire-rapids", 12, "cpu/topdown-retiring/"),
	LISTING("emerald-rapids", 16, "cpu/slots/"),
	LISTING("meteor-lake", 16, "cpu_atom/instructions/"),
	LISTING("sapphire-rapids user=root", 12, "power/energy-ram/"),
	LISTING("alder-lake user=root", 16, "uncore_imc_free_running/data_read/"),
	LISTING("alder-lake", 8, "cpu_atom/instructions/"),
	LISTING("intel-guest", 12, "cpu/instructions/"),
	LISTING("unknown-cpu", 5, "cpu/instructions/"),
	LISTING("vm", 0, "FAULTS"),
	LISTING("zen3", 8, "cpu/instructions/"),
	LISTING("zen3-cpu-ibs user=root", 8, "msr/tsc/"),
	LISTING("zen5", 8, "cpu/instructions/"),
	LISTING("watchdog", 8, "cpu/instructions/"),
	LISTING("no-exclude-guest", 12, "cpu/instructions/"),
	LISTING("old-kernel", 12, "cpu/instructions/"),
	LISTING("paranoid3 user=root", 12, "msr/tsc/"),
	LISTING("apple-m1", 2, "apple_firestorm_pmu/cycles/"),
	LISTING("arm-spe", 6, "armv8_pmuv3_0/inst_retired/"),
	LISTING("power9", 6, "cpu/mem-loads/"),
	LISTING("power10", 6, "cpu/mem-stores/"),
	LISTING("z13 user=root", 12, "cpum_cf/L1D_L2D_SOURCED_WRITES/"),
	LISTING("z15 user=root", 12, "cpum_cf/DTLB2_WRITES/"),
	LISTING("z16 user=root", 12, "cpum_cf/DCW_REQ/"),
	LISTING("z16", 2, "cpum_cf/PROBLEM_STATE_CPU_CYCLES/"),
	LISTING("z16-unauthorised user=root", 5, "cpum_cf/L1D_DIR_WRITES/"),
	LISTING("z-unknown user=root", 5, "cpum_cf/L1D_DIR_WRITES/"),
	LISTING("s390-guest", 0, "FAULTS"),

	REQUEST("an_unknown_cpu_has_generic_presets", "unknown-cpu",
		"PAPI_REF_CYC PAPI_BR_INS PAPI_BR_MSP page-faults",
		.weights = { SIM_REF_CYCLES, SIM_BRANCHES, SIM_BRANCH_MISSES, 1 }),
	REQUEST("an_unknown_cpu_has_no_cache_presets", "unknown-cpu", "PAPI_L1_DCM",
		.refusal = PAPI_ENOEVNT),
	REQUEST("cache_misses_are_not_l3_misses_on_arm", "arm-spe", "PAPI_L3_TCA",
		.refusal = PAPI_ENOEVNT),
	REQUEST("a_vm_names_the_missing_pmu", "vm", "cycles", .refusal = PAPI_ENOEVNT,
		.says = "PMU"),
	REQUEST("a_vm_does_not_blame_paranoid", "vm", "cycles:k", .refusal = PAPI_ENOEVNT,
		.says = "PMU"),
	REQUEST("a_vm_has_no_libpfm4_event", "vm", "INST_RETIRED:ANY_P", .x86_names = true,
		.refusal = PAPI_ENOEVNT, .says = "PMU"),
	REQUEST("a_vm_takes_a_domain", "vm user=root", "page-faults", .domain = PAPI_DOM_ALL,
		.weights = { 1 }),
};

TEST_MAIN(cases)
