// SPDX-License-Identifier: BSD-3-Clause
// The names of memory events, the family of processes, /proc's files and the re-arming budget.
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "../support/support.h"
#include "sample/budget.h"
#include "sample/family.h"
#include "sample/spec.h"

static void names_give_their_numbers(void)
{
	struct spec spec;

	assert_int_equal(spec_parse("mem_loads:LDLAT=64:period=0x100", &spec), EVFIT_OK);
	assert_true(spec.kind == MEMORY_LOADS && spec.ldlat == 64 && spec.period == 256);
	assert_int_equal(spec.budget, 0);
	assert_int_equal(spec_parse("MEM_SAMPLES:rearm", &spec), EVFIT_OK);
	assert_int_equal(spec.budget, 2);
	assert_int_equal(spec_parse("MEM_FAULTS:rearm=20", &spec), EVFIT_OK);
	assert_int_equal(spec.budget, 20);
}

static void bad_names_are_refused(void)
{
	static const char *const names[] = {
		"MEM_LOADS:",
		"MEM_LOADS:period",
		"MEM_LOADS:period=0",
		"MEM_LOADS:period=-1",
		"MEM_LOADS:period=1x",
		"MEM_LOADS:period=1:period=2",
		"MEM_LOADS:ldlat=65536",
		"MEM_LOADS:rearm",
		"MEM_STORES:ldlat=3",
		"MEM_FAULTS:ldlat=3",
		"MEM_FAULTS:rearm=",
		"MEM_FAULTS:rearm=101",
		"MEM_FAULTS:bogus",
		NULL,
	};
	static char long_name[10000];
	struct spec spec;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		assert_int_equal(spec_parse(names[i], &spec), EVFIT_EINVALID);
	memset(long_name, 'M', sizeof(long_name) - 1);
	assert_int_equal(spec_parse(long_name, &spec), EVFIT_EINVALID);
	assert_int_equal(spec_parse("MEM_LOAD", &spec), EVFIT_EUNKNOWN);
}

static void random_names_parse_or_say_why(void)
{
	static const char *const pieces[] = { ":period=", ":ldlat=", ":rearm", ":",
					      "=",	  "7",	     "0",      "99999999999" };
	int parsed = 0;

	for (int round = 0; round < 2000; round++) {
		char name[128] = "MEM_SAMPLES";
		char *end = name + strlen(name);
		struct spec spec;

		for (uint32_t i = random_below(7); i > 0; i--)
			end = stpcpy(end, pieces[random_below(ARRAY_SIZE(pieces))]);
		evfit_clear_refusal();
		if (spec_parse(name, &spec) != EVFIT_OK) {
			assert_contains(evfit_last_error(), "Fix: ");
			continue;
		}
		assert_true(spec.budget <= 100 && spec.ldlat <= UINT16_MAX);
		assert_int_equal(spec.period != 0, strstr(name, "period") != NULL);
		parsed++;
	}
	assert_true(parsed > 100);
}

static struct family family;

static void note(enum evfit_task_change change, uint32_t pid, uint32_t tid, uint64_t time)
{
	family_note(&family, &(struct evfit_task_record){ change, time, pid, tid, .name = "" });
}

static void an_exit_may_come_before_its_fork(void)
{
	note(EVFIT_TASK_EXIT, 10, 10, 200);
	note(EVFIT_TASK_FORK, 10, 10, 100);
	assert_true(family_has(&family, 10, 150));
	assert_false(family_has(&family, 10, 250));
	note(EVFIT_TASK_FORK, 10, 10, 300);
	note(EVFIT_TASK_EXIT, 10, 11, 310);
	assert_true(family_has(&family, 10, 350));
	assert_false(family_has(&family, 11, 350));
}

static void ended_processes_make_room(void)
{
	note(EVFIT_TASK_FORK, 1, 1, 0);
	for (uint32_t pid = 2; pid < 3 * FAMILY_MAX; pid++) {
		note(EVFIT_TASK_FORK, pid, pid, UINT64_C(2) * pid);
		assert_true(family_has(&family, pid, UINT64_C(2) * pid));
		note(EVFIT_TASK_EXIT, pid, pid, UINT64_C(2) * pid + 1);
	}
	assert_true(family_has(&family, 1, UINT64_C(1) << 40));
}

static size_t regions_of(const char *text, const char *pattern, struct region *found, size_t room)
{
	const int fd = open(write_test_file("maps", text), O_RDONLY);
	const size_t count = procfs_regions(fd, pattern, found, room);

	close(fd);
	return count;
}

static void mappings_are_picked_by_permission(void)
{
	char text[8192];
	struct region found[4];

	snprintf(text, sizeof(text),
		 "400000-401000 r-xp 0 fe:00 1 /%05000d\n7f00a000-7f00c000 rw-p 0 00:00 0\n"
		 "8000-9000 rw-s 0 00:00 0 /a 1-2 rw-p\n9000-8000 rw-p\nffff0000f000-ffff00010000 "
		 "rwxp\n",
		 0);
	assert_int_equal(regions_of(text, "rw?p", found, 4), 2);
	assert_true(found[0].start == 0x7f00a000 && found[0].end == 0x7f00c000);
	assert_true(found[1].start == 0xffff0000f000);
	assert_int_equal(regions_of(text, "r?-?", found, 4), 2);
	assert_int_equal(regions_of(text, "r???", found, 1), 1);
}

static void random_maps_give_only_sound_regions(void)
{
	static const char *const pieces[] = {
		"1f", "a0", "-", " rw-p", "\n", "\n10-20", "z", "\xff"
	};
	size_t total = 0;

	for (int round = 0; round < 60; round++) {
		char text[2048];
		char *end = text;
		struct region found[4];

		for (int i = 0; i < 300; i++)
			end = stpcpy(end, pieces[random_below(ARRAY_SIZE(pieces))]);
		for (size_t i = regions_of(text, "rw?p", found, 4); i-- > 0; total++)
			assert_true(found[i].start < found[i].end);
	}
	assert_true(total > 20);
}

static void a_command_s_name_cannot_shift_the_fields(void)
{
	struct paging before, after;

	prctl(PR_SET_NAME, "a) 1 2 3 (b");
	assert_true(procfs_paging(getpid(), &before));
	store_to_pages(map_fresh_pages(2000), 2000);
	assert_true(procfs_paging(getpid(), &after));
	assert_faults(after.faults - before.faults, 2000);
	assert_near(after.resident - before.resident, 2000, 1000);
}

enum {
	WATCHED_PAGES = 256 * WINDOW_PAGES,
	FAULT_COST = 100000,
};

static char *watched;
static int64_t picks_by_half[2];

static int64_t count_pick(const struct reach *reach, struct region mapping, struct region window)
{
	const uint64_t page = (uint64_t)getpagesize();

	(void)reach;
	assert_true(mapping.start <= window.start && window.end <= mapping.end);
	assert_between((window.end - window.start) / page, 1, WINDOW_PAGES);
	if (mapping.start != (uintptr_t)watched)
		return 0;
	picks_by_half[(window.start - mapping.start) / page >= WATCHED_PAGES / 2]++;
	return 1;
}

// A method that arms nothing real, and whose faults are so dear that its own time hardly counts.
static void the_share_is_even_and_within_the_budget(void)
{
	static struct region regions[REGIONS_MAX];
	static const struct method method = { .arm = count_pick, .permissions = "r--s" };
	const struct turn turn = { &method, FAULT_COST, 50, UINT64_MAX, regions };
	struct subject subject = { getpid(), CLOCK_PROCESS_CPUTIME_ID, -1, .cpu_time = 0 };
	uint64_t armed = 0;

	watched = mmap(NULL, (size_t)WATCHED_PAGES * (size_t)getpagesize(), PROT_READ,
		       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	while (armed < 400) {
		spin_ms(5);
		armed += budget_spend(&subject, &turn);
	}
	assert_between((armed - 1) * FAULT_COST, 0, clock_ns(CLOCK_PROCESS_CPUTIME_ID) / 2);
	assert_near(picks_by_half[0], picks_by_half[1], 120);
}

static int64_t arm_one_page(const struct reach *reach, struct region mapping, struct region window)
{
	(void)reach;
	return mapping.start <= window.start;
}

static void one_stalled_turn_does_not_hold_up_the_next(void)
{
	static struct region regions[REGIONS_MAX];
	static const struct method method = { .arm = arm_one_page, .permissions = "rw?p" };
	const struct turn turn = { &method, FAULT_COST, 50, UINT64_MAX, regions };
	const int64_t hour = INT64_C(3600000000000);
	struct subject stalled = { getpid(), CLOCK_PROCESS_CPUTIME_ID, -1,
				   .turn_costs = { hour, 1 } };
	struct subject slow = stalled;

	slow.turn_costs[1] = hour;
	spin_ms(50);
	budget_spend(&stalled, &turn);
	assert_int_equal(stalled.turn_costs[1], hour);
	assert_between(stalled.turn_costs[0], 0, hour - 1);
	assert_int_equal(budget_spend(&slow, &turn), 0);
	assert_int_equal(slow.turn_costs[0], hour);
}

static const struct test_case cases[] = {
	TEST(names_give_their_numbers, AS_CALLER),
	TEST(bad_names_are_refused, AS_CALLER),
	TEST(random_names_parse_or_say_why, AS_CALLER),
	TEST(an_exit_may_come_before_its_fork, AS_CALLER),
	TEST(ended_processes_make_room, AS_CALLER),
	TEST(mappings_are_picked_by_permission, AS_CALLER),
	TEST(random_maps_give_only_sound_regions, AS_CALLER),
	TEST(a_command_s_name_cannot_shift_the_fields, AS_CALLER),
	TEST(the_share_is_even_and_within_the_budget, AS_CALLER),
	TEST(one_stalled_turn_does_not_hold_up_the_next, AS_CALLER),
};

TEST_MAIN(cases)
