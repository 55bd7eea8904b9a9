// SPDX-License-Identifier: BSD-3-Clause
// evfit stat and evfit doctor on Linux's cpum_cf driver.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "guest.h"

// perf's formulas (pmu-events/arch/s390/cf_zNN/transaction.json), worked out for the emulated
// counters: 0 counts two an instruction, 1 counts one, and any other N one for every N.
static const struct metric {
	const char *name;
	double z13, z14_z15, z16, z17;
} metrics[] = {
	{ "cpi", 2, 2, 2, 2 },
	{ "l1mp", 75, 75, 75, 75 },
	{ "l2p", 1.98290, 1.98290, 3.40605, 3.40605 },
	{ "l3p", 3.48651, 3.47522, 6.65240, 6.65240 },
	{ "l4lp", 5.14547, 9.21728, 11.47410, 11.47410 },
	{ "l4rp", 14.86452, 4.89328, 4.00036, 4.00036 },
	{ "memp", 6.34876, 6.75460, 6.32500, 3.38641 },
	{ "finite_cpi", 0.006993, 0.006993, 0.006993, 0.006993 },
	{ "est_cpi", 1.99301, 1.99301, 1.99301, 1.99301 },
	{ "scpl1m", 0.009324, 0.009324, 0.009324, 0.009324 },
	{ "tlb_percent", 0.009899, 0.009899, 0.009899, 0.009899 },
	{ "tlb_miss", 0.013012, 0.013012, 0.013012, 0.013012 },
};

static double on_this_machine(const struct metric *metric)
{
	const char *machine = machine_name();

	if (!strcmp(machine, "z13"))
		return metric->z13;
	if (!strcmp(machine, "z16"))
		return metric->z16;
	return !strcmp(machine, "z17") ? metric->z17 : metric->z14_z15;
}

static const char *self;

// What the command prints, which lasts until the next call.
#define evfit(...) output_of_command((const char *const[]){ "evfit", __VA_ARGS__, NULL })

static const char *output_of_command(const char *const argv[])
{
	static char *output;

	free(output);
	assert_int_equal(run_program(argv, &output), 0);
	return output;
}

static void expect_metric(const char *json, const char *name, double expected)
{
	char key[64];

	snprintf(key, sizeof(key), "\"name\": \"%s\"", name);
	assert_contains(json, key);

	double value = strtod(strstr(strstr(json, key), "\"value\":") + strlen("\"value\":"), NULL);

	if (value < expected * 0.999 || value > expected * 1.001)
		test_fail("%s is %g, expected %g", name, value, expected);
}

static void stat_gives_ibms_metrics(void)
{
	const char *json = evfit("stat", "--json", self, "--loop");

	for (size_t i = 0; i < ARRAY_SIZE(metrics); i++)
		expect_metric(json, metrics[i].name, on_this_machine(&metrics[i]));
}

static void stat_gives_an_ordinary_user_cpi_and_the_reason_for_the_rest(void)
{
	const char *json = evfit("stat", "--json", self, "--loop");

	expect_metric(json, "cpi", 2);
	assert_lacks(json, "l1mp");
	assert_contains(json, "perf_event_paranoid");
}

static void doctor_shows_the_facility(void)
{
	const char *report = evfit("doctor");

	assert_contains(report, machine_name());
	assert_contains(report,
			!strcmp(machine_name(), "z13") ? "versions 1 and 4" : "versions 3 and ");
	assert_contains(report, "authorisation 0x002f");
}

static const struct test_case cases[] = {
	TEST(stat_gives_ibms_metrics, AS_ROOT, .prepare = keep_the_cpu),
	TEST(stat_gives_an_ordinary_user_cpi_and_the_reason_for_the_rest, AS_USER),
	TEST(doctor_shows_the_facility, AS_BOTH),
};

int main(int argc, char **argv)
{
	self = argv[0];
	if (argc == 2 && !strcmp(argv[1], "--loop")) {
		run_instructions(200 * MILLION);
		return EXIT_SUCCESS;
	}
	return test_main(argc, argv, cases, ARRAY_SIZE(cases));
}
