// SPDX-License-Identifier: BSD-3-Clause
// Thinned samples keep each object's share, and the file its bounds.
#include "mem/record/thinning.h"

#include "support.h"

enum {
	RECORD_BYTES = 50
};

static struct thinning thinning;

static void a_short_run_keeps_every_sample(void)
{
	for (int i = 0; i < 500; i++) {
		struct evfit_sample tick = { .source = EVFIT_SOURCE_TIME, .period = 1000 };
		struct evfit_sample fault = { .source = EVFIT_SOURCE_FAULT, .period = 31 };

		assert_true(thinning_keeps(&thinning, &tick, 1 << 20) && tick.period == 1000);
		assert_true(thinning_keeps(&thinning, &fault, 1 << 20) && fault.period == 31);
	}
}

// Of four arrays that are touched in turn, a steady stride would see only one.
static void a_flood_of_first_touches_is_bounded_and_fair(void)
{
	const uint64_t seconds = 100, rate = 32768;
	uint64_t weights[4] = { 0 }, kept = 0;

	for (uint64_t i = 0; i < seconds * rate; i++) {
		struct evfit_sample fault = { .source = EVFIT_SOURCE_FAULT,
					      .period = 1,
					      .time = i * 1000000000 / rate };

		if (thinning_keeps(&thinning, &fault, 0)) {
			weights[i % 4] += fault.period;
			kept++;
		}
	}
	assert_between(kept, 100 * seconds, 2048 + 100 * seconds);
	for (size_t i = 0; i < 4; i++)
		assert_near(weights[i], seconds * rate / 4, seconds * rate / 50);
}

static void the_rate_falls_as_the_file_grows(void)
{
	const uint64_t ticks = 30000000;
	uint64_t size = 0, weight = 0;

	for (uint64_t i = 0; i < ticks; i++) {
		struct evfit_sample tick = { .source = EVFIT_SOURCE_TIME, .period = 1 };

		if (thinning_keeps(&thinning, &tick, size)) {
			size += RECORD_BYTES;
			weight += tick.period;
		}
	}
	// Each further 12 MiB holds as much time as all before it.
	assert_between(size, 72 << 20, 84 << 20);
	assert_between(weight, ticks - 200, ticks);
}

static const struct test_case cases[] = {
	TEST(a_short_run_keeps_every_sample, AS_CALLER),
	TEST(a_flood_of_first_touches_is_bounded_and_fair, AS_CALLER),
	TEST(the_rate_falls_as_the_file_grows, AS_CALLER),
};

TEST_MAIN(cases)
