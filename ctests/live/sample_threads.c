// SPDX-License-Identifier: BSD-3-Clause
// Threads that each sample, and share the process's re-arming.
#include "../support/samples.h"
#include "evfit_papi.h"
#include "live.h"

static void sample_own_array(void)
{
	struct array array = fresh_array(64);
	struct evfit_sample batch[64];
	int set = PAPI_NULL;

	assert_ok(PAPI_create_eventset(&set));
	assert_ok(PAPI_add_named_event(set, "evfit:::MEM_FAULTS:rearm=100"));
	assert_ok(PAPI_start(set));
	while (array.rearmed == 0) {
		store_to_pages(array.start, array.pages);
		spin_ms(1);
		for (int count = 1; count > 0;) {
			count = evfit_papi_samples(set, batch, ARRAY_SIZE(batch), sizeof(*batch));
			tally_samples(batch, count, &array, 1);
		}
	}
	assert_ok(PAPI_stop(set, NULL));
	assert_int_equal(array.last.tid, gettid());
	destroy_set(set);
}

static void each_thread_sees_its_own_array(void)
{
	require_rearming(0);
	init_papi_threads();
	run_threads(3, sample_own_array);
	assert_int_equal(count_perf_descriptors() + count_perf_mappings(), 0);
}

static const struct test_case cases[] = {
	TEST(each_thread_sees_its_own_array, AS_BOTH),
};

LIVE_MAIN(cases)
