// SPDX-License-Identifier: BSD-3-Clause
// Scaling: counts and times become one estimate.
#include "set/tally.h"
#include "unit.h"

// Up to two counters, each in a group of its own, whose readings a case makes up.
static struct group groups[2];
static struct counter counters[2];
static struct counter *members[2];
static uint64_t counts[2][MOMENTS];
static struct request part;
static struct tally *tally;
static uint32_t resets;

static void make_tally(size_t count)
{
	static const struct event event = { .parts = &part };

	tally = calloc(1, sizeof(*tally) + sizeof(members));
	assert_non_null(tally);
	tally->event = &event;
	tally->count = count;
	tally->patience = 1000;
	for (size_t i = 0; i < count; i++) {
		tally->counters[i] = members[i] = &counters[i];
		counters[i].group = &groups[i];
		groups[i] = (struct group){ .members = &members[i], .count = 1 };
		for (int moment = 0; moment < MOMENTS; moment++)
			groups[i].counts[moment] = &counts[i][moment];
	}
}

static void kernel_gives(size_t index, uint64_t count, uint64_t enabled, uint64_t running)
{
	counts[index][NOW] = count;
	groups[index].times[NOW] = (struct times){ running, enabled - running };
}

static void reset(void)
{
	if (tally->multiplexed)
		tally_remember(tally);
	for (size_t i = 0; i < tally->count; i++)
		group_mark(&groups[i], AT_RESET);
	resets++;
}

static uint64_t scaled(uint64_t count, uint64_t enabled, uint64_t running)
{
	return interval_scale((struct interval){ count, enabled, running });
}

static void scaling_neither_rounds_the_ratio_nor_overflows(void)
{
	assert_int_equal(scaled(0, 4000000, 0), 0);
	assert_int_equal(scaled(1000, 1009, 1000), 1009);
	assert_int_equal(scaled(1000000000000, 3600000000000, 1800000000000), 2000000000000);
	assert_int_equal(scaled(2, 4, 3), 3);
	assert_int_equal(scaled(UINT64_MAX, 5, 5), UINT64_MAX);
	assert_int_equal(scaled(UINT64_C(1) << 62, 1000, 1), INT64_MAX);
}

static void a_whole_ratio_scales_exactly(void)
{
	for (int round = 0; round < 5000; round++) {
		const uint64_t count = random_u64() >> (14 + random_below(50));
		const uint64_t running = 1 + (random_u64() >> (14 + random_below(50)));
		const uint64_t turns = 1 + random_below(100);

		assert_int_equal(scaled(count, running * turns, running), count * turns);
	}
}

static void a_reset_also_resets_the_times(void)
{
	make_tally(1);
	kernel_gives(0, 7, 100, 10);
	assert_int_equal(tally_read(tally, resets), 70);
	reset();
	kernel_gives(0, 7 + 50, 200, 110);
	assert_int_equal(tally_read(tally, resets), 50);
	assert_int_equal(tally_estimate(tally, AT_START), 104);
}

static void core_types_share_one_stretch_of_time(void)
{
	make_tally(2);
	kernel_gives(0, 600, 10000000, 6000000);
	kernel_gives(1, 400, 10000000, 4000000);
	assert_int_equal(tally_estimate(tally, AT_START), 1000);
	kernel_gives(1, 400, 10500000, 4000000); // enabled a moment sooner
	assert_int_equal(tally_estimate(tally, AT_START), 1000);
	kernel_gives(0, 600, 20000000, 6000000); // and now multiplexed
	kernel_gives(1, 400, 20000000, 4000000);
	assert_int_equal(tally_estimate(tally, AT_START), 2000);
}

// The other core type's count alone would pass for the whole.
static void an_evicted_part_leaves_the_event_not_counted(void)
{
	make_tally(2);
	kernel_gives(0, 600, 10000000, 6000000);
	kernel_gives(1, 400, 10000000, 4000000);
	for (size_t i = 0; i < 2; i++) {
		groups[i].evicted = true;
		assert_int_equal(tally_estimate(tally, AT_START), 0);
		assert_int_equal(tally_interval(tally, AT_START).running, 0);
		assert_true(tally_interval(tally, AT_START).enabled > 0);
		groups[i].evicted = false;
	}
}

static void packages_are_scaled_each_on_its_own(void)
{
	make_tally(2);
	part.whole_cpu = true;
	kernel_gives(0, 100, 10, 10);
	kernel_gives(1, 1000, 10, 5);
	assert_int_equal(tally_estimate(tally, AT_START), 2100);
}

static void time_on_other_cpus_is_no_gap(void)
{
	make_tally(1);
	tally->partial = true;
	kernel_gives(0, 600, 10, 6);
	assert_int_equal(tally_estimate(tally, AT_START), 600);
}

static void a_reading_behind_its_baseline_is_zero(void)
{
	make_tally(1);
	kernel_gives(0, 500, 100, 100);
	reset();
	kernel_gives(0, 499, 99, 99);
	assert_int_equal(tally_read(tally, resets), 0);
}

static void totals_never_fall(void)
{
	uint64_t count = 0;
	uint64_t running = 0;
	uint64_t last = 0;

	make_tally(1);
	tally->multiplexed = true;
	for (uint64_t enabled = 10; enabled < 50000; enabled += 10) {
		uint64_t value;

		if (random_below(3) == 0) {
			running += 10;
			count += random_below(2) * random_below(1000);
		}
		kernel_gives(0, count, enabled, running);
		value = tally_read(tally, resets);
		assert_true(value >= last && value >= scaled(count, enabled, running));
		last = value;
	}
}

// As a profiler reads and resets at each small function: 5 events a tick, and turns of 40 ticks.
static void intervals_shorter_than_a_turn_add_up(void)
{
	uint64_t running = 0;
	uint64_t sum = 0;

	make_tally(1);
	tally->multiplexed = true;
	for (uint64_t tick = 0; tick < 1200; tick++) {
		running += tick / 40 % 3 == 0;
		kernel_gives(0, 5 * running, tick + 1, running);
		sum += tally_read(tally, resets);
		reset();
	}
	assert_int_equal(sum, 6000);
}

// With less than one event a tick, cutting off each fraction would lose all that was missed.
static void rare_events_add_up_over_short_intervals_too(void)
{
	uint64_t running = 0;
	uint64_t sum = 0;

	make_tally(1);
	tally->multiplexed = true;
	for (uint64_t tick = 0; tick < 1200; tick++) {
		running += tick / 40 % 3 == 0;
		kernel_gives(0, running / 4, tick + 1, running);
		sum += tally_read(tally, resets);
		reset();
	}
	assert_near(sum, 300, 3);
}

static void the_first_turn_makes_up_for_the_time_before_it(void)
{
	make_tally(1);
	tally->multiplexed = true;
	kernel_gives(0, 0, 30, 0);
	assert_done(tally_check(tally, resets));
	assert_int_equal(tally_read(tally, resets), 0);
	reset();
	kernel_gives(0, 50, 40, 10);
	assert_int_equal(tally_read(tally, resets), 200);
	reset();
	kernel_gives(0, 50, 1041, 10);
	assert_refused(tally_check(tally, resets), EVFIT_ENOTCOUNTED, "all its turns");
}

static void a_long_interval_owes_nothing_for_a_warm_up(void)
{
	make_tally(1);
	tally->multiplexed = true;
	kernel_gives(0, 0, 10, 0);
	reset();
	kernel_gives(0, 500, 210, 100);
	assert_int_equal(tally_read(tally, resets), 1000);
}

static void a_package_that_never_ran_is_not_left_out(void)
{
	make_tally(2);
	part.whole_cpu = true;
	kernel_gives(0, 100, 10, 10);
	kernel_gives(1, 0, 10, 0);
	assert_refused(tally_check(tally, resets), EVFIT_ENOTCOUNTED, "not counted");
}

static void a_throttled_count_is_refused_until_the_next_reset(void)
{
	make_tally(1);
	tally->throttled = true;
	assert_refused(tally_check(tally, resets), EVFIT_ENOTCOUNTED, "throttled");
	reset();
	assert_done(tally_check(tally, resets));
}

static void a_throttle_counts_before_its_record_is_drained(void)
{
	static struct perf_event_mmap_page page;
	static _Alignas(8) const struct perf_event_header records[8] = {
		[0] = { PERF_RECORD_SAMPLE, 0, 16 }, [2] = { PERF_RECORD_THROTTLE, 0, 32 }
	};

	make_tally(1);
	tally->sampling.period = 1000;
	counters[0].ring = (struct ring){ .page = &page,
					  .data = (const void *)records,
					  .size = sizeof(records) };
	page.data_head = 16;
	assert_done(tally_check(tally, resets));
	page.data_head = 48;
	assert_refused(tally_check(tally, resets), EVFIT_ENOTCOUNTED, "throttled");
	assert_int_equal(counters[0].ring.tail, 0);
}

static const struct test_case cases[] = {
	TEST(scaling_neither_rounds_the_ratio_nor_overflows, AS_CALLER),
	TEST(a_whole_ratio_scales_exactly, AS_CALLER),
	TEST(a_reset_also_resets_the_times, AS_CALLER),
	TEST(core_types_share_one_stretch_of_time, AS_CALLER),
	TEST(an_evicted_part_leaves_the_event_not_counted, AS_CALLER),
	TEST(packages_are_scaled_each_on_its_own, AS_CALLER),
	TEST(time_on_other_cpus_is_no_gap, AS_CALLER),
	TEST(a_reading_behind_its_baseline_is_zero, AS_CALLER),
	TEST(the_first_turn_makes_up_for_the_time_before_it, AS_CALLER),
	TEST(a_long_interval_owes_nothing_for_a_warm_up, AS_CALLER),
	TEST(a_package_that_never_ran_is_not_left_out, AS_CALLER),
	TEST(a_throttle_counts_before_its_record_is_drained, AS_CALLER),
	TEST(a_throttled_count_is_refused_until_the_next_reset, AS_CALLER),
	TEST(totals_never_fall, AS_CALLER),
	TEST(intervals_shorter_than_a_turn_add_up, AS_CALLER),
	TEST(rare_events_add_up_over_short_intervals_too, AS_CALLER),
};

TEST_MAIN(cases)
