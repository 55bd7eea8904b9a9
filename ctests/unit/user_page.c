// SPDX-License-Identifier: BSD-3-Clause
// The arithmetic of reading an event through its control page.
#include "ring/user_page.h"
#include "unit.h"

static void the_register_is_signed(void)
{
	assert_int_equal(counter_value(0xfffffffffff0, 48, 116), 100);
	assert_int_equal(counter_value(0xfffffff0, 32, 116), 100);
	assert_int_equal(counter_value(UINT64_MAX - 15, 64, 116), 100);
	assert_int_equal(counter_value(0x10, 48, 116), 132);
	assert_int_equal(counter_value(0xabcd000000000010, 48, 116), 132);
}

// The kernel loads minus the period, and publishes the count so far plus the period.
static void any_period_cancels_out(void)
{
	for (int round = 0; round < 5000; round++) {
		const uint32_t width = 32 + random_below(33);
		const uint64_t mask = UINT64_MAX >> (64 - width);
		const uint64_t period = 1 + (random_u64() & mask >> 2);
		const uint64_t before = random_u64() >> 3;
		const uint64_t since = random_u64() & mask >> 2;

		assert_int_equal(
			counter_value((since - period) & mask, width, (int64_t)(before + period)),
			before + since);
	}
}

static void an_event_off_the_pmu_is_not_read(void)
{
	struct perf_event_mmap_page page = { .index = 0, .cap_user_time = 1, .offset = 5 };
	uint64_t running;
	uint64_t count;

	assert_false(user_page_count(&page, &count));
	assert_false(user_page_times(&page, &running, &count));
	page.index = 1;
	page.cap_user_time = 0;
	assert_false(user_page_times(&page, &running, &count));
}

static void cycles_become_nanoseconds_without_overflow(void)
{
	// 2 GHz, a year after boot.
	const uint64_t year = UINT64_C(31536000000000000);
	struct perf_event_mmap_page page = { .time_mult = 1U << 30,
					     .time_shift = 31,
					     .time_offset = -year };

	assert_int_equal(user_page_elapsed(&page, 2 * year + 2000), 1000);
}

static void a_short_clock_may_wrap_round(void)
{
	struct perf_event_mmap_page page = { .time_mult = 40,
					     .cap_user_time_short = 1,
					     .time_cycles = 0xfffffff0,
					     .time_mask = 0xffffffff,
					     .time_offset = -UINT64_C(0xfffffff0) * 40 };

	assert_int_equal(user_page_elapsed(&page, 0x10), 32 * 40);
}

static const struct test_case cases[] = {
	TEST(the_register_is_signed, AS_CALLER),
	TEST(any_period_cancels_out, AS_CALLER),
	TEST(an_event_off_the_pmu_is_not_read, AS_CALLER),
	TEST(cycles_become_nanoseconds_without_overflow, AS_CALLER),
	TEST(a_short_clock_may_wrap_round, AS_CALLER),
};

TEST_MAIN(cases)
