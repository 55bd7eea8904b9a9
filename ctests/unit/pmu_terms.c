// SPDX-License-Identifier: BSD-3-Clause
// Format fields and event aliases.
#include "machine/pmu_terms.h"
#include "base/text.h"
#include "machine/listed.h"
#include "unit.h"

static void formats_give_word_and_mask(void)
{
	static const char *const bad[] = { "",		 "config",    "config:",     "config:64",
					   "config:7-0", "config9:0", "config:0-64", ":0" };
	struct field field;

	assert_true(field_parse("config:0-7,32-35", &field) && field.word == 0);
	assert_int_equal(field.mask, 0xf000000ff);
	assert_true(field_parse("config2:0-63", &field) && field.word == 2);
	assert_int_equal(field.mask, UINT64_MAX);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		if (field_parse(bad[i], &field))
			test_fail("'%s' was taken", bad[i]);
}

static void a_split_field_replaces_only_its_bits(void)
{
	const struct field event = { 0, 0xf000000ff };
	struct perf_event_attr attr = { .config = 0x2000055ff };

	assert_true(field_store(&event, 0x1c2, &attr));
	assert_int_equal(attr.config, 0x1000055c2);
	assert_false(field_store(&event, 0x1000, &attr));
	assert_int_equal(attr.config, 0x1000055c2);
}

static void stored_values_read_back(void)
{
	for (int round = 0; round < 2000; round++) {
		const struct field field = { 1, random_u64() | 1 };
		const uint64_t value = random_u64() >> (64 - __builtin_popcountll(field.mask));
		const uint64_t before = random_u64();
		struct perf_event_attr attr = { .config1 = before };
		uint64_t gathered = 0;

		assert_true(field_store(&field, value, &attr));
		for (int bit = 63; bit >= 0; bit--)
			if (field.mask >> bit & 1)
				gathered = gathered << 1 | (attr.config1 >> bit & 1);
		assert_int_equal(gathered, value);
		assert_int_equal(attr.config1 & ~field.mask, before & ~field.mask);
	}
}

static int join_names(const char *name, void *text)
{
	text_append(text, 64, "%s ", name);
	return 0;
}

static void scale_and_unit_belong_to_their_alias(void)
{
	struct alias alias;
	char names[64] = "";

	fake_intel();
	assert_true(pmu_alias(pmu_find("power"), "Energy-Pkg", &alias));
	assert_string_equal(alias.terms, "event=0x02");
	assert_string_equal(alias.unit, "Joules");
	assert_true(alias.scale == 0x1p-32);
	assert_true(pmu_alias(pmu_find("msr"), "tsc", &alias) && alias.scale == 1 && !*alias.unit);
	assert_false(pmu_alias(pmu_find("power"), "energy-pkg.unit", &alias));
	pmu_each_alias(pmu_find("power"), join_names, names);
	assert_string_equal(names, "energy-pkg twice ");
}

static void the_core_pmu_lists_its_counters(void)
{
	fake_s390();
	assert_true(pmu_lists_event(pmu_core(0), 4, 4) && pmu_lists_event(pmu_core(0), 2, 31));
	assert_false(pmu_lists_event(pmu_core(0), 5, UINT64_MAX));
}

static const struct test_case cases[] = {
	TEST(formats_give_word_and_mask, AS_CALLER),
	TEST(a_split_field_replaces_only_its_bits, AS_CALLER),
	TEST(stored_values_read_back, AS_CALLER),
	TEST(scale_and_unit_belong_to_their_alias, AS_CALLER),
	TEST(the_core_pmu_lists_its_counters, AS_CALLER),
};

TEST_MAIN(cases)
