// SPDX-License-Identifier: BSD-3-Clause
// The names of memory events, the family of processes, and the log of mappings.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "../support/support.h"
#include "base/error.h"
#include "event/memory.h"
#include "sample/family.h"
#include "sample/mappings.h"

static void names_give_their_numbers(void)
{
	struct memory_event event;

	assert_int_equal(memory_event_parse("mem_loads:LDLAT=64:period=0x100", &event), EVFIT_OK);
	assert_true(event.kind == MEMORY_LOADS && event.ldlat == 64);
	assert_int_equal(event.modifiers.period, 256);
	assert_int_equal(memory_event_parse(" evfit:::MEM_TIME : u \r\n", &event), EVFIT_OK);
	assert_true(event.kind == MEMORY_TIME && event.modifiers.domain.on == EVFIT_DOMAIN_USER);
	assert_true(is_memory_event("MEM_TIME :u") && is_memory_event("evfit:::bogus"));
	assert_false(is_memory_event("MEM_LOAD_RETIRED") || is_memory_event("MEM_TIMES"));
}

static void bad_names_are_refused(void)
{
	static const char *const names[] = {
		"MEM_LOADS:",
		"MEM_LOADS:period",
		"MEM_LOADS:period=0",
		"MEM_LOADS:period=-1",
		"MEM_LOADS:period=1x",
		"MEM_LOADS:ldlat=1:ldlat=2",
		"MEM_LOADS:ldlat=65536",
		"MEM_LOADS:rearm",
		"MEM_STORES:ldlat=3",
		"MEM_FAULTS:ldlat=3",
		"MEM_FAULTS:bogus",
		NULL,
	};
	static char long_name[10000];
	struct memory_event event;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		assert_int_equal(memory_event_parse(names[i], &event), EVFIT_EINVALID);
	memset(long_name, 'M', sizeof(long_name) - 1);
	assert_int_equal(memory_event_parse(long_name, &event), EVFIT_EINVALID);
	assert_int_equal(memory_event_parse("MEM_LOAD", &event), EVFIT_EUNKNOWN);
}

static void random_names_parse_or_say_why(void)
{
	static const char *const pieces[] = { ":period=", ":ldlat=", ":u", ":",
					      "=",	  "7",	     "0",  "99999999999" };
	int parsed = 0;

	for (int round = 0; round < 2000; round++) {
		char name[128] = "MEM_SAMPLES";
		char *end = name + strlen(name);
		struct memory_event event;

		for (uint32_t i = random_below(7); i > 0; i--)
			end = stpcpy(end, pieces[random_below(ARRAY_SIZE(pieces))]);
		evfit_clear_refusal();
		if (memory_event_parse(name, &event) != EVFIT_OK) {
			assert_contains(evfit_last_error(), "Fix: ");
			continue;
		}
		assert_true(event.ldlat <= UINT16_MAX);
		assert_int_equal(event.modifiers.period != 0, strstr(name, "period") != NULL);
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
	note(EVFIT_TASK_FORK, 10, 11, 305);
	note(EVFIT_TASK_EXIT, 10, 10, 310);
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

static struct mappings mappings;

static void map_code(uint32_t pid, uint64_t time, uint64_t address, const char *path)
{
	mappings_follow(&mappings,
			&(struct evfit_task_record){ EVFIT_TASK_MMAP, time, pid, .address = address,
						     .length = 0x1000, .protection = PROT_EXEC,
						     .name = path });
}

static void change(enum evfit_task_change what, uint32_t pid, uint32_t parent, uint64_t time)
{
	mappings_follow(&mappings,
			&(struct evfit_task_record){ what, time, pid, pid, parent, .name = "" });
}

static const char *code_at(uint32_t pid, uint64_t time, uint64_t address)
{
	struct mapping found;

	return mappings_find(&mappings, pid, time, address, &found) ? found.path : "unknown";
}

// Each CPU has its own ring, so the records come in no order.
static void code_is_that_of_the_sample_s_time(void)
{
	map_code(2, 410, 0x5000, "/new");
	change(EVFIT_TASK_EXEC, 2, 0, 400);
	map_code(1, 300, 0x1000, "/second");
	change(EVFIT_TASK_FORK, 2, 1, 200);
	map_code(1, 100, 0x1000, "/first");
	assert_string_equal(code_at(1, 50, 0x1800), "unknown");
	assert_string_equal(code_at(1, 250, 0x1800), "/first");
	assert_string_equal(code_at(1, 350, 0x1800), "/second");
	assert_string_equal(code_at(1, 350, 0x2000), "unknown");
	assert_string_equal(code_at(2, 350, 0x1800), "/first");
	assert_string_equal(code_at(2, 450, 0x1800), "unknown");
	assert_string_equal(code_at(2, 450, 0x5000), "/new");
	assert_true(mappings_replaced_since(&mappings, 2, 350));
	assert_false(mappings_replaced_since(&mappings, 2, 450));
}

static void a_full_log_forgets_and_never_misleads(void)
{
	char path[600];

	for (uint32_t pid = 1; pid <= 3 * MAPPINGS_LOG_ENTRIES; pid++) {
		snprintf(path, sizeof(path), "/%0*u", (int)random_below(500), pid);
		map_code(pid, pid, 0x1000, path);
		assert_true(pid % 500 || strcmp(code_at(pid, pid, 0x1000), path) == 0);
	}
	for (int i = 0; i < 500; i++) {
		const uint32_t pid = 1 + random_below(3 * MAPPINGS_LOG_ENTRIES);
		const char *found = code_at(pid, pid, 0x1000);

		assert_true(strcmp(found, "unknown") == 0 || strtoul(found + 1, NULL, 10) == pid);
	}
}

static const struct test_case cases[] = {
	TEST(names_give_their_numbers, AS_CALLER),
	TEST(bad_names_are_refused, AS_CALLER),
	TEST(random_names_parse_or_say_why, AS_CALLER),
	TEST(an_exit_may_come_before_its_fork, AS_CALLER),
	TEST(ended_processes_make_room, AS_CALLER),
	TEST(code_is_that_of_the_sample_s_time, AS_CALLER),
	TEST(a_full_log_forgets_and_never_misleads, AS_CALLER),
};

TEST_MAIN(cases)
