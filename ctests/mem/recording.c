// SPDX-License-Identifier: BSD-3-Clause
// From made-up events, in any order, to the objects of a profile.
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "mem/record/heap_queue.h"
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
	MS = 1000000,
	LARGE = LARGE_BLOCK,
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

static void finish_after(uint64_t user_time)
{
	assert_int_equal(recorder_finish(recorder, (struct end_record){ .user_time = user_time }),
			 0);
	profile_load(&profile);
	assert_int_equal(profile.problems.count, 0);
}

static void finish(void)
{
	finish_after(0);
}

static void send(uint32_t pid, uint32_t tid, struct heap_event event, uint64_t first,
		 uint64_t second)
{
	const struct {
		struct heap_event event;
		uint64_t payload[2];
	} message = { event, { first, second } };
	static uint64_t tickets;

	recorder_add_heap(recorder, heap_batch_new(pid, tid, ++tickets, &message,
						   sizeof(event) + event.words * sizeof(first)));
}

static void heap(uint64_t time, enum heap_change change, uint64_t address, uint64_t size)
{
	send(PARENT, PARENT,
	     (struct heap_event){ time, .site = 1, .change = HEAP_SITE, .words = 1 }, 1, 0);
	send(PARENT, PARENT, (struct heap_event){ time, address, size, 1, change, 0 }, 0, 0);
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
	assert_int_equal(samples_of(BLOCK), 2 + 8);
	assert_int_equal(samples_of("unknown memory"), 1 + 4 + 16);
	assert_int_equal(samples_of("samples without an address"), 32);
	assert_false(profile.has_latency || profile.has_levels);
}

// Each step has two blocks at once.
static void make_temporaries(uint64_t steps)
{
	for (uint64_t time = 10; time <= 10 * steps; time += 10) {
		heap(time, HEAP_ALLOCATED, AREA, LARGE);
		heap(time, HEAP_ALLOCATED, 2 * AREA, LARGE);
		if (time > 50) {
			sample(1, time + 1, AREA);
			sample(1, time + 1, 2 * AREA);
		}
		heap(time + 2, HEAP_FREED, AREA, 0);
		heap(time + 2, HEAP_FREED, 2 * AREA, 0);
	}
}

static void temporaries_are_one_object(void)
{
	start(false);
	make_temporaries(100);
	finish();
	assert_int_equal(profile.objects.count, 1);
	assert_int_equal(samples_of(BLOCK), 190);
	assert_int_equal(profile.objects.items[0]->size, 2 * LARGE);
}

static void large_blocks_that_live_together_stay_apart(void)
{
	start(false);
	heap(1, HEAP_ALLOCATED, AREA, LARGE);
	heap(1, HEAP_ALLOCATED, 2 * AREA, LARGE);
	heap(1, HEAP_ALLOCATED, 3 * AREA, PAGE);
	sample(1, 2, AREA);
	sample(2, 2, 2 * AREA);
	sample(4, 2, 3 * AREA);
	finish();
	assert_int_equal(samples_of(BLOCK), 1);
	assert_int_equal(samples_of(BLOCK " #2"), 2);
	assert_int_equal(samples_of(BLOCK ", other blocks"), 4);
}

static void a_block_that_outlives_the_temporaries_is_its_own_object(void)
{
	start(false);
	make_temporaries(5);
	heap(MS, HEAP_ALLOCATED, AREA, 8 * LARGE);
	heap(MS, HEAP_ALLOCATED, 2 * AREA, LARGE);
	sample(1, 1000 * MS, 2 * AREA);
	finish();
	assert_int_equal(profile.objects.items[0]->size, LARGE);
}

static void small_blocks_and_many_equal_rows_add_up(void)
{
	start(false);
	for (uint64_t i = 0; i < 100; i++) {
		heap(1, HEAP_ALLOCATED, AREA + 32 * i, 24);
		heap(1, HEAP_ALLOCATED, 2 * AREA + i * LARGE, LARGE);
		sample(1, 2, AREA + 32 * i);
		sample(1, 2, 2 * AREA + i * LARGE);
	}
	finish();
	assert_int_equal(samples_of(BLOCK), 200);
	assert_int_equal(profile.objects.items[0]->size, 100 * (24 + LARGE));
}

static void a_scratch_block_holds_for_its_thread_and_for_a_while(void)
{
	start(false);
	heap(1, HEAP_FREED, AREA, 0);
	send(PARENT, PARENT, (struct heap_event){ 2, AREA, PAGE, 1, HEAP_SCRATCH, 1 }, 0, 0);
	send(PARENT, CHILD, (struct heap_event){ 2, 2 * AREA, PAGE, 1, HEAP_SCRATCH, 1 }, 0, 0);
	sample(1, 3, AREA);
	sample(2, 3, 2 * AREA);
	sample(4, 1000 * MS, AREA);
	finish();
	assert_int_equal(samples_of(BLOCK), 1);
	assert_int_equal(samples_of("unknown memory"), 2 + 4);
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
	start(false);
	map(1, "/data", AREA, 2 * PAGE);
	send(PARENT, PARENT, (struct heap_event){ 2, AREA + PAGE, PAGE, 0, HEAP_DEPARTED, 2 },
	     2 * AREA, LARGE);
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

static void a_guess_that_hits_nothing_explains_nothing(void)
{
	struct evfit_sample tick = { .address = AREA, .period = MS, .source = EVFIT_SOURCE_TIME };

	start(false);
	recorder_add_samples(recorder, &tick, 1);
	recorder_add_samples(recorder, &tick, 1);
	tick.exact = true;
	recorder_add_samples(recorder, &tick, 1);
	finish();
	assert_int_equal(profile.unexplained.samples, 2);
	assert_int_equal(samples_of("unknown memory"), 1);
}

static void the_vdso_is_one_place(void)
{
	struct evfit_sample tick = {
		.time = 2, .period = MS, .pid = PARENT, .source = EVFIT_SOURCE_TIME
	};

	start(false);
	map(1, "[vdso]", AREA, PAGE);
	for (tick.ip = AREA; tick.ip < AREA + 3; tick.ip++)
		recorder_add_samples(recorder, &tick, 1);
	finish();
	assert_int_equal(profile.lines.count, 1);
	assert_string_equal(profile.lines.items[0]->place->label, "[vdso]");
}

// Returns the note on 400 ms of user time, of which 100 ms are sampled, or NULL.
static const char *note_after_threads(uint32_t threads)
{
	const struct evfit_sample tick = { .period = MS, .source = EVFIT_SOURCE_TIME };

	start(false);
	for (int i = 0; i < 100; i++)
		recorder_add_samples(recorder, &tick, 1);
	for (uint32_t tid = CHILD; tid < CHILD + threads; tid++) {
		task(1, EVFIT_TASK_FORK, PARENT, tid);
		task(2, EVFIT_TASK_EXIT, PARENT, tid);
	}
	finish_after(400 * MS);
	for (size_t i = 0; i < profile.notes.count; i++) {
		if (strstr(profile.notes.items[i], "in no sample"))
			return profile.notes.items[i];
	}
	return NULL;
}

static void the_time_of_short_threads_is_told_of(void)
{
	const char *note = note_after_threads(600);

	assert_non_null(note);
	assert_non_null(strstr(note, "About 75% of the user time"));
	assert_non_null(strstr(note, "period=100000."));
}

static void a_few_threads_are_not_blamed_for_missing_time(void)
{
	assert_null(note_after_threads(8));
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

static void compare_blocks(struct blocks *blocks, const uint32_t *owners, uint64_t count)
{
	for (uint64_t at = 0; at < count; at++) {
		const struct block *block = blocks_last(blocks, 2 * at, 2 * at + 2);

		assert_int_equal(block ? block->group : 0, owners[at]);
		assert_null(blocks_last(blocks, 2 * at + 1, 2 * at + 2));
	}
}

static void blocks_and_their_copies_agree_with_flat_arrays(void)
{
	enum {
		PLACES = 5000,
		COPIES = 3
	};
	static uint32_t owners[COPIES][PLACES];
	struct blocks copies[COPIES] = { 0 };

	for (uint32_t round = 1; round <= 200; round++) {
		const size_t which = random_below(COPIES), other = random_below(COPIES);
		const uint64_t from = random_below(PLACES),
			       step = 1 + random_below(2) * (PLACES - 2);
		const bool adds = random_below(2);

		for (uint64_t i = random_below(PLACES); i-- > 0;) {
			const uint64_t at = (from + i * step) % PLACES;

			if (owners[which][at])
				blocks_remove(&copies[which], 2 * at);
			owners[which][at] = adds && random_below(8) ? round : 0;
			if (owners[which][at])
				blocks_add(&copies[which],
					   (struct block){ 2 * at, 2 * at + 1, round, 0 });
		}
		compare_blocks(&copies[which], owners[which], PLACES);
		compare_blocks(&copies[other], owners[other], PLACES);
		if (other != which && !random_below(4)) {
			blocks_clear(&copies[other]);
			copies[other] = blocks_copy(&copies[which]);
			memcpy(owners[other], owners[which], sizeof(owners[0]));
		}
	}
	for (size_t i = 0; i < COPIES; i++)
		blocks_clear(&copies[i]);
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
	TEST(temporaries_are_one_object, AS_CALLER),
	TEST(large_blocks_that_live_together_stay_apart, AS_CALLER),
	TEST(a_block_that_outlives_the_temporaries_is_its_own_object, AS_CALLER),
	TEST(small_blocks_and_many_equal_rows_add_up, AS_CALLER),
	TEST(a_scratch_block_holds_for_its_thread_and_for_a_while, AS_CALLER),
	TEST(blocks_and_their_copies_agree_with_flat_arrays, AS_CALLER),
	TEST(fork_copies_and_exec_clears, AS_CALLER),
	TEST(a_process_outlives_its_first_thread, AS_CALLER),
	TEST(merged_mappings_stay_apart, AS_CALLER),
	TEST(others_may_map_while_a_file_moves, AS_CALLER),
	TEST(only_a_fault_that_grew_the_stack_is_the_stack_s, AS_CALLER),
	TEST(a_page_goes_to_who_has_most_of_it, AS_CALLER),
	TEST(first_touches_do_not_outrank_later_samples, AS_CALLER),
	TEST(a_guess_that_hits_nothing_explains_nothing, AS_CALLER),
	TEST(the_vdso_is_one_place, AS_CALLER),
	TEST(the_time_of_short_threads_is_told_of, AS_CALLER),
	TEST(a_few_threads_are_not_blamed_for_missing_time, AS_CALLER),
	TEST(ranges_agree_with_a_flat_array, AS_CALLER),
	TEST(symbols_become_readable, AS_CALLER),
};

TEST_MAIN(cases)
