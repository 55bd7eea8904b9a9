// SPDX-License-Identifier: BSD-3-Clause
// The list of PMUs, and lists of CPUs.
#include "machine/pmu.h"
#include "base/text.h"
#include "unit.h"

static void malformed_cpu_lists_are_refused(void)
{
	static const char *const bad[] = { "", ",", "1,", "-1", "1-", "3-1", "1-2-3", "a", "1 2" };
	cpu_set_t cpus;

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		if (cpu_list_parse(bad[i], &cpus))
			test_fail("'%s' was taken", bad[i]);
	assert_true(cpu_list_parse("5-18446744073709551615", &cpus));
	assert_int_equal(CPU_COUNT(&cpus), CPU_SETSIZE - 5);
}

static void printed_cpu_lists_read_back(void)
{
	for (int round = 0; round < 500; round++) {
		char text[256] = "";
		cpu_set_t expected;
		cpu_set_t cpus;

		CPU_ZERO(&expected);
		for (uint32_t ranges = 1 + random_below(8); ranges > 0; ranges--) {
			const uint32_t first = random_below(1000);
			const uint32_t last = first + random_below(3) * 7;

			text_append(text, sizeof(text), "%s%u", text[0] ? "," : "", first);
			if (last > first)
				text_append(text, sizeof(text), "-%u", last);
			for (uint32_t cpu = first; cpu <= last; cpu++)
				CPU_SET(cpu, &expected);
		}
		assert_true(cpu_list_parse(text, &cpus) && CPU_EQUAL(&cpus, &expected));
	}
}

static void pmus_are_found_by_name_and_type(void)
{
	fake_intel();
	assert_int_equal(pmu_count(), 6);
	assert_null(pmu_find("broken"));
	assert_ptr_equal(pmu_find("MSR"), pmu_of_type(9));
	assert_int_equal(pmu_find("power")->kind, PMU_OTHER);
	assert_string_equal(pmu_core(0)->id.name, "cpu");
	assert_null(pmu_core(1));
	assert_false(pmu_is_core_type(pmu_core(0)));
	assert_int_equal(evfit_settings().freeze_on_smi, 1);
}

static void a_hybrid_cpu_has_its_big_cores_first(void)
{
	fake_hybrid();
	assert_int_equal(evfit_core_pmu_count(), 2);
	assert_string_equal(pmu_core(0)->id.name, "cpu_core");
	assert_int_equal(pmu_core(1)->id.type, 10);
	assert_true(pmu_serves_cpu(pmu_core(1), 8) && pmu_serves_cpu(pmu_core(1), -1));
	assert_false(pmu_serves_cpu(pmu_core(1), 7));
	assert_int_equal(evfit_settings().freeze_on_smi, 0);
}

static void arm_has_a_core_pmu_of_another_name(void)
{
	fake_arm();
	assert_done(evfit_require_core_pmu());
	assert_int_equal(evfit_core_pmu_count(), 1);
	assert_string_equal(pmu_core(0)->id.name, "armv8_pmuv3");
}

static void the_s390_sampler_is_no_core_pmu(void)
{
	fake_s390();
	assert_int_equal(evfit_core_pmu_count(), 1);
	assert_int_equal(pmu_core(0)->kind, PMU_CPUM_CF);
	assert_false(evfit_may_read_fast());
}

static void a_missing_pmu_is_named(void)
{
	fake_no_pmu();
	assert_refused(evfit_require_core_pmu(), EVFIT_ENOPMU, "no hardware PMU");
	assert_true(evfit_settings().freeze_on_smi == EVFIT_SETTING_UNKNOWN);
}

static const struct test_case cases[] = {
	TEST(malformed_cpu_lists_are_refused, AS_CALLER),
	TEST(printed_cpu_lists_read_back, AS_CALLER),
	TEST(pmus_are_found_by_name_and_type, AS_CALLER),
	TEST(a_hybrid_cpu_has_its_big_cores_first, AS_CALLER),
	TEST(arm_has_a_core_pmu_of_another_name, AS_CALLER),
	TEST(the_s390_sampler_is_no_core_pmu, AS_CALLER),
	TEST(a_missing_pmu_is_named, AS_CALLER),
};

TEST_MAIN(cases)
