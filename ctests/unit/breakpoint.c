// SPDX-License-Identifier: BSD-3-Clause
// The spelling mem:ADDRESS[/LENGTH][:rwx].
#include "unit.h"

#define BREAKPOINT "type=5 config=0x0 "

static void address_length_and_access_are_read(void)
{
	assert_opens_as("mem:0x1000", BREAKPOINT "bp_addr=0x1000 bp_len=0x4 bp_type=3");
	assert_opens_as("MEM:4096/8:W", BREAKPOINT "bp_addr=0x1000 bp_len=0x8 bp_type=2");
	assert_opens_as("mem:0x7fff12345678/1:r:k",
			BREAKPOINT "bp_addr=0x7fff12345678 bp_len=0x1 bp_type=1 exclude_user "
				   "exclude_hv");
	assert_opens_as("mem:0x10:uk", BREAKPOINT "bp_addr=0x10 bp_len=0x4 bp_type=3 exclude_hv");
}

static void the_default_length_suits_the_address(void)
{
	assert_int_equal(event_of("mem:0x1001:w")->parts[0].attr.bp_len, 1);
	assert_int_equal(event_of("mem:0x1002:w")->parts[0].attr.bp_len, 2);
	assert_int_equal(event_of("mem:0x1000:x")->parts[0].attr.bp_len, sizeof(long));
}

static void malformed_breakpoints_are_refused(void)
{
	assert_bad_name("mem:", EVFIT_EINVALID, "no number");
	assert_bad_name("mem:main:x", EVFIT_EINVALID, "no number");
	assert_bad_name("mem:0x10/0", EVFIT_EINVALID, "no number");
	assert_bad_name("mem:0x10/4/4", EVFIT_EINVALID, "no number");
	assert_bad_name("mem:0x10:wz", EVFIT_EINVALID, "'wz'");
}

static const struct test_case cases[] = {
	TEST(address_length_and_access_are_read, AS_CALLER),
	TEST(the_default_length_suits_the_address, AS_CALLER),
	TEST(malformed_breakpoints_are_refused, AS_CALLER),
};

TEST_MAIN(cases)
