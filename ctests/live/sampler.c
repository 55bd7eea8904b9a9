// SPDX-License-Identifier: BSD-3-Clause
// libevfit's sampler on page faults: the samples, their totals, rings, children and limits.
#include <poll.h>
#include <sys/resource.h>
#include <time.h>

#include "../support/samples.h"
#include "live.h"

static uint64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static void each_first_touch_is_a_sample(void)
{
	struct array array = fresh_array(1000);
	const struct evfit_sample *last = &array.last;

	pin_to_cpu(allowed_cpu(0));

	struct evfit_sampler *sampler = started_sampler("MEM_FAULTS", 0);
	const uint64_t begun = now();

	store_to_pages(array.start, array.pages);
	assert_evfit(evfit_sampler_stop(sampler), EVFIT_OK);
	touch_pages(100);
	assert_faults(drain_into(sampler, &array, 1), 1000);
	assert_int_equal(array.samples, 1000);
	assert_true(last->address == (uintptr_t)array.start + 999UL * (size_t)getpagesize());
	// NOLINTNEXTLINE(performance-no-int-to-ptr)
	assert_true(is_in_store_to_pages((const void *)(uintptr_t)last->ip));
	assert_true(last->pid == (uint32_t)getpid() && last->tid == (uint32_t)gettid());
	assert_int_equal(last->cpu, allowed_cpu(0));
	assert_between(last->time, begun, now());
	assert_true(last->source == EVFIT_SOURCE_FAULT && last->period == 1);
	assert_true(last->latency == EVFIT_UNKNOWN_32 && !last->access && !last->level &&
		    !last->tlb);
	assert_contains(explanation_of(sampler), "first touched");
	evfit_sampler_free(sampler);
	assert_int_equal(count_perf_descriptors() + count_perf_mappings(), 0);
}

static void each_start_begins_a_whole_period(void)
{
	struct evfit_sampler *sampler = started_sampler("MEM_FAULTS:period=1000", 0);

	touch_pages(1900);
	assert_evfit(evfit_sampler_start(sampler), EVFIT_EINVALID);
	assert_evfit(evfit_sampler_stop(sampler), EVFIT_OK);
	assert_evfit(evfit_sampler_start(sampler), EVFIT_OK);
	touch_pages(2500);
	assert_int_equal(drain_into(sampler, NULL, 0), 2);
	assert_faults(totals_of(sampler).count, 2500);
	evfit_sampler_free(sampler);
}

static struct evfit_sampler *small_sampler(void)
{
	const struct evfit_sampler_options extras = { .size = sizeof(extras), .ring_bytes = 1 };
	struct evfit_sampler *sampler = NULL;

	assert_evfit(evfit_sampler_open("MEM_FAULTS", NULL, &extras, &sampler), EVFIT_OK);
	return sampler;
}

static void delivered_plus_lost_is_produced(void)
{
	struct evfit_sampler *sampler = small_sampler();

	for (int run = 0; run < 2; run++) {
		int64_t delivered = 0;

		assert_evfit(evfit_sampler_start(sampler), EVFIT_OK);
		for (int round = 0; round < 3; round++) {
			delivered += drain_into(sampler, NULL, 0);
			touch_pages(2000);
		}
		assert_evfit(evfit_sampler_stop(sampler), EVFIT_OK);
		delivered += drain_into(sampler, NULL, 0);

		const struct evfit_sample_totals totals = totals_of(sampler);

		assert_faults(totals.count, 6000);
		assert_int_equal(totals.delivered, delivered);
		assert_true(totals.lost > 0 && totals.delivered > 0);
		assert_int_equal(totals.delivered + totals.lost, totals.count);
	}
	assert_contains(explanation_of(sampler), "were lost");
	evfit_sampler_free(sampler);
}

static void the_descriptor_wakes_at_half_a_ring(void)
{
	struct evfit_sampler *sampler = small_sampler();
	struct pollfd wait = { evfit_sampler_fd(sampler), POLLIN, 0 };

	assert_int_equal(poll(&wait, 1, 0), 0);
	assert_evfit(evfit_sampler_start(sampler), EVFIT_OK);
	touch_pages((size_t)getpagesize() / 80);
	assert_evfit(evfit_sampler_stop(sampler), EVFIT_OK);
	assert_int_equal(poll(&wait, 1, 10000), 1);
	drain_into(sampler, NULL, 0);
	assert_int_equal(poll(&wait, 1, 0), 0);
	evfit_sampler_free(sampler);
}

static void a_newer_caller_s_fields_are_zeroed(void)
{
	struct evfit_sampler *sampler = started_sampler("MEM_FAULTS", 0);
	struct {
		struct evfit_sample known;
		uint64_t later;
	} samples[2];

	memset(samples, 0xff, sizeof(samples));
	touch_pages(2);
	assert_evfit(evfit_sampler_drain(sampler, &samples->known, 2, 8), EVFIT_EINVALID);
	assert_evfit(evfit_sampler_drain(sampler, &samples->known, 2, sizeof(*samples)), 2);
	assert_true(samples[1].known.pid == (uint32_t)getpid() && samples[1].later == 0);
	evfit_sampler_free(sampler);
}

static void an_older_caller_gets_the_fields_that_it_knows(void)
{
	const size_t released_size = offsetof(struct evfit_sample, caller);
	struct evfit_sampler *sampler = started_sampler("MEM_FAULTS", 0);
	struct evfit_sample room[2], second;

	memset(room, 0xff, sizeof(room));
	touch_pages(2);
	assert_evfit(evfit_sampler_drain(sampler, room, 2, released_size), 2);
	memcpy(&second, (char *)room + released_size, sizeof(second));
	assert_true(second.pid == (uint32_t)getpid() && second.size == UINT32_MAX &&
		    second.displacement == -1);
	evfit_sampler_free(sampler);
}

// The allowance belongs to the user, so this takes one that no other test runs as.
static void become_a_user_without_locked_memory(void)
{
	const uid_t user = 1000000 + (uid_t)getpid();

	assert_int_equal(setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ 0, 0 }), 0);
	require(setresuid(user, user, user) == 0, "there is no spare user id");
	require(evfit_settings().paranoid >= 0, "locked memory has no limit here");
	require(evfit_permitted_domains() > 0, "an ordinary user may not sample here");
}

static void a_ring_shrinks_to_the_locked_memory_and_says_so(void)
{
	const struct evfit_sampler_options huge = { .size = sizeof(huge), .ring_bytes = 1 << 30 };
	struct evfit_sampler *samplers[1024] = { NULL };
	size_t count = 0;

	become_a_user_without_locked_memory();
	while (evfit_sampler_open("MEM_FAULTS", NULL, &huge, &samplers[count]) == EVFIT_OK)
		assert_true(++count < ARRAY_SIZE(samplers));
	assert_int_equal(evfit_last_refusal()->status, EVFIT_ELOCKED);
	assert_contains(explanation_of(samplers[0]), "ulimit -l");
	assert_evfit(evfit_sampler_start(samplers[0]), EVFIT_OK);
	touch_pages(100);
	assert_faults(drain_into(samplers[0], NULL, 0), 100);
	while (count)
		evfit_sampler_free(samplers[--count]);
	assert_int_equal(count_perf_descriptors() + count_perf_mappings(), 0);
}

static struct evfit_sampler *shared;
static struct array shared_array;

static void misuse_in_a_child(void)
{
	struct evfit_sample sample;

	assert_evfit(evfit_sampler_drain(shared, &sample, 1, sizeof(sample)), EVFIT_EINVALID);
	assert_evfit(evfit_sampler_stop(shared), EVFIT_EINVALID);
	evfit_sampler_free(shared);
}

static void a_forked_child_cannot_disturb_its_parent(void)
{
	shared = started_sampler("MEM_FAULTS", 0);
	shared_array = fresh_array(500);
	await_success(start_child(misuse_in_a_child));
	touch_array(&shared_array);
	drain_into(shared, &shared_array, 1);
	assert_int_equal(shared_array.samples, 500);
	evfit_sampler_free(shared);
}

static void touch_shared_array(void)
{
	touch_array(&shared_array);
}

static void inheritance_takes_in_children_and_threads(void)
{
	shared_array = fresh_array(200);
	shared = started_sampler("MEM_FAULTS", EVFIT_INHERIT);

	const pid_t child = start_child(touch_shared_array);

	await_success(child);
	drain_into(shared, &shared_array, 1);
	assert_int_equal(shared_array.samples, 200);
	assert_int_equal(shared_array.last.pid, child);
	run_threads(1, touch_shared_array);
	drain_into(shared, &shared_array, 1);
	assert_int_equal(shared_array.samples, 400);
	assert_int_not_equal(shared_array.last.tid, gettid());
	evfit_sampler_free(shared);
}

static int gate[2];

static void run_a_shell_when_told(void)
{
	char go = 0;

	assert_int_equal(read(gate[0], &go, 1), 1);
	touch_shared_array();
	execl("/bin/sh", "sh", "-c", "(:); :", NULL);
	test_fail("cannot run the shell");
}

static void count_change(const struct evfit_task_record *record, void *argument)
{
	int *changes = argument;

	changes[record->change] +=
		record->change != EVFIT_TASK_MMAP || strcmp(record->name, "[stack]") == 0;
	if (record->change == EVFIT_TASK_EXEC)
		assert_string_equal(record->name, "sh");
}

static void a_command_is_followed_from_its_exec(void)
{
	int changes[EVFIT_TASK_EXIT + 1] = { 0 };
	const struct evfit_sampler_options extras = { .size = sizeof(extras),
						      .visit = count_change,
						      .argument = changes };

	shared_array = fresh_array(200);
	assert_int_equal(pipe(gate), 0);

	const struct evfit_options options = { .size = sizeof(options),
					       .pid = start_child(run_a_shell_when_told),
					       .flags = EVFIT_INHERIT | EVFIT_ON_EXEC };

	assert_evfit(evfit_sampler_open("MEM_FAULTS", &options, &extras, &shared), EVFIT_OK);
	assert_int_equal(write(gate[1], "", 1), 1);
	await_success(options.pid);
	assert_true(drain_into(shared, &shared_array, 1) > 10);
	assert_between(shared_array.samples, 0, 100); // the shell may reuse the addresses
	assert_true(changes[EVFIT_TASK_MMAP] > 0 && totals_of(shared).lost_changes == 0);
	assert_true(changes[EVFIT_TASK_EXEC] == 1 && changes[EVFIT_TASK_FORK] == 1);
	assert_int_equal(changes[EVFIT_TASK_EXIT], 2);
	evfit_sampler_free(shared);
}

static void a_set_holds_memory_events_beside_counters(void)
{
	struct array array = fresh_array(300);
	struct evfit_set *set = NULL;
	int64_t values[3] = { -1, -1, -1 };

	assert_evfit(evfit_set_new(NULL, &set), EVFIT_OK);
	assert_evfit(evfit_set_add(set, "minor-faults"), 0);
	assert_evfit(evfit_set_add(set, "MEM_FAULTS:period=10"), 1);
	assert_evfit(evfit_set_add(set, "MEM_FAULTS:bogus"), EVFIT_EINVALID);
	assert_evfit(evfit_set_add(set, "page-faults"), 2);
	assert_evfit(evfit_set_remove(set, 0), EVFIT_OK);
	assert_evfit(evfit_set_start(set), EVFIT_OK);
	touch_pages(200);
	assert_evfit(evfit_set_reset(set), EVFIT_OK);
	touch_array(&array);
	assert_evfit(evfit_set_stop(set), EVFIT_OK);
	assert_evfit(evfit_set_read(set, values), EVFIT_OK);
	assert_int_equal(values[0], -1);
	assert_faults(values[1], 300);
	assert_faults(values[2], 300);
	assert_null(evfit_set_sampler(set, 2));
	drain_into(evfit_set_sampler(set, 1), &array, 1);
	assert_near(array.samples, 30, 1);
	evfit_set_free(set);
	assert_int_equal(count_perf_descriptors() + count_perf_mappings(), 0);
}

static void without_hardware_time_is_sampled(void)
{
	struct evfit_sampler *sampler = NULL;

	require_no_core_pmu();
	require_time_samples();
	assert_true(evfit_sampler_new("MEM_LOADS", NULL, &sampler) < 0);
	assert_contains(evfit_last_error(), "use MEM_TIME");
	assert_true(evfit_sampler_new("MEM_SAMPLES:ldlat=30", NULL, &sampler) < 0);
	assert_evfit(evfit_sampler_new("MEM_SAMPLES", NULL, &sampler), EVFIT_OK);

	const struct evfit_sample_source *source = evfit_sampler_source(sampler);

	assert_true(source->source == EVFIT_SOURCE_TIME && *source->hardware->cause);
	evfit_sampler_free(sampler);
}

static const struct test_case cases[] = {
	TEST(each_first_touch_is_a_sample, AS_BOTH),
	TEST(each_start_begins_a_whole_period, AS_BOTH),
	TEST(delivered_plus_lost_is_produced, AS_BOTH),
	TEST(the_descriptor_wakes_at_half_a_ring, AS_CALLER),
	TEST(a_newer_caller_s_fields_are_zeroed, AS_CALLER),
	TEST(an_older_caller_gets_the_fields_that_it_knows, AS_CALLER),
	TEST(a_ring_shrinks_to_the_locked_memory_and_says_so, AS_ROOT),
	TEST(a_forked_child_cannot_disturb_its_parent, AS_CALLER),
	TEST(inheritance_takes_in_children_and_threads, AS_BOTH),
	TEST(a_command_is_followed_from_its_exec, AS_BOTH),
	TEST(a_set_holds_memory_events_beside_counters, AS_BOTH),
	TEST(without_hardware_time_is_sampled, AS_BOTH),
};

LIVE_MAIN(cases)
