// Threads that each sample, and share the process's locked memory.
#include <sys/resource.h>

#include "../support/samples.h"
#include "evfit_papi.h"
#include "live.h"

enum {
	THREADS = 256
};

static pthread_barrier_t all_started;

static void sample_own_array(void)
{
	struct array array = fresh_array(20);
	struct evfit_sample batch[64];
	int set = PAPI_NULL;

	assert_ok(PAPI_create_eventset(&set));
	assert_ok(PAPI_add_named_event(set, "evfit:::MEM_FAULTS"));
	pthread_barrier_wait(&all_started);
	assert_ok(PAPI_start(set));
	touch_array(&array);
	assert_ok(PAPI_stop(set, NULL));
	for (int count = 1; count > 0;) {
		count = evfit_papi_samples(set, batch, ARRAY_SIZE(batch), sizeof(*batch));
		tally_samples(batch, count, &array, 1);
	}
	assert_true(array.samples == 20 && array.last.tid == (uint32_t)gettid());
	destroy_set(set);
}

static void many_threads_fit_the_usual_locked_memory(void)
{
	const struct rlimit usual = { 8 << 20, 8 << 20 };

	require(getpagesize() == 4096, "the smallest ring is larger here");
	require(setrlimit(RLIMIT_MEMLOCK, &usual) == 0, "the limit on locked memory is lower");
	init_papi_threads();
	pthread_barrier_init(&all_started, NULL, THREADS);
	run_threads(THREADS, sample_own_array);
	assert_int_equal(count_perf_descriptors() + count_perf_mappings(), 0);
}

static const struct test_case cases[] = {
	TEST(many_threads_fit_the_usual_locked_memory, AS_BOTH),
};

LIVE_MAIN(cases)
