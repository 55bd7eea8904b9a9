// SPDX-License-Identifier: BSD-3-Clause
// The evfit component: memory samples through PAPI, beside a counting set.
#include <glob.h>

#include "../support/samples.h"
#include "evfit_papi.h"
#include "live.h"

#define FAULTS "evfit:::MEM_FAULTS"

static struct array array;
static volatile int calls, taken;

static int memory_set(const char *name)
{
	int set = PAPI_NULL;

	init_papi();
	assert_ok(PAPI_create_eventset(&set));
	assert_ok(PAPI_add_named_event(set, name));
	return set;
}

static int take_samples(int set)
{
	struct evfit_sample batch[16];
	int total = 0, count = 0;

	while ((count = evfit_papi_samples(set, batch, ARRAY_SIZE(batch), sizeof(*batch))) > 0) {
		tally_samples(batch, count, &array, 1);
		total += count;
	}
	assert_ok(count);
	return total;
}

static void take_in_handler(int set, void *address, long long vector, void *context)
{
	(void)context;
	calls += vector == 1 && is_in_store_to_pages(address);
	taken += take_samples(set);
}

static const char *explanation(int set, const char *name)
{
	struct evfit_decision *decision = NULL;

	assert_ok(evfit_papi_explain(set, code_of(name), &decision));
	return text_of_decision(decision);
}

static void batches_come_while_a_counting_set_runs(void)
{
	const int counting = set_of("page-faults");
	const int sampling = memory_set(FAULTS);
	struct evfit_sample_totals totals;
	long long counted = 0, sampled = 0;

	array = fresh_array(1000);
	assert_ok(PAPI_start(sampling));
	assert_ok(PAPI_start(counting));
	for (int round = 1; round <= 3; round++) {
		touch_array(&array);
		take_samples(sampling);
		assert_int_equal(array.samples, 1000 * round);
	}
	assert_ok(PAPI_stop(counting, &counted));
	assert_ok(PAPI_reset(sampling));
	touch_array(&array);
	assert_ok(PAPI_stop(sampling, &sampled));
	take_samples(sampling);
	assert_ok(evfit_papi_sample_totals(sampling, code_of(FAULTS), &totals, sizeof(totals)));
	assert_faults(counted, 3000);
	assert_faults(sampled, 1000);
	assert_faults(totals.delivered, 4000);
	assert_true(totals.count == totals.delivered && totals.lost == 0);
	assert_contains(explanation(sampling, FAULTS), "first touched");
	PAPI_shutdown();
	assert_int_equal(count_perf_descriptors() + count_perf_mappings(), 0);
}

static void each_overflow_brings_its_sample(void)
{
	const int counting = overflowing_set("page-faults", 250, log_overflow);
	const int sampling = memory_set(FAULTS);

	assert_ok(PAPI_overflow(sampling, code_of(FAULTS), 100, 0, take_in_handler));
	array = fresh_array(10000);
	assert_ok(PAPI_start(counting));
	assert_ok(PAPI_start(sampling));
	touch_array(&array);
	assert_ok(PAPI_stop(sampling, NULL));
	assert_ok(PAPI_stop(counting, NULL));
	assert_true(calls == 100 && taken == 100 && array.samples == 100);
	assert_int_equal(array.last.period, 100);
	assert_int_equal(overflows.calls, 40);

	assert_ok(PAPI_overflow(sampling, code_of(FAULTS), 0, 0, NULL));
	count_touches(sampling, 500, NULL);
	assert_int_equal(calls, 100);
	assert_faults(take_samples(sampling), 500);
}

static void a_threshold_cannot_overrule_a_period(void)
{
	const int set = memory_set(FAULTS ":period=10");

	assert_refused(PAPI_overflow(set, code_of(FAULTS ":period=10"), 100, 0, take_in_handler),
		       PAPI_EINVAL, ":period differs");
	count_touches(set, 1000, NULL);
	assert_int_equal(taken, 0);
	assert_between(take_samples(set), 100, 105);
	destroy_set(set);
}

static void a_removal_leaves_the_other_event(void)
{
	const int set = memory_set(FAULTS ":period=500");
	long long value = 0;

	assert_ok(PAPI_add_named_event(set, FAULTS ":period=100"));
	assert_ok(PAPI_remove_named_event(set, FAULTS ":period=500"));
	count_touches(set, 1000, &value);
	assert_faults(value, 1000);
	assert_int_equal(take_samples(set), 10);
	destroy_set(set);
	assert_int_equal(count_perf_descriptors(), 0);
}

static void what_is_listed_can_be_added(void)
{
	int code = PAPI_NATIVE_MASK, events = 0;
	char names[4096] = "";
	PAPI_event_info_t info;

	init_papi();

	const int component = PAPI_get_component_index("evfit");

	for (int step = PAPI_ENUM_FIRST; PAPI_enum_cmp_event(&code, step, component) == PAPI_OK;
	     step = PAPI_ENUM_EVENTS, events++) {
		int form = code;

		do {
			assert_ok(PAPI_get_event_info(form, &info));
			assert_int_equal(code_of(info.symbol), form);
			destroy_set(memory_set(info.symbol));
			snprintf(strchr(names, 0), 80, "%.70s ", info.symbol);
		} while (PAPI_enum_cmp_event(&form, PAPI_NTV_ENUM_UMASKS, component) == PAPI_OK);
	}
	assert_int_equal(PAPI_get_component_info(component)->num_native_events, events);
	assert_contains(names, FAULTS " " FAULTS ":period=");
	assert_contains(names, "evfit:::MEM_SAMPLES ");
	assert_int_equal(strstr(names, "MEM_LOADS") != NULL,
			 PAPI_query_named_event("evfit:::MEM_LOADS") == PAPI_OK);
	assert_ok(PAPI_get_event_info(code_of(FAULTS), &info));
	assert_contains(info.long_descr, "page faults");
}

static void mistakes_are_explained(void)
{
	const int counting = set_of("page-faults");
	struct evfit_sample sample;
	int code = 0;

	assert_refused(PAPI_event_name_to_code("evfit:::cycles", &code), PAPI_ENOEVNT, "MEM_LOADS");
	assert_refused(PAPI_event_name_to_code(FAULTS ":bogus", &code), PAPI_EINVAL, "qualifier");
	assert_papi(PAPI_event_name_to_code("MEM_NONSENSE", &code), PAPI_ENOEVNT);
	assert_lacks(last_refusal(), "no memory event");
	assert_refused(evfit_papi_samples(counting, &sample, 1, sizeof(sample)), PAPI_EINVAL,
		       "no memory event");
	assert_papi(evfit_papi_samples(12345, &sample, 1, sizeof(sample)), PAPI_ENOEVST);
	assert_papi(evfit_papi_samples(memory_set(FAULTS), NULL, 1, sizeof(sample)), PAPI_EINVAL);
	assert_papi(PAPI_set_multiplex(memory_set(FAULTS)), PAPI_ENOSUPP);
}

static void touch_the_array(void)
{
	touch_array(&array);
}

static void options_reach_the_samplers(void)
{
	const int set = memory_set(FAULTS);

	array = fresh_array(300);
	assert_ok(set_inherit(set));
	assert_refused(PAPI_overflow(set, code_of(FAULTS), 10, 0, take_in_handler), PAPI_ENOSUPP,
		       "inherited");
	assert_ok(PAPI_start(set));
	run_threads(1, touch_the_array);
	assert_ok(PAPI_stop(set, NULL));
	take_samples(set);
	assert_int_equal(array.samples, 300);
}

static int handed_over;

static void sample_with_the_handed_set(void)
{
	assert_ok(PAPI_start(handed_over));
	touch_array(&array);
	assert_ok(PAPI_stop(handed_over, NULL));
	take_samples(handed_over);
	assert_true(array.samples == 300 && array.last.tid == (uint32_t)gettid());
}

static void a_set_samples_the_thread_that_starts_it(void)
{
	init_papi_threads();
	array = fresh_array(300);
	handed_over = memory_set(FAULTS);
	run_threads(1, sample_with_the_handed_set);
}

static void a_memory_event_can_be_profiled(void)
{
	const int set = memory_set(FAULTS);
	unsigned int buckets[256] = { 0 }, hits = 0;

	assert_ok(PAPI_profil(buckets, sizeof(buckets), (vptr_t)(uintptr_t)store_to_pages, 65536,
			      set, code_of(FAULTS), 100, PAPI_PROFIL_BUCKET_32));
	count_touches(set, 5000, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(buckets); i++)
		hits += buckets[i];
	assert_int_equal(hits, 50);
}

static void add_verbosely(void)
{
	setenv("EVFIT_VERBOSE", "1", 1);
	memory_set(FAULTS);
}

static void the_decision_is_logged(void)
{
	char *output = output_of(add_verbosely);

	assert_contains(output, "MEM_FAULTS");
	assert_contains(output, "first touched");
	free(output);
}

static int gate[2];

static void touch_when_told(void)
{
	char go = 0;

	assert_int_equal(read(gate[0], &go, 1), 1);
	touch_array(&array);
}

static void an_attached_set_samples_the_other_task(void)
{
	const int set = memory_set(FAULTS);

	array = fresh_array(300);
	assert_int_equal(pipe(gate), 0);

	const pid_t child = start_child(touch_when_told);

	assert_ok(PAPI_attach(set, (unsigned long)child));
	assert_ok(set_domain(set, PAPI_DOM_USER));
	assert_ok(PAPI_start(set));
	assert_int_equal(write(gate[1], "", 1), 1);
	await_success(child);
	assert_ok(PAPI_stop(set, NULL));
	take_samples(set);
	assert_true(array.samples >= 300 && array.last.pid == (uint32_t)child);
	assert_ok(PAPI_detach(set));
	count_touches(set, 200, NULL);
	assert_between(take_samples(set), 200, 300);
}

static void the_cpu_component_s_default_domain_is_followed(void)
{
	long long value = 0;

	require_kernel_access();
	init_papi();
	assert_ok(PAPI_set_domain(PAPI_DOM_KERNEL));

	const int set = memory_set(FAULTS);

	assert_ok(PAPI_start(set));
	touch_pages(1000);
	assert_ok(PAPI_stop(set, &value));
	assert_faults(value, 0);
}

static void a_memory_set_can_be_held_to_the_kernel(void)
{
	long long value = 0;

	require_kernel_access();

	const int set = memory_set(FAULTS);

	assert_ok(set_domain(set, PAPI_DOM_KERNEL));
	assert_ok(PAPI_start(set));
	touch_pages(1000);
	touch_pages_in_kernel(300);
	assert_ok(PAPI_stop(set, &value));
	assert_faults(value, 300);
}

static void the_run_report_has_the_decision_and_the_losses(void)
{
	struct evfit_sample_totals totals;
	char text[PATH_MAX];
	glob_t files;

	setenv("EVFIT_REPORT", test_directory(), 1);

	const int set = memory_set(FAULTS);

	assert_ok(PAPI_start(set));
	for (int i = 0; i < getpagesize() / 200; i++)
		touch_pages(1000);
	assert_ok(PAPI_stop(set, NULL));
	assert_ok(evfit_papi_sample_totals(set, code_of(FAULTS), &totals, sizeof(totals)));
	assert_true(totals.lost > 0);
	PAPI_shutdown();
	snprintf(text, sizeof(text), "%s/*.json", test_directory());
	assert_int_equal(glob(text, 0, NULL, &files), 0);

	char *report = read_file(files.gl_pathv[0]);

	assert_contains(report, "\"" FAULTS "\"");
	assert_contains(report, "first touched");
	assert_int_equal(number_after(report, "\"lost_samples\": "), totals.lost);
	assert_int_equal(number_after(report, "\"runs\": "), 1);
	free(report);
	globfree(&files);
}

static void start_afresh(void)
{
	assert_int_equal(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);

	const int set = memory_set(FAULTS);

	count_touches(set, 100, NULL);
	assert_between(take_samples(set), 100, 200);
	PAPI_shutdown();
}

static void a_forked_child_leaves_its_parent_sampling(void)
{
	const int set = memory_set(FAULTS);

	array = fresh_array(300);
	assert_ok(PAPI_start(set));
	await_success(start_child(start_afresh));
	await_success(start_child(PAPI_shutdown));
	touch_array(&array);
	take_samples(set);
	assert_int_equal(array.samples, 300);
}

static const struct test_case cases[] = {
	TEST(batches_come_while_a_counting_set_runs, AS_BOTH),
	TEST(each_overflow_brings_its_sample, AS_BOTH),
	TEST(a_threshold_cannot_overrule_a_period, AS_CALLER),
	TEST(a_removal_leaves_the_other_event, AS_CALLER),
	TEST(what_is_listed_can_be_added, AS_BOTH),
	TEST(mistakes_are_explained, AS_CALLER),
	TEST(options_reach_the_samplers, AS_BOTH),
	TEST(a_set_samples_the_thread_that_starts_it, AS_BOTH),
	TEST(a_memory_event_can_be_profiled, AS_CALLER),
	TEST(the_decision_is_logged, AS_CALLER),
	TEST(an_attached_set_samples_the_other_task, AS_BOTH),
	TEST(the_cpu_component_s_default_domain_is_followed, AS_ROOT),
	TEST(a_memory_set_can_be_held_to_the_kernel, AS_ROOT),
	TEST(the_run_report_has_the_decision_and_the_losses, AS_BOTH),
	TEST(a_forked_child_leaves_its_parent_sampling, AS_CALLER),
};

LIVE_MAIN(cases)
