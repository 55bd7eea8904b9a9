// SPDX-License-Identifier: BSD-3-Clause
// The public API of sets, on software events.
#include <linux/perf_event.h>
#include <pthread.h>
#include <signal.h>

#include "unit.h"

static struct evfit_set *set;

static void count(size_t pages, int64_t *values)
{
	assert_done(evfit_set_start(set));
	touch_pages(pages);
	assert_done(evfit_set_stop(set));
	assert_done(evfit_set_read(set, values));
}

static void slots_are_kept_and_reused(void)
{
	int64_t values[3] = { -1, -1, -1 };

	assert_done(evfit_set_new(NULL, &set));
	assert_int_equal(count_perf_descriptors(), 0);
	assert_int_equal(evfit_set_add(set, "major-faults"), 0);
	assert_int_equal(evfit_set_add(set, "page-faults"), 1);
	assert_done(evfit_set_remove(set, 0));
	count(100, values);
	assert_true(values[0] == -1 && values[2] == -1);
	assert_faults(values[1], 100);
	assert_int_equal(evfit_set_add(set, "minor-faults"), 0);
	count(200, values);
	assert_faults(values[0], 200);
	assert_faults(values[1], 200);
	evfit_set_free(set);
	assert_int_equal(count_perf_descriptors(), 0);
}

static void *add_and_count(void *name)
{
	int64_t values[2];
	const int slot = evfit_set_add(set, name);

	assert_true(slot >= 0);
	count(100, values);
	assert_faults(values[0], 100);
	assert_faults(values[slot], 100);
	return NULL;
}

// The second thread gets the first one's stack, and so its pthread_t.
static void a_set_follows_a_thread_that_replaces_its_own(void)
{
	static char *const names[] = { "page-faults", "minor-faults" };
	pthread_t thread;

	assert_done(evfit_set_new(NULL, &set));
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		assert_int_equal(pthread_create(&thread, NULL, add_and_count, names[i]), 0);
		pthread_join(thread, NULL);
	}
	evfit_set_free(set);
}

static void h0_leaves_out_the_hypervisor_in_any_domain(void)
{
	const struct evfit_options options = {
		.size = sizeof(options), .domain = EVFIT_DOMAIN_USER | EVFIT_DOMAIN_HYPERVISOR
	};
	struct evfit_decision *decision;

	assert_done(evfit_explain("page-faults:h=0", &options, &decision));
	assert_true(decision->opened->attr->exclude_hv && !decision->opened->attr->exclude_user);
	evfit_decision_free(decision);
}

static void a_reset_touches_the_value_and_not_the_coverage(void)
{
	struct evfit_decision *decision;
	int64_t value = -1;

	assert_done(evfit_set_new(NULL, &set));
	assert_done(evfit_set_add(set, "page-faults"));
	assert_done(evfit_set_read(set, &value));
	assert_int_equal(value, 0);
	assert_done(evfit_set_start(set));
	touch_pages(300);
	assert_done(evfit_set_reset(set));
	touch_pages(100);
	assert_done(evfit_set_stop(set));
	touch_pages(100);
	assert_done(evfit_set_read(set, &value));
	assert_faults(value, 100);
	assert_done(evfit_set_explain(set, 0, &decision));
	assert_between(decision->coverage.count, 400, 400 + 2 * STRAY_FAULTS);
	assert_true(decision->coverage.time_running > 0 && !decision->coverage.estimated);
	assert_int_equal(decision->opened->attr->config, PERF_COUNT_SW_PAGE_FAULTS);
	evfit_decision_free(decision);
}

static void a_formula_gives_one_value(void)
{
	static const char *const terms[] = { "page-faults", "minor-faults" };
	int64_t values[2];

	assert_done(
		evfit_define(&(struct evfit_definition){ .size = sizeof(struct evfit_definition),
							 .name = "TWICE",
							 .postfix = "N0|3|*|N1|-|",
							 .terms = terms,
							 .term_count = 2 }));
	assert_done(evfit_set_new(NULL, &set));
	assert_int_equal(evfit_set_add(set, "TWICE"), 0);
	assert_int_equal(evfit_set_add(set, "page-faults"), 1);
	assert_int_equal(count_perf_descriptors(), 2);
	count(500, values);
	assert_faults(values[1], 500);
	assert_near(values[0], 2 * values[1], STRAY_FAULTS);
}

static void bad_calls_change_nothing(void)
{
	struct evfit_decision *decision;
	int64_t value;

	assert_done(evfit_set_new(NULL, &set));
	assert_done(evfit_set_add(set, "page-faults"));
	assert_refused(evfit_set_add(set, NULL), EVFIT_EINVALID, "empty");
	assert_refused(evfit_set_add(set, "fualts"), EVFIT_EUNKNOWN, "fualts");
	assert_refused(evfit_set_remove(set, -1), EVFIT_EINVALID, "slot -1");
	assert_refused(evfit_set_explain(set, 1, &decision), EVFIT_EINVALID, "slot 1");
	assert_refused(evfit_set_stop(set), EVFIT_EINVALID, "not running");
	assert_done(evfit_set_start(set));
	assert_refused(evfit_set_start(set), EVFIT_EINVALID, "is running");
	assert_refused(evfit_set_add(set, "task-clock"), EVFIT_EINVALID, "is running");
	assert_refused(evfit_set_remove(set, 0), EVFIT_EINVALID, "is running");
	assert_refused(evfit_set_configure(set, NULL), EVFIT_EINVALID, "is running");
	assert_done(evfit_set_stop(set));
	count(100, &value);
	assert_faults(value, 100);
	evfit_set_free(NULL);
	evfit_decision_free(NULL);
}

static void bad_options_leave_the_old_ones(void)
{
	const size_t size = sizeof(struct evfit_options);
	const struct evfit_options bad[] = {
		{ .size = 0 },
		{ .size = size - 1 },
		{ .size = size, .flags = 1U << 31 },
		{ .size = size, .domain = 1U << 4 },
		{ .size = size, .pid = -1 },
		{ .size = size, .pid = INT32_MAX },
		{ .size = size, .cpu = -1, .flags = EVFIT_ON_CPU },
		{ .size = size, .cpu = INT32_MAX, .flags = EVFIT_ON_CPU },
	};
	int64_t value;

	assert_done(evfit_set_new(NULL, &set));
	assert_done(evfit_set_add(set, "page-faults"));
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		struct evfit_set *other = NULL;

		assert_refused(evfit_set_new(&bad[i], &other), EVFIT_EINVALID, "");
		assert_null(other);
		assert_refused(evfit_set_configure(set, &bad[i]), EVFIT_EINVALID, "");
	}
	count(100, &value);
	assert_faults(value, 100);
}

static void options_of_a_later_release_pass_if_unused(void)
{
	struct {
		struct evfit_options known;
		uint64_t later;
	} options = { .known.size = sizeof(options) };

	assert_done(evfit_set_new(&options.known, &set));
	options.later = 1;
	assert_refused(evfit_set_configure(set, &options.known), EVFIT_EINVALID, "release lacks");
}

static void an_event_on_a_cpu_that_is_never_visited_reads_0(void)
{
	const struct evfit_options options = { .size = sizeof(options),
					       .cpu = allowed_cpu(0),
					       .flags = EVFIT_ON_CPU };
	struct evfit_decision *decision;
	int64_t value = -1;

	pin_to_cpu(allowed_cpu(1));
	assert_done(evfit_set_new(&options, &set));
	assert_done(evfit_set_add(set, "page-faults"));
	count(100, &value);
	assert_int_equal(value, 0);
	assert_done(evfit_set_explain(set, 0, &decision));
	assert_true(decision->coverage.time_enabled > 0 && decision->coverage.time_running == 0);
	assert_true(decision->coverage.partial);
	evfit_decision_free(decision);
}

// At this period the kernel throttles the clock, and from Linux 6.16 all of its group.
static void a_throttled_sampler_stops_no_count(void)
{
	const struct evfit_overflow_options options = { .size = sizeof(options),
							.period = 10000,
							.signal = SIGURG,
							.delivery = EVFIT_DELIVER_BATCHED };
	struct evfit_overflow overflow;
	int64_t values[2], time;

	assert_done(evfit_set_new(NULL, &set));
	assert_int_equal(evfit_set_add(set, "page-faults"), 0);
	assert_int_equal(evfit_set_add(set, "task-clock"), 1);
	assert_done(evfit_set_overflow(set, 1, &options));
	assert_done(evfit_set_start(set));
	time = thread_cpu_ns();
	touch_pages(10000);
	time = thread_cpu_ns() - time;
	assert_done(evfit_set_stop(set));
	assert_done(evfit_set_read(set, values));
	assert_faults(values[0], 10000);
	assert_true(values[1] > time / 10 * 9);
	assert_true(evfit_set_begin_drain(set, EVFIT_DELIVER_BATCHED));
	assert_true(
		evfit_set_next_overflow(set, EVFIT_DELIVER_BATCHED, &overflow, sizeof(overflow)));
	assert_int_equal(overflow.slot, 1);
	assert_refused(evfit_set_overflow(set, 1, &(struct evfit_overflow_options){ .period = 1 }),
		       EVFIT_EINVALID, "wrong size");
	assert_done(evfit_set_overflow(set, 1, NULL));
	assert_int_equal(count_perf_mappings(), 0);
}

static const struct test_case cases[] = {
	TEST(a_throttled_sampler_stops_no_count, AS_BOTH),
	TEST(slots_are_kept_and_reused, AS_BOTH),
	TEST(a_set_follows_a_thread_that_replaces_its_own, AS_BOTH),
	TEST(h0_leaves_out_the_hypervisor_in_any_domain, AS_BOTH),
	TEST(a_reset_touches_the_value_and_not_the_coverage, AS_BOTH),
	TEST(a_formula_gives_one_value, AS_BOTH),
	TEST(bad_calls_change_nothing, AS_BOTH),
	TEST(bad_options_leave_the_old_ones, AS_BOTH),
	TEST(options_of_a_later_release_pass_if_unused, AS_BOTH),
	TEST(an_event_on_a_cpu_that_is_never_visited_reads_0, AS_BOTH),
};

TEST_MAIN(cases)
