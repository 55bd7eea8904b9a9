// SPDX-License-Identifier: BSD-3-Clause
// perf's names for the kernel's generic events.
#include "event/generic.h"
#include "unit.h"

static void names_have_the_kernels_numbers(void)
{
	static const struct {
		const char *name;
		uint32_t type;
		uint64_t config;
	} known[] = {
		{ "cycles", 0, 0 },
		{ "CPU-CYCLES", 0, 0 },
		{ "instructions", 0, 1 },
		{ "branch-instructions", 0, 4 },
		{ "branch-misses", 0, 5 },
		{ "idle-cycles-backend", 0, 8 },
		{ "ref-cycles", 0, 9 },
		{ "task-clock", 1, 1 },
		{ "faults", 1, 2 },
		{ "cs", 1, 3 },
		{ "major-faults", 1, 6 },
		{ "cgroup-switches", 1, 11 },
		{ "L1-dcache-loads", 3, 0 },
		{ "l1-icache-load-misses", 3, 0x10001 },
		{ "LLC-stores", 3, 0x102 },
		{ "dTLB-store-misses", 3, 0x10103 },
		{ "iTLB-loads", 3, 0x4 },
		{ "branch-load-misses", 3, 0x10005 },
		{ "node-prefetch-misses", 3, 0x10206 },
	};
	struct generic generic;

	for (size_t i = 0; i < ARRAY_SIZE(known); i++) {
		assert_true(generic_find(known[i].name, &generic));
		assert_int_equal(generic.type, known[i].type);
		assert_int_equal(generic.config, known[i].config);
	}
}

static void near_misses_are_not_found(void)
{
	static const char *const bad[] = { "", "cycle", "cycless", "LLC", "LLC-", "LLC_loads" };
	struct generic generic;

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_false(generic_find(bad[i], &generic));
}

static void each_listed_event_is_found_again(void)
{
	struct generic listed;
	struct generic found;
	size_t count = 0;

	while (generic_at(count, &listed)) {
		assert_true(generic_find(listed.name, &found));
		assert_true(found.type == listed.type && found.config == listed.config);
		count++;
	}
	assert_int_equal(count, 10 + 11 + 7 * 6);
}

static const struct test_case cases[] = {
	TEST(names_have_the_kernels_numbers, AS_CALLER),
	TEST(near_misses_are_not_found, AS_CALLER),
	TEST(each_listed_event_is_found_again, AS_CALLER),
};

TEST_MAIN(cases)
