// SPDX-License-Identifier: BSD-3-Clause
// Every libpfm4 name must mean to evfit what it means to libpfm4.
#include "event/libpfm.h"
#include "libpfm_oracle.h"
#include "unit.h"

static size_t compared;

// libpfm4 has these wrong for some CPUs.
static bool is_corrected(const char *name)
{
	static const char *const names[] = {
		"::TOPDOWN:",
		":STORE_SAMPLE",
		"::MEM_LOAD_MISC_RETIRED",
		":UNKNOWN_BRANCH_CYCLES",
		"::EXE",
		"::UOPS_RETIRED:MS",
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (strstr(name, names[i]))
			return true;
	return false;
}

static int compare(const char *name, const char *description, void *unused)
{
	const struct event *event;
	const struct perf_event_attr *attr;
	struct oracle_attr expected;

	(void)description;
	(void)unused;
	if (is_corrected(name) || !oracle_encode(name, &expected))
		return 0;
	event = event_of(name);
	attr = &event->parts[0].attr;
	if (event->part_count > 1 && attr->type != PERF_TYPE_RAW)
		expected.config |= attr->config & ~(uint64_t)UINT32_MAX; // the core type
	if (attr->type != expected.type || attr->config != expected.config ||
	    attr->config1 != expected.config1)
		test_fail("%s: %s, but libpfm4 gives type=%u config=%#llx config1=%#llx", name,
			  attrs_of(name), expected.type, (unsigned long long)expected.config,
			  (unsigned long long)expected.config1);
	compared++;
	return 0;
}

static int compare_with_qualifiers(const char *name, const char *description, void *unused)
{
	compare(name, description, unused);
	return libpfm_each_qualifier(name, true, compare, unused);
}

static void the_hosts_tables_agree(void)
{
	const struct evfit_table *table;

	for (size_t i = 0; (table = evfit_table(i)); i++)
		if (strcmp(table->name, "perf_raw") != 0)
			libpfm_each_event(table, compare_with_qualifiers, NULL);
	assert_true(compared > 80);
}

static const struct evfit_table *force_table(const char *name)
{
	setenv("LIBPFM_FORCE_PMU", name, 1);
	if (!evfit_table(0) || strcmp(evfit_table(0)->name, name) != 0)
		test_skip("this build of libpfm4 has no table %s", name);
	return evfit_table(0);
}

__attribute__((unused)) static void another_cpus_table_agrees(void)
{
	libpfm_each_event(force_table(test_data()), compare_with_qualifiers, NULL);
	assert_true(compared > 50);
}

static void qualifiers_agree(void)
{
	static const char *const names[] = {
		"perf::PERF_COUNT_HW_CACHE_L1D:READ:MISS:u",
		"perf::PERF_COUNT_HW_CACHE_LL.WRITE.k.ACCESS",
		"perf::PERF_COUNT_SW_TASK_CLOCK:u=1:k=1:period=100000",
		"perf::CYCLES:k=1:u=0:freq=99:mg=1",
		"perf::INSTRUCTIONS:u:mh=1:mg=1:excl=1",
		"perf::BRANCHES:u:k:mh",
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const struct perf_event_attr *attr = &event_of(names[i])->parts[0].attr;
		struct oracle_attr expected;

		if (!oracle_encode(names[i], &expected))
			test_fail("libpfm4 refuses %s", names[i]);
		compare(names[i], NULL, NULL);
		assert_int_equal(attr->exclude_user, expected.exclude_user);
		assert_int_equal(attr->exclude_kernel, expected.exclude_kernel);
		assert_int_equal(attr->exclude_host, expected.exclude_host);
		assert_int_equal(attr->exclude_guest, expected.exclude_guest);
		assert_int_equal(attr->sample_period, expected.sample_period);
		assert_int_equal(attr->freq, expected.freq);
	}
}

__attribute__((unused)) static void skylake_codes_are_intels(void)
{
	fake_intel();
	force_table("skx");
	assert_opens_as("inst_retired.any_p", "type=4 config=0xc0 exclude_guest");
	assert_opens_as("UOPS_ISSUED:u:ANY:c=1:k:i",
			"type=4 config=0x180010e exclude_hv exclude_guest");
	assert_opens_as("MEM_TRANS_RETIRED:LOAD_LATENCY:ldlat=30:precise=2",
			"type=4 config=0x1cd config1=0x1e precise_ip=2 exclude_guest");
	assert_opens_as("cpu_clk_unhalted.thread", "type=4 config=0x3c exclude_guest");
	assert_opens_as("mem_trans_retired.load_latency_gt_32",
			"type=4 config=0x1cd config1=0x20 precise_ip=2 exclude_guest");
	assert_bad_name("frontend_retired.latency_ge_2_bubbles_ge_1", EVFIT_EINVALID, "cpu/event=");
	assert_bad_name("UOPS_ISSUED:BOGUS", EVFIT_EINVALID, "its unit masks are ANY");
	assert_bad_name("UOPS_ISSUED:ANY:c=256", EVFIT_EINVALID, "libpfm4 knows the event");
}

__attribute__((unused)) static void wrong_codes_are_corrected(void)
{
	fake_intel();
	force_table("spr");
	assert_opens_as("topdown.backend_bound_slots", "type=4 config=0x2a4 exclude_guest");
	assert_opens_as("UOPS_RETIRED:MS:c=1", "type=4 config=0x10004c2 config1=0x8 exclude_guest");
	assert_opens_as("MEM_TRANS_RETIRED:STORE_SAMPLE", "type=4 config=0x2cd exclude_guest");
}

#define TABLE(table)                                                                       \
	{                                                                                  \
		.name = table "_agrees", .run = another_cpus_table_agrees, .data = (table) \
	}

static const struct test_case cases[] = {
	TEST(the_hosts_tables_agree, AS_CALLER),
	TEST(qualifiers_agree, AS_CALLER),
#if defined(__x86_64__)
	TEST(skylake_codes_are_intels, AS_CALLER),
	TEST(wrong_codes_are_corrected, AS_CALLER),
	TABLE("hsw_ep"),
	TABLE("skx"),
	TABLE("icx"),
	TABLE("spr"),
	TABLE("knl"),
	TABLE("amd64_fam15h_interlagos"),
	TABLE("amd64_fam17h_zen2"),
	TABLE("amd64_fam19h_zen3"),
#elif defined(__aarch64__)
	TABLE("arm_n1"),
	TABLE("arm_a64fx"),
#endif
};

TEST_MAIN(cases)
