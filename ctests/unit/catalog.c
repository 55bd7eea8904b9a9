// SPDX-License-Identifier: BSD-3-Clause
// What is listed can be added, and the rest has a reason.
#include "unit.h"

static int add_alone(const struct evfit_listed *event, void *count)
{
	struct evfit_set *set;

	assert_done(evfit_set_new(NULL, &set));
	if (evfit_set_add(set, event->name) != 0)
		test_fail("listed, but %s", evfit_last_error());
	evfit_set_free(set);
	++*(int *)count;
	// A real PMU has thousands more.
	return event->origin == EVFIT_ORIGIN_LIBPFM;
}

static void listed_means_addable(void)
{
	int count = 0;

	assert_true(evfit_list(NULL, false, add_alone, &count) >= 0);
	assert_true(count >= 8);
	assert_int_equal(count_perf_descriptors(), 0);
}

static int find_cycles(const struct evfit_listed *event, void *unused)
{
	(void)unused;
	return strcmp(event->name, "cycles") == 0 ? event->status : 0;
}

static void the_rest_comes_with_its_reason(void)
{
	fake_no_pmu();
	assert_done(evfit_list(NULL, false, find_cycles, NULL));
	assert_refused(evfit_list(NULL, true, find_cycles, NULL), EVFIT_ENOPMU, "cycles: ");
}

static const struct test_case cases[] = {
	TEST(listed_means_addable, AS_BOTH),
	TEST(the_rest_comes_with_its_reason, AS_CALLER),
};

TEST_MAIN(cases)
