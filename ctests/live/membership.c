// SPDX-License-Identifier: BSD-3-Clause
// Adding and removing events in any order.
#include "live.h"

static void removing_the_first_event_keeps_the_second(void)
{
	int set = set_of("perf::MAJOR-FAULTS", "perf::PAGE-FAULTS");

	assert_ok(PAPI_remove_named_event(set, "perf::MAJOR-FAULTS"));
	assert_counts_faults(set);
}

static void an_emptied_set_can_be_filled_again(void)
{
	int set = set_of("perf::TASK-CLOCK");

	assert_ok(PAPI_remove_named_event(set, "perf::TASK-CLOCK"));
	assert_ok(PAPI_add_named_event(set, "perf::PAGE-FAULTS"));
	assert_counts_faults(set);
	assert_ok(PAPI_cleanup_eventset(set));
	assert_ok(PAPI_add_named_event(set, "perf::MINOR-FAULTS"));
	assert_counts_faults(set);
}

static void empty_sets_hold_no_descriptors(void)
{
	for (int i = 0; i < 16; i++)
		empty_set();
	assert_int_equal(count_perf_descriptors(), 0);

	int set = set_of("perf::PAGE-FAULTS", "perf::TASK-CLOCK");

	assert_int_equal(count_perf_descriptors(), 2);
	assert_ok(PAPI_remove_named_event(set, "perf::PAGE-FAULTS"));
	assert_ok(PAPI_remove_named_event(set, "perf::TASK-CLOCK"));
	assert_int_equal(count_perf_descriptors(), 0);
	destroy_set(set_of("perf::PAGE-FAULTS"));
	assert_int_equal(count_perf_descriptors(), 0);
	assert_int_equal(count_perf_mappings(), 0);
}

static void presets_that_share_a_term_come_and_go(void)
{
	long long values[2];

	use_software_presets();

	int set = set_of("PAPI_TOT_INS", "PAPI_L1_TCM", "PAPI_L1_DCM");

	assert_ok(PAPI_remove_event(set, PAPI_TOT_INS));
	count_touches(set, 1000, values);
	assert_faults(values[0] / 2, 1000);
	assert_faults(values[1], 1000);
	assert_ok(PAPI_remove_event(set, PAPI_L1_TCM));
	assert_counts_faults(set);
}

static void a_full_set_refuses_more_and_still_counts(void)
{
	char name[NAME_SIZE];
	int set = empty_set();
	int capacity = PAPI_get_component_info(0)->num_mpx_cntrs;

	assert_between(capacity, 64, MAX_EVENTS);
	for (int i = 0; i < capacity; i++)
		assert_ok(PAPI_add_named_event(set, nth_fault_event(i, name)));
	assert_papi(PAPI_add_named_event(set, "page-faults"), PAPI_ECNFLCT);
	assert_counts_faults(set);
}

// The model: candidates whose counts for one piece of work differ, so that a mix-up shows.
enum {
	CANDIDATES = 8,
	WATCHED = 3,
	PAGES = 200
};

static volatile long watched[WATCHED];
static struct candidate {
	int code;
	long long low, high;
} candidates[CANDIDATES];
static uint32_t candidate_count;

struct model {
	int set;
	int size;
	const struct candidate *members[CANDIDATES];
};

static void add_candidate(const char *name, long long low, long long high)
{
	candidates[candidate_count++] = (struct candidate){ code_of(name), low, high };
}

static void choose_candidates(void)
{
	char name[NAME_SIZE];

	add_candidate("perf::PAGE-FAULTS", PAGES, PAGES + STRAY_FAULTS);
	add_candidate("perf::MINOR-FAULTS", PAGES, PAGES + STRAY_FAULTS);
	add_candidate("perf::MAJOR-FAULTS", 0, STRAY_FAULTS);
	add_candidate("perf::TASK-CLOCK", 5000, LLONG_MAX);
	add_candidate("PAPI_L1_TCM", 2LL * PAGES, 2LL * (PAGES + STRAY_FAULTS));
	for (int i = 0; i < WATCHED && has_breakpoints(); i++)
		add_candidate(breakpoint_on(&watched[i], name), 1 + i, 1 + i);
}

static void toggle(struct model *model, const struct candidate *event)
{
	int at = 0;

	while (at < model->size && model->members[at] != event)
		at++;
	if (at == model->size) {
		assert_ok(PAPI_add_event(model->set, event->code));
		model->members[model->size++] = event;
		return;
	}
	assert_ok(PAPI_remove_event(model->set, event->code));
	for (model->size--; at < model->size; at++)
		model->members[at] = model->members[at + 1];
}

static void work(void)
{
	touch_pages(PAGES);
	for (int i = 0; i < WATCHED; i++)
		store_times(&watched[i], 1 + i);
}

static void compare(const struct model *model)
{
	long long values[CANDIDATES];
	int codes[CANDIDATES];
	int count = CANDIDATES;

	assert_int_equal(PAPI_num_events(model->set), model->size);
	if (!model->size)
		return;
	assert_ok(PAPI_list_events(model->set, codes, &count));
	assert_ok(PAPI_start(model->set));
	if (random_below(2)) {
		work();
		assert_ok(PAPI_reset(model->set));
	}
	work();
	assert_ok(PAPI_stop(model->set, values));
	for (int i = 0; i < model->size; i++) {
		assert_int_equal(codes[i], model->members[i]->code);
		assert_between(values[i], model->members[i]->low, model->members[i]->high);
	}
}

static void random_changes_agree_with_a_model(void)
{
	use_software_presets();

	struct model model = { .set = empty_set() };
	int bystander = set_of("perf::PAGE-FAULTS");

	choose_candidates();
	for (int step = 0; step < 600; step++) {
		uint32_t choice = random_below(40);

		if (choice == 0) {
			assert_ok(PAPI_cleanup_eventset(model.set));
			model.size = 0;
		} else if (choice == 1) {
			assert_counts_faults(bystander);
		} else if (choice < 5) {
			assert_true(PAPI_add_named_event(model.set, "software/config=999/") < 0);
		} else if (choice < 15) {
			compare(&model);
		} else {
			toggle(&model, &candidates[random_below(candidate_count)]);
		}
	}
	destroy_set(model.set);
	destroy_set(bystander);
	assert_int_equal(count_perf_descriptors(), 0);
}

static const struct test_case cases[] = {
	TEST(removing_the_first_event_keeps_the_second, AS_BOTH),
	TEST(an_emptied_set_can_be_filled_again, AS_BOTH),
	TEST(empty_sets_hold_no_descriptors, AS_BOTH),
	TEST(presets_that_share_a_term_come_and_go, AS_BOTH),
	TEST(a_full_set_refuses_more_and_still_counts, AS_BOTH),
	TEST(random_changes_agree_with_a_model, AS_BOTH),
};

LIVE_MAIN(cases)
