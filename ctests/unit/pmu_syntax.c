// SPDX-License-Identifier: BSD-3-Clause
// The spelling pmu/alias,term=value/.
#include "base/text.h"
#include "machine/pmu.h"
#include "unit.h"

static void terms_fill_their_fields(void)
{
	fake_intel();
	assert_opens_as("cpu/event=0xa3,umask=4,cmask=0x10,inv/", "type=4 config=0x108004a3");
	assert_opens_as("CPU/ Event = 60 : umask=1 /", "type=4 config=0x13c");
	assert_opens_as("cpu/config=0xffff,umask=1,name=mine/", "type=4 config=0xffff");
	assert_opens_as("cpu/umask=1,config=0x3c/", "type=4 config=0x13c");
	assert_opens_as("cpu/r1c2,cmask=1/:uk", "type=4 config=0x10001c2 exclude_hv");
	assert_opens_as("cpu/inv,cpu-cycles,period=5/", "type=4 config=0x80003c sample_period=5");
}

static void a_label_changes_nothing(void)
{
	fake_intel();
	assert_opens_as("cpu/event=0x79,umask=0x8,name=uops:inv/", "type=4 config=0x879");
	assert_opens_as("cpu/name='a,inv:cmask=1',event=0x79/", "type=4 config=0x79");
	assert_opens_as("cycles/name=a:inv/", "type=0 config=0x0");
	// perf reads neither of these, and their colons stand for commas.
	assert_opens_as("cpu/event=0x79:name=uops:inv/", "type=4 config=0x800079");
	assert_opens_as("cpu/name=uops:event=0x79/", "type=4 config=0x79");
	assert_bad_name("cpu/event=1,name='a/", EVFIT_EINVALID, "quote");
}

static void a_named_event_takes_terms(void)
{
	fake_intel();
	assert_opens_as("faults/name=touched,period=9/D",
			"type=1 config=0x2 sample_period=9 pinned");
	assert_opens_as("mem-loads/ldlat=30/", "type=4 config=0x1cd config1=0x1e precise_ip=2");
	assert_opens_as("mem:8/4:w/name=x/", "type=5 config=0x0 bp_addr=0x8 bp_len=0x4 bp_type=2");
	assert_bad_name("faults/config=5/", EVFIT_EINVALID, "generic");
	assert_bad_name("fualts/name=x/", EVFIT_ENOPMU, "no PMU or event");
}

#define UNCORE(pmu, type, cpus)                                                  \
	pmu "/type=" type, pmu "/cpumask=" cpus, pmu "/format/event=config:0-7", \
		pmu "/format/core=config:16-31"
#define IMC(pmu, type)                                                     \
	UNCORE(pmu, type, "0,2"), pmu "/events/cas_count_read=event=0x04", \
		pmu "/events/cas_count_read.scale=6.103515625e-5",         \
		pmu "/events/cas_count_read.unit=MiB"

// Two sockets of two CPUs.
static void fake_server(void)
{
	// NOLINTBEGIN(bugprone-suspicious-missing-comma): joined on purpose
	static const char *const pmus[] = {
		"software/type=1",
		IMC("uncore_imc_0", "20"),
		IMC("uncore_imc_10", "21"),
		UNCORE("uncore_imc_free_running_0", "22", "0,2"),
		UNCORE("amd_umc_0", "23", "0"),
		UNCORE("amd_umc_1", "24", "2"),
		UNCORE("cstate_core", "25", "0-3"),
		UNCORE("hv_24x7", "26", "0"),
		"hv_24x7/events/stalls=event=1,core=?",
		NULL,
	};
	// NOLINTEND(bugprone-suspicious-missing-comma)
	static const char *const cpus[] = {
		"cpu0/topology/physical_package_id=0",
		"cpu1/topology/physical_package_id=0",
		"cpu2/topology/physical_package_id=1",
		"cpu3/topology/physical_package_id=1",
		NULL,
	};

	fake_directory(PMU_DIRECTORY, pmus);
	fake_directory(CPU_DIRECTORY, cpus);
}

// Each part as TYPE@CPU.
static const char *places_of(const char *name)
{
	static char text[256];
	const struct event *event = event_of(name);

	text[0] = '\0';
	for (size_t i = 0; i < event->part_count; i++)
		text_append(text, sizeof(text), "%s%u@%d", i ? " " : "", event->parts[i].attr.type,
			    event->parts[i].cpu);
	return text;
}

static void a_family_covers_its_pmus_and_sockets(void)
{
	static const char *const names[] = { "uncore_imc/cas_count_read/", "IMC/cas_count_read/",
					     "uncore_imc*/cas_count_read/", "cas_count_read" };

	fake_server();
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		assert_string_equal(places_of(names[i]), "20@0 20@2 21@0 21@2");
		assert_string_equal(event_of(names[i])->unit, "MiB");
		assert_true(event_of(names[i])->scale == 0x1p-14);
	}
	assert_string_equal(places_of("uncore_imc/event=4/"), "20@0 20@2 21@0 21@2");
	assert_string_equal(places_of("amd_umc/event=0xa/"), "23@0 24@2");
	assert_bad_name("uncore_imc_1/event=4/", EVFIT_ENOPMU,
			"uncore_imc, uncore_imc_free_running");
	assert_bad_name("uncore_imc/cas_count_raed/", EVFIT_EUNKNOWN, "cas_count_raed");
	assert_bad_name("*/config=1/", EVFIT_EINVALID, "do not add up");
}

static void a_cpu_stands_for_its_socket(void)
{
	fake_server();
	assert_string_equal(places_of("uncore_imc/event=4/cpu=3"), "20@3 21@3");
	assert_string_equal(places_of("amd_umc/event=4/cpu=1"), "23@1");
	assert_string_equal(places_of("amd_umc/event=4/cpu=3"), "24@3");
	assert_string_equal(places_of("cstate_core/event=1/cpu=3"), "25@3");
	assert_string_equal(places_of("hv_24x7/event=1/cpu=3"), "26@3");
}

static void an_alias_may_need_a_term(void)
{
	fake_server();
	assert_opens_as("hv_24x7/stalls,core=2/", "type=26 config=0x20001");
	assert_bad_name("hv_24x7/stalls/", EVFIT_EINVALID, "needs a value for the term 'core'");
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
	assert_bad_name("cpu/event=1,umask/", EVFIT_EINVALID, "needs a value");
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
	TEST(a_label_changes_nothing, AS_CALLER),
	TEST(a_named_event_takes_terms, AS_CALLER),
	TEST(a_family_covers_its_pmus_and_sockets, AS_CALLER),
	TEST(a_cpu_stands_for_its_socket, AS_CALLER),
	TEST(an_alias_may_need_a_term, AS_CALLER),
	TEST(a_field_may_be_split, AS_CALLER),
	TEST(the_users_term_replaces_the_aliass, AS_CALLER),
	TEST(a_generic_event_takes_no_field, AS_CALLER),
	TEST(an_alias_alone_must_be_unique, AS_CALLER),
	TEST(a_package_event_opens_on_each_package, AS_CALLER),
	TEST(mistakes_are_named, AS_CALLER),
	TEST(a_missing_core_pmu_is_no_typo, AS_CALLER),
};

TEST_MAIN(cases)
