// SPDX-License-Identifier: BSD-3-Clause
// Unknown, malformed and over-long names: a refusal in one line, and nothing lost.
#include "live.h"

static void expect_one_line(void)
{
	const char *text = last_refusal();

	assert_true(*text);
	for (const char *at = text; *at; at++)
		if ((unsigned char)*at < ' ')
			test_fail("a control character in: %s", text);
}

// For a name with no prefix, PAPI may report the code of another component that it asked.
static void expect_refusals(const char *const *names, size_t count)
{
	int set = set_of("perf::PAGE-FAULTS");

	for (size_t i = 0; i < count; i++) {
		printf("%.80s\n", names[i]);
		assert_true(PAPI_query_named_event(names[i]) < 0);
		assert_true(PAPI_add_named_event(set, names[i]) < 0);
		expect_one_line();
	}
	assert_int_equal(count_perf_descriptors(), 1);
	assert_ok(PAPI_add_named_event(set, "perf::MINOR-FAULTS"));
	assert_int_equal(PAPI_num_events(set), 2);
	assert_counts_faults(set);
}

static void an_unknown_name_is_quoted_in_the_refusal(void)
{
	int set = set_of("perf::PAGE-FAULTS");

	assert_refused(PAPI_add_named_event(set, "perf::NO-SUCH"), PAPI_ENOEVNT, "NO-SUCH");
	assert_refused(PAPI_add_named_event(set, "perf_event:::nonesuch"), PAPI_ENOEVNT,
		       "nonesuch");
	assert_true(PAPI_add_named_event(set, "page-fualts") < 0);
	assert_contains(last_refusal(), "page-fualts");
	assert_counts_faults(set);
}

static void an_unknown_qualifier_is_an_error(void)
{
	int code = PAPI_add_named_event(empty_set(), "perf::PAGE-FAULTS:bogus");

	assert_true(code == PAPI_EATTR || code == PAPI_EINVAL || code == PAPI_ENOEVNT);
	assert_contains(last_refusal(), "bogus");
	assert_counts_faults(set_of("perf::PAGE-FAULTS"));
}

static void text_after_a_comma_is_not_dropped(void)
{
	static const char *const names[] = { "perf::PAGE-FAULTS,junk", "page-faults,minor-faults",
					     "page-faults:u,k", "software/config=2/,cs" };

	expect_refusals(names, ARRAY_SIZE(names));
}

static void malformed_names_are_refused(void)
{
	static const char *const names[] = {
		" ",
		":",
		"/",
		"//",
		":u",
		"perf::",
		"page faults",
		"page-\nfaults",
		"page-faults:z",
		"page-faults:pppp",
		"perf::PAGE-FAULTS:u=2",
		"perf::PAGE-FAULTS:period=x",
		"perf::PAGE-FAULTS:cpu=-5",
		"perf::PAGE-FAULTS:cpu=99999",
		"perf::PAGE-FAULTS:u=0:k=0",
		"software/",
		"software/config=2",
		"software/config=/",
		"software/config=2x/",
		"software/config=-1/",
		"software/config=0x10000000000000002/",
		"software/nonesuch=1/",
		"software/config=2/z",
		"software/config=2//",
		"software/config=999/",
		"nonesuch/config=2/",
		"../config=2/",
		"software/../",
		"mem:",
		"mem:xyz",
		"mem:0x1000:q",
		"mem:0x1000/3:w",
		"r",
		"rxyz",
		"r10000000000000000",
		"nonesuch:nonesuch",
		"%s%n%s",
		"\xff\xfe",
	};

	expect_refusals(names, ARRAY_SIZE(names));
}

static void names_past_the_limit_are_refused(void)
{
	static char just_over[1025], huge[10241], qualified[10241] = "perf::PAGE-FAULTS:";
	const char *const names[] = { just_over, huge, qualified };

	snprintf(just_over, sizeof(just_over), "software/config=0x%01005d/", 2);
	memset(huge, 'x', sizeof(huge) - 1);
	memset(qualified + strlen(qualified), 'u', sizeof(qualified) - 1 - strlen(qualified));
	expect_refusals(names, ARRAY_SIZE(names));
	assert_true(PAPI_add_named_event(empty_set(), huge) < 0);
	assert_contains(last_refusal(), "1023");
}

static void random_names_are_added_or_refused_as_the_query_said(void)
{
	static const char *const starts[] = { "page-faults",
					      "perf::PAGE-FAULTS",
					      "software/",
					      "software/config=2",
					      "mem:0x1000",
					      "r",
					      "" };
	static const char *const pieces[] = { ":",	 ":",
					      "/",	 ",",
					      "=",	 " ",
					      ":u",	 "u",
					      "k",	 "p",
					      "P",	 "H",
					      "w",	 "0",
					      "2",	 "0x",
					      "-1",	 "config",
					      "config1", "period",
					      "cpu",	 "99999999999999999999" };
	int set = set_of("perf::MINOR-FAULTS");
	int accepted = 0;

	for (int round = 0; round < 2000; round++) {
		char name[256];
		char *end = stpcpy(name, starts[random_below(ARRAY_SIZE(starts))]);

		for (uint32_t left = 1 + random_below(4); left; left--)
			end = stpcpy(end, pieces[random_below(ARRAY_SIZE(pieces))]);

		bool promised = PAPI_query_named_event(name) == PAPI_OK;

		if (promised != (PAPI_add_named_event(set, name) == PAPI_OK))
			test_fail("query and add disagree on \"%s\": %s", name, last_refusal());
		if (promised)
			assert_ok(PAPI_remove_named_event(set, name));
		accepted += promised;
	}
	assert_between(accepted, 10, 1000);
	assert_counts_faults(set);
}

static const struct test_case cases[] = {
	TEST(an_unknown_name_is_quoted_in_the_refusal, AS_BOTH),
	TEST(an_unknown_qualifier_is_an_error, AS_BOTH),
	TEST(text_after_a_comma_is_not_dropped, AS_BOTH),
	TEST(malformed_names_are_refused, AS_BOTH),
	TEST(names_past_the_limit_are_refused, AS_BOTH),
	TEST(random_names_are_added_or_refused_as_the_query_said, AS_BOTH),
};

LIVE_MAIN(cases)
