// SPDX-License-Identifier: BSD-3-Clause
/*
 * Holds the simulator to the real drivers: both must give the same errno for each form of an event.
 * Under the simulator, --answers prints a digit for each. A guest gets these in its environment.
 */
#include <errno.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../support/support.h"

static const struct event {
	const char *name;
	const char *pmu; // NULL for a fixed type
	uint32_t type;
	uint64_t config;
} events[] = {
	{ "cycles", NULL, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES },
	{ "instructions", NULL, PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS },
	{ "branch-misses", NULL, PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES },
	{ "no-such-generic", NULL, PERF_TYPE_HARDWARE, PERF_COUNT_HW_MAX },
	{ "L1-dcache-loads", NULL, PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_L1D },
	{ "r4", NULL, PERF_TYPE_RAW, 0x4 },
	{ "rc1", NULL, PERF_TYPE_RAW, 0xc1 },
	{ "r1cd", NULL, PERF_TYPE_RAW, 0x1cd },
	{ "r412e", NULL, PERF_TYPE_RAW, 0x412e },
	{ "msr/tsc/", "msr", 0, 0 },
	{ "ibs_op//", "ibs_op", 0, 0 },
	{ "cpum_cf/0/", "cpum_cf", 0, 0 },
	{ "cpum_cf/4/", "cpum_cf", 0, 4 },
	{ "cpum_cf/33/", "cpum_cf", 0, 33 },
	{ "cpum_cf/80/", "cpum_cf", 0, 80 },
	{ "cpum_cf/129/", "cpum_cf", 0, 129 },
	{ "cpum_cf/260/", "cpum_cf", 0, 260 },
	{ "cpum_cf/400/", "cpum_cf", 0, 400 },
};

// Each letter excludes something: user, kernel, hypervisor, Guest, Host, Idle.
static const char *const exclusions[] = { "", "k", "u", "h", "kh", "G", "H", "I" };

enum {
	PRECISIONS = 4,
	FORMS = ARRAY_SIZE(exclusions) * PRECISIONS * 2 * 2,
	NO_SUCH_TYPE = 1000
};

struct form {
	const char *excluded;
	unsigned int precision;
	bool sampling, whole_cpu;
};

static struct form nth_form(unsigned int nth)
{
	return (struct form){ .sampling = nth & 1,
			      .whole_cpu = nth & 2,
			      .precision = nth / 4 % PRECISIONS,
			      .excluded = exclusions[nth / 4 / PRECISIONS] };
}

static uint32_t type_of(const struct event *event)
{
	char path[PATH_MAX];

	if (!event->pmu)
		return event->type;
	snprintf(path, sizeof(path), "/sys/bus/event_source/devices/%s/type", event->pmu);
	if (access(path, R_OK))
		return NO_SUCH_TYPE;

	char *text = read_file(path);
	unsigned long type = strtoul(text, NULL, 10);

	free(text);
	return (uint32_t)type;
}

static int try_to_open(uint32_t type, uint64_t config, struct form form)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = type,
		.config = config,
		.disabled = 1,
		.sample_period = form.sampling ? 1 << 20 : 0,
		.precise_ip = form.precision,
		.exclude_user = !!strchr(form.excluded, 'u'),
		.exclude_kernel = !!strchr(form.excluded, 'k'),
		.exclude_hv = !!strchr(form.excluded, 'h'),
		.exclude_guest = !!strchr(form.excluded, 'G'),
		.exclude_host = !!strchr(form.excluded, 'H'),
		.exclude_idle = !!strchr(form.excluded, 'I'),
	};
	long fd = syscall(SYS_perf_event_open, &attr, form.whole_cpu ? -1 : 0,
			  form.whole_cpu ? 0 : -1, -1, 0);

	return fd < 0 ? errno : close((int)fd);
}

static const char *name_of(int error)
{
	return error ? strerrorname_np(error) : "ok";
}

// What --answers prints for each: a digit, its place here.
static const int errors[] = { 0, ENOENT, EINVAL, EOPNOTSUPP, EACCES, EPERM, ENODEV };

static int print_answers(void)
{
	for (const struct event *event = events; event < events + ARRAY_SIZE(events); event++) {
		uint32_t type = type_of(event);

		for (unsigned int nth = 0; nth < FORMS; nth++) {
			int error = try_to_open(type, event->config, nth_form(nth));
			size_t place = 0;

			while (errors[place] != error)
				if (++place == ARRAY_SIZE(errors))
					test_fail("%s gave %s", event->name, name_of(error));
			printf("%zu", place);
		}
	}
	return EXIT_SUCCESS;
}

static void compare(void)
{
	const struct event *event = test_data();
	const char *answers = getenv(geteuid() ? "SIMULATED_USER" : "SIMULATED_ROOT");
	uint32_t type = type_of(event);
	int differences = 0;

	if (!answers)
		test_skip("the host cannot run the simulator");
	assert_int_equal(strlen(answers), ARRAY_SIZE(events) * FORMS);
	for (unsigned int nth = 0; nth < FORMS; nth++) {
		struct form form = nth_form(nth);
		int real = try_to_open(type, event->config, form);
		int simulated = errors[answers[(event - events) * FORMS + nth] - '0'];

		if (real != simulated && differences++ < 8)
			printf("exclude=%s precise=%u sampling=%d cpu=%d: %s, simulated %s\n",
			       form.excluded, form.precision, form.sampling, form.whole_cpu,
			       name_of(real), name_of(simulated));
	}
	assert_int_equal(differences, 0);
}

int main(int argc, char **argv)
{
	struct test_case cases[ARRAY_SIZE(events)];
	size_t count = 0;

	if (argc == 2 && !strcmp(argv[1], "--answers"))
		return print_answers();
	for (const struct event *event = events; event < events + ARRAY_SIZE(events); event++)
		if (type_of(event) != NO_SUCH_TYPE)
			cases[count++] = (struct test_case){
				.name = event->name, .run = compare, .roles = AS_BOTH, .data = event
			};
	return test_main(argc, argv, cases, count);
}
