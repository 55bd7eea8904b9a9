// SPDX-License-Identifier: BSD-3-Clause
// A name becomes kernel events: plain words, their limits, and hybrid CPUs.
#include <ctype.h>

#include "unit.h"

static void spellings_of_one_event_agree(void)
{
	static const char *const names[] = {
		"page-faults:uk",	  " Page-Faults : u : k\r\n",
		"\357\273\277faults.u.k", "perf::PAGE-FAULTS:u=1:k=1",
		"software/config=2/uk",
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		assert_opens_as(names[i], "type=1 config=0x2 exclude_hv");
	assert_ptr_equal(event_of("cs"), event_of(" cs "));
}

static void bad_names_are_told_apart(void)
{
	assert_bad_name(" \t", EVFIT_EINVALID, "empty");
	assert_bad_name("cs\nfaults", EVFIT_EINVALID, "control character");
	assert_bad_name("cs,faults", EVFIT_EINVALID, "comma");
	assert_bad_name("page-fualts", EVFIT_EUNKNOWN, "no such event");
	assert_bad_name("perf::PAGE-FAULTS:bogus", EVFIT_EINVALID, "libpfm4");
	assert_bad_name("faults:", EVFIT_EINVALID, "no modifier");
	assert_bad_name("r10000000000000000", EVFIT_EUNKNOWN, "no such event");
	assert_opens_as("perf::PAGE-FAULTS", "type=1 config=0x2");
}

static void the_longest_name_has_1023_bytes(void)
{
	char name[EVFIT_NAME_MAX + 2] = "cs:";

	memset(name + 3, 'k', EVFIT_NAME_MAX - 3);
	assert_opens_as(name, "type=1 config=0x3 exclude_user exclude_hv");
	name[EVFIT_NAME_MAX] = 'k';
	assert_bad_name(name, EVFIT_EINVALID, "1023");
}

static void scheduler_events_fire_only_in_the_kernel(void)
{
	assert_true(event_of("cs")->parts[0].kernel_only);
	assert_true(event_of("software/config=4/")->parts[0].kernel_only);
	assert_false(event_of("faults")->parts[0].kernel_only);
}

static void one_core_type_gets_plain_codes(void)
{
	fake_intel();
	assert_opens_as("r00c0", "type=4 config=0xc0");
	assert_opens_as("instructions", "type=0 config=0x1");
	assert_opens_as("perf::INSTRUCTIONS", "type=0 config=0x1 exclude_guest");
}

static void a_hybrid_cpu_gets_a_part_for_each_core_type(void)
{
	fake_hybrid();
	assert_opens_as("instructions", "type=0 config=0x400000001 + type=0 config=0xa00000001");
	assert_opens_as("LLC-loads", "type=3 config=0x400000002 + type=3 config=0xa00000002");
	assert_opens_as("rc0:uk", "type=4 config=0xc0 exclude_hv + type=10 config=0xc0 exclude_hv");
	assert_opens_as("cpu_atom/instructions/", "type=0 config=0xa00000001");
	assert_opens_as("mem-loads:pp", "type=4 config=0x1cd config1=0x3 precise_ip=2 + "
					"type=10 config=0x5d0 config1=0x3 precise_ip=2");
	assert_opens_as("faults", "type=1 config=0x2");
}

static void raw_codes_on_s390_reach_the_right_facility(void)
{
	fake_s390();
	assert_opens_as("r4", "type=8 config=0x4");
	assert_opens_as("rB0000", "type=4 config=0xb0000");
	assert_opens_as("cpum_cf/l1d_dir_writes/", "type=8 config=0x4");
}

static void tracepoints_are_read_from_tracefs(void)
{
	fake_directory("/sys/kernel/tracing",
		       (const char *const[]){ "events/demo/switch/id=316",
					      "events/syscalls/sys_enter_demo/id=99", NULL });
	assert_opens_as("Demo:Switch:k", "type=2 config=0x13c exclude_user exclude_hv");
	assert_true(event_of("demo:switch")->parts[0].kernel_only);
	assert_false(event_of("syscalls:sys_enter_demo")->parts[0].kernel_only);
	assert_bad_name("demo:swtich", EVFIT_EUNKNOWN, "no such event");
}

// No piece has an h or a p, whose case matters.
static void any_name_is_resolved_or_refused_alike_in_capitals(void)
{
	static const char *const pieces[] = { "cs", "faults", "software/", "config=", "2",
					      "/",  ":",      ":u",	   ":k=0",    "mem:8",
					      ",",  " ",      "r",	   ".",	      ":freq=9" };
	int resolved = 0;

	for (int round = 0; round < 1500; round++) {
		char name[128];
		char capitals[128];
		char attrs[1024];
		int status;

		random_text(name, sizeof(name), pieces, ARRAY_SIZE(pieces), 4);
		for (size_t i = 0; i <= strlen(name); i++)
			capitals[i] = (char)toupper(name[i]);
		status = resolve_status(name);
		assert_refused(status, status, "");
		assert_int_equal(resolve_status(capitals) == EVFIT_OK, status == EVFIT_OK);
		if (status != EVFIT_OK)
			continue;
		snprintf(attrs, sizeof(attrs), "%s", attrs_of(name));
		assert_opens_as(capitals, attrs);
		resolved++;
	}
	assert_true(resolved > 20);
}

static const struct test_case cases[] = {
	TEST(spellings_of_one_event_agree, AS_CALLER),
	TEST(bad_names_are_told_apart, AS_CALLER),
	TEST(the_longest_name_has_1023_bytes, AS_CALLER),
	TEST(scheduler_events_fire_only_in_the_kernel, AS_CALLER),
	TEST(one_core_type_gets_plain_codes, AS_CALLER),
	TEST(a_hybrid_cpu_gets_a_part_for_each_core_type, AS_CALLER),
	TEST(raw_codes_on_s390_reach_the_right_facility, AS_CALLER),
	TEST(tracepoints_are_read_from_tracefs, AS_CALLER),
	TEST(any_name_is_resolved_or_refused_alike_in_capitals, AS_CALLER),
};

TEST_MAIN(cases)
