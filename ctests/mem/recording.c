// SPDX-License-Identifier: BSD-3-Clause
// From made-up events, in any order, to the objects of a profile.
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "mem/record/names.h"
#include "mem/record/ranges.h"
#include "mem/record/recorder.h"
#include "mem/report/profile.h"
#include "support.h"

enum {
	PARENT = 10,
	CHILD = 11,
	PAGE = 4096,
	AREA = 1 << 24,
	LARGE = HEAP_LARGE_BLOCK,
};

#define BLOCK "code outside any file"

static struct recorder *recorder;
static struct profile profile;

static void start(bool faults_give_pages)
{
	const struct run_record run = { 0, 0, MISSING, PARENT, "", "", "", "", "" };
	const char *path = write_test_file("samples", "");

	profile_add_input(&profile, path);
	recorder = recorder_start(open(path, O_WRONLY), &run, 0, faults_give_pages);
	assert_non_null(recorder);
}

static void finish(void)
{
	assert_int_equal(recorder_finish(recorder, (struct end_record){ 0 }), 0);
	profile_load(&profile);
	assert_int_equal(profile.problems.count, 0);
}

static void heap(uint64_t time, enum heap_change change, uint64_t address, uint64_t size)
{
	recorder_add_heap(recorder,
			  &(struct heap_event){ time, address, size, change, PARENT, .depth = 1 });
}

static void map(uint64_t time, const char *name, uint64_t address, uint64_t length)
{
	recorder_add_task(recorder, &(struct evfit_task_record){ EVFIT_TASK_MMAP, time, PARENT,
								 PARENT, .address = address,
								 .length = length, .name = name });
}

static void task(uint64_t time, enum evfit_task_change change, uint32_t pid, uint32_t tid)
{
	recorder_add_task(recorder, &(struct evfit_task_record){ change, time, pid, tid, PARENT,
								 .name = "" });
}

static void sample_from(enum evfit_source source, int count, uint64_t time, uint32_t pid,
			uint64_t address)
{
	const struct evfit_sample sample = { .address = address,
					     .time = time,
					     .pid = pid,
					     .tid = pid,
					     .latency = EVFIT_UNKNOWN_32,
					     .page_size = EVFIT_UNKNOWN_32,
					     .source = source };

	while (count--)
		recorder_add_samples(recorder, &sample, 1);
}

static void sample(int count, uint64_t time, uint64_t address)
{
	sample_from(EVFIT_SOURCE_IBS, count, time, PARENT, address);
}

static void fault(int count, uint64_t time, uint64_t address)
{
	sample_from(EVFIT_SOURCE_FAULT, count, time, PARENT, address);
}

static uint64_t samples_of(const char *name)
{
	for (size_t i = 0; i < profile.objects.count; i++) {
		if (strcmp(profile.objects.items[i]->name, name) == 0)
			return profile.objects.items[i]->tally.samples;
	}
	return 0;
}

static void time_decides_who_owned_an_address(void)
{
	start(false);
	sample(1, 5, AREA);
	sample(2, 15, AREA);
	sample(4, 25, AREA);
	sample(8, 35, AREA + LARGE - 1);
	sample(16, 35, AREA + LARGE);
	sample(32, 35, EVFIT_UNKNOWN_64);
	heap(30, HEAP_ALLOCATED, AREA, LARGE);
	heap(20, HEAP_FREED, AREA, 0);
	heap(10, HEAP_ALLOCATED, AREA, LARGE);
	finish();
	assert_int_equal(samples_of(BLOCK), 2);
	assert_int_equal(samples_of(BLOCK " #2"), 8);
	assert_int_equal(samples_of("unknown memory"), 1 + 4 + 16);
	assert_int_equal(samples_of("samples without an address"), 32);
	assert_false(profile.has_latency || profile.has_levels);
}

static void a_busy_site_makes_few_objects(void)
{
	start(false);
	for (uint64_t time = 1; time <= 100; time++) {
		heap(time, HEAP_ALLOCATED, AREA, LARGE);
		sample(1, time, AREA);
	}
	finish();
	assert_int_equal(profile.objects.count, 17);
	assert_int_equal(samples_of(BLOCK " #17 and later"), 84);
}

static void fork_copies_and_exec_clears(void)
{
	start(false);
	heap(1, HEAP_ALLOCATED, AREA, PAGE);
	task(2, EVFIT_TASK_FORK, CHILD, CHILD);
	heap(3, HEAP_FREED, AREA, 0);
	sample_from(EVFIT_SOURCE_IBS, 1, 4, CHILD, AREA);
	task(5, EVFIT_TASK_EXEC, CHILD, CHILD);
	sample_from(EVFIT_SOURCE_IBS, 2, 6, CHILD, AREA);
	finish();
	assert_int_equal(samples_of(BLOCK), 1);
	assert_int_equal(samples_of("unknown memory"), 2);
}

static void a_process_outlives_its_first_thread(void)
{
	start(false);
	heap(1, HEAP_ALLOCATED, AREA, PAGE);
	task(2, EVFIT_TASK_FORK, PARENT, CHILD);
	task(3, EVFIT_TASK_EXIT, PARENT, PARENT);
	sample(1, 4, AREA);
	finish();
	assert_int_equal(samples_of(BLOCK), 1);
}

static void merged_mappings_stay_apart(void)
{
	start(false);
	map(1, "//anon", AREA, LARGE);
	map(2, "//anon", AREA - LARGE, 2 * LARGE);
	sample(1, 3, AREA);
	sample(2, 3, AREA - 1);
	map(4, "/data", AREA, PAGE);
	sample(4, 5, AREA);
	sample(8, 5, AREA + PAGE);
	finish();
	assert_int_equal(samples_of("anonymous mapping #1"), 1 + 8);
	assert_int_equal(samples_of("anonymous mapping #2"), 2);
	assert_int_equal(samples_of("/data"), 4);
}

static void others_may_map_while_a_file_moves(void)
{
	const struct heap_event departure = { 2,
					      AREA + PAGE,
					      PAGE,
					      HEAP_DEPARTED,
					      PARENT,
					      .destination = 2 * AREA,
					      .destination_size = LARGE };

	start(false);
	map(1, "/data", AREA, 2 * PAGE);
	recorder_add_heap(recorder, &departure);
	heap(3, HEAP_UNMAPPED, 2 * AREA, LARGE);
	map(3, "/newcomer", AREA + PAGE, PAGE);
	heap(4, HEAP_ARRIVED, 2 * AREA, LARGE);
	sample(1, 5, AREA + PAGE);
	sample(2, 5, 2 * AREA + 8);
	finish();
	assert_int_equal(samples_of("/newcomer"), 1);
	assert_int_equal(samples_of("/data"), 2);
	assert_int_equal(profile.objects.items[0]->lowest_offset, PAGE + 8);
}

static void only_a_fault_that_grew_the_stack_is_the_stack_s(void)
{
	start(false);
	map(1, "[stack]", AREA, PAGE);
	fault(1, 2, AREA - LARGE);
	map(3, "[stack]", AREA - LARGE, LARGE + PAGE);
	fault(2, 4, AREA - LARGE - 1);
	map(5, "/data", AREA - LARGE - PAGE, PAGE);
	fault(4, 6, AREA / 2);
	finish();
	assert_int_equal(samples_of("stack of the main thread"), 1);
	assert_int_equal(profile.objects.items[1]->lowest_offset, LARGE + PAGE);
	assert_int_equal(samples_of("unknown memory"), 2 + 4);
}

static void a_page_goes_to_who_has_most_of_it(void)
{
	start(true);
	heap(1, HEAP_ALLOCATED, AREA + 16, PAGE);
	heap(1, HEAP_ALLOCATED, AREA + PAGE + 2000, 100);
	fault(1, 2, AREA);
	fault(2, 2, AREA + PAGE);
	finish();
	assert_int_equal(samples_of(BLOCK), 1);
	assert_int_equal(samples_of("pages that small objects share"), 2);
}

static void first_touches_do_not_outrank_later_samples(void)
{
	start(false);
	map(1, "/cold", AREA, PAGE);
	map(1, "/hot", AREA + PAGE, PAGE);
	sample_from(EVFIT_SOURCE_FAULT, 1000, 2, PARENT, AREA);
	sample(50, 3, AREA + PAGE);
	finish();
	assert_string_equal(profile.objects.items[0]->name, "/hot");
	assert_int_equal(profile.tally.samples, 50);
	assert_int_equal(profile.objects.items[1]->tally.first_touches, 1000);
}

static void ranges_agree_with_a_flat_array(void)
{
	uint64_t owners[200] = { 0 };
	struct ranges ranges = { 0 };

	for (uint64_t round = 1; round <= 3000; round++) {
		const uint64_t from = random_below(160), to = from + random_below(40);
		const uint64_t owner = random_below(3) ? round : 0;
		const struct range *first = ranges_first(&ranges, from, to);
		uint64_t lowest = from;

		while (lowest < to && !owners[lowest])
			lowest++;
		assert_ptr_equal(first, lowest < to ? ranges_at(&ranges, lowest) : NULL);
		if (owner)
			ranges_put(&ranges, from, to, (struct occupant){ .serial = owner });
		else
			ranges_erase(&ranges, from, to);
		for (uint64_t at = 0; at < ARRAY_SIZE(owners); at++) {
			const struct range *range = ranges_at(&ranges, at);

			if (at >= from && at < to)
				owners[at] = owner;
			assert_int_equal(range ? range->occupant.serial : 0, owners[at]);
		}
	}
	ranges_clear(&ranges);
}

static void symbols_become_readable(void)
{
	static const char *const pairs[][2] = {
		{ "table.0", "table" },
		{ "stdout@GLIBC_2.2.5", "stdout" },
		{ "", "" },
		{ "__ocean_MOD_depth", "ocean::depth" },
		{ "__MOD_x", "__MOD_x" },
		{ "_Z", "_Z" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(pairs); i++) {
		char *name = readable_name(pairs[i][0]);

		assert_string_equal(name, pairs[i][1]);
		free(name);
	}
}

static const struct test_case cases[] = {
	TEST(time_decides_who_owned_an_address, AS_CALLER),
	TEST(a_busy_site_makes_few_objects, AS_CALLER),
	TEST(fork_copies_and_exec_clears, AS_CALLER),
	TEST(a_process_outlives_its_first_thread, AS_CALLER),
	TEST(merged_mappings_stay_apart, AS_CALLER),
	TEST(others_may_map_while_a_file_moves, AS_CALLER),
	TEST(only_a_fault_that_grew_the_stack_is_the_stack_s, AS_CALLER),
	TEST(a_page_goes_to_who_has_most_of_it, AS_CALLER),
	TEST(first_touches_do_not_outrank_later_samples, AS_CALLER),
	TEST(ranges_agree_with_a_flat_array, AS_CALLER),
	TEST(symbols_become_readable, AS_CALLER),
};

TEST_MAIN(cases)
