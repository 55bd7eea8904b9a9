// SPDX-License-Identifier: BSD-3-Clause
// The spelling pmu/alias,term=value/.
#include "unit.h"

static void terms_fill_their_fields(void)
{
	fake_intel();
	assert_opens_as("cpu/event=0xa3,umask=4,cmask=0x10,inv/", "type=4 config=0x108004a3");
	assert_opens_as("CPU/ Event = 60 : umask=1 /", "type=4 config=0x13c");
	assert_opens_as("cpu/config=0xffff,umask=1,name=mine/", "type=4 config=0x1ff");
	assert_opens_as("cpu/r1c2,cmask=1/:uk", "type=4 config=0x10001c2 exclude_hv");
	assert_opens_as("cpu/inv,cpu-cycles,period=5/", "type=4 config=0x80003c sample_period=5");
}

static void a_field_may_be_split(void)
{
	fake_amd();
	assert_opens_as("cpu/event=0x1c2/", "type=4 config=0x1000000c2");
	assert_opens_as("ibs_op//", "type=11 config=0x0");
}

static void the_users_term_replaces_the_aliass(void)
{
	fake_intel();
	assert_opens_as("cpu/mem-loads,ldlat=30/", "type=4 config=0x1cd config1=0x1e precise_ip=2");
	assert_opens_as("cpu/ldlat=4,mem-loads/p", "type=4 config=0x1cd config1=0x4 precise_ip=1");
}

// A generic event's config is a number in a list, so a field would turn it into another event.
static void a_generic_event_takes_no_field(void)
{
	fake_intel();
	assert_opens_as("cpu/LLC-loads,period=5,name=x/", "type=3 config=0x2 sample_period=5");
	assert_bad_name("cpu/LLC-loads,umask=1/", EVFIT_EINVALID, "generic");
	assert_bad_name("cpu/cycles,event=1/", EVFIT_EINVALID, "generic");
}

static void an_alias_alone_must_be_unique(void)
{
	fake_intel();
	assert_opens_as("aperf", "type=9 config=0x1");
	assert_bad_name("twice", EVFIT_EINVALID, "both msr and power");
}

static void a_package_event_opens_on_each_package(void)
{
	const struct event *energy;

	fake_intel();
	energy = event_of("power/energy-pkg/");
	assert_int_equal(energy->part_count, 2);
	assert_true(energy->parts[0].cpu == 0 && energy->parts[1].cpu == 28);
	assert_true(energy->parts[1].whole_cpu && energy->scale == 0x1p-32);
	assert_string_equal(energy->unit, "Joules");
	assert_int_equal(event_of("power/energy-pkg/cpu=28")->part_count, 1);
}

static void mistakes_are_named(void)
{
	fake_intel();
	assert_bad_name("cpu/event=0x3c", EVFIT_EINVALID, "two slashes");
	assert_bad_name("cpu/event=0x3c/u/", EVFIT_EINVALID, "two slashes");
	assert_bad_name("cpu/event=0x100/", EVFIT_EINVALID, "8 bits");
	assert_bad_name("cpu/event=3c/", EVFIT_EINVALID, "needs a number");
	assert_bad_name("cpu/event=1,event=2/", EVFIT_EINVALID, "twice");
	assert_bad_name("cpu/event=1,/", EVFIT_EINVALID, "empty");
	assert_bad_name("cpu/evnet=1/", EVFIT_EINVALID, "no term 'evnet'");
	assert_bad_name("msr/tsx/", EVFIT_EUNKNOWN, "'tsx'");
	assert_bad_name("msr/tsc/,cs", EVFIT_EINVALID, "no modifier");
	assert_bad_name("mrs/tsc/", EVFIT_ENOPMU, "breakpoint, cpu, msr");
}

static void a_missing_core_pmu_is_no_typo(void)
{
	fake_no_pmu();
	assert_bad_name("cpu/event=0x3c/", EVFIT_ENOPMU, "no hardware PMU");
}

static const struct test_case cases[] = {
	TEST(terms_fill_their_fields, AS_CALLER),
	TEST(a_field_may_be_split, AS_CALLER),
	TEST(the_users_term_replaces_the_aliass, AS_CALLER),
	TEST(a_generic_event_takes_no_field, AS_CALLER),
	TEST(an_alias_alone_must_be_unique, AS_CALLER),
	TEST(a_package_event_opens_on_each_package, AS_CALLER),
	TEST(mistakes_are_named, AS_CALLER),
	TEST(a_missing_core_pmu_is_no_typo, AS_CALLER),
};

TEST_MAIN(cases)
