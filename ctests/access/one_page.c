// SPDX-License-Identifier: BSD-3-Clause
// Real time samples tell apart two arrays that share a page, which no page fault could.
#include "../support/samples.h"

enum {
	WORDS = 128,
	ENOUGH = 400,
	MOST_ROUNDS = 100000,
};

static _Alignas(4096) struct {
	volatile uint64_t read[WORDS];
	volatile uint64_t unused[WORDS];
	volatile uint64_t written[WORDS];
} page;

// Each step waits for the one before, so that a real CPU spends its time here too.
static __attribute__((noinline)) void work(void)
{
	uint64_t at = 0;

	for (int i = 0; i < 1 << 14; i++)
		at = page.read[(at + (uint64_t)i) % WORDS];
	for (int i = 0; i < 1 << 16; i++)
		page.written[i % WORDS] = at;
}

static bool is_in(const struct evfit_sample *sample, const volatile uint64_t *array)
{
	return sample->address - (uintptr_t)array < WORDS * sizeof(*array);
}

static void two_arrays_in_one_page_are_told_apart(void)
{
	int loads = 0, stores = 0, wrong = 0, exact = 0;
	struct evfit_sampler *sampler;
	struct evfit_sample sample;

	require_time_samples();
	if (SANITIZED)
		test_skip("the time would be the sanitizer's");
	sampler = started_sampler("MEM_TIME:period=200000", 0);
	for (int round = 0; loads + stores < ENOUGH && round < MOST_ROUNDS; round++) {
		work();
		while (evfit_sampler_drain(sampler, &sample, 1, sizeof(sample)) == 1) {
			if (sample.address - (uintptr_t)&page >= sizeof(page))
				continue;
			if (is_in(&sample, page.read) && sample.access == EVFIT_ACCESS_LOAD)
				loads++;
			else if (is_in(&sample, page.written) &&
				 sample.access == EVFIT_ACCESS_STORE)
				stores++;
			else
				wrong++;
			exact += sample.exact;
		}
	}
	evfit_sampler_free(sampler);
	print_message("%d loads, %d stores, %d exact, %d wrong\n", loads, stores, exact, wrong);
	assert_true(loads >= ENOUGH / 20 && stores >= ENOUGH / 20);
	assert_true(exact >= ENOUGH / 20);
	assert_between(wrong, 0, ENOUGH / 50);
}

static const struct test_case cases[] = {
	TEST(two_arrays_in_one_page_are_told_apart, AS_BOTH),
};

TEST_MAIN(cases)
