// SPDX-License-Identifier: BSD-3-Clause
// The precise and exclude rules on Linux's Intel PEBS and AMD IBS drivers, at paranoid 2.
#include <dlfcn.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "guest.h"

// A row holds for each MACHINE that starts with its name. With amd-cpu-ibs, IBS cannot follow a
// task.
static const struct row {
	const char *machines;
	const char *event;
	enum test_roles roles;
	int code;
	const char *expected; // the modes and precision that are opened, or words of the refusal
} rows[] = {
	{ "intel", "cycles", AS_BOTH, PAPI_OK, "u" },
	{ "intel", "cycles:P", AS_BOTH, PAPI_OK, "uppp" },
	{ "intel", "cycles:p", AS_BOTH, PAPI_OK, "up" },
	{ "intel", "cycles:pp", AS_BOTH, PAPI_OK, "upp" },
	{ "intel", "cycles:kP", AS_ROOT, PAPI_OK, "kppp" },
	{ "intel", "cycles:kP", AS_USER, PAPI_EPERM, "perf_event_paranoid" },
	{ "intel", "cpu/mem-loads/pp", AS_BOTH, PAPI_OK, "upp" },
	{ "intel", "cpu/mem-stores/P", AS_BOTH, PAPI_OK, "uppp" },
	{ "intel", "MEM_LOAD_RETIRED:L1_MISS:precise=2", AS_BOTH, PAPI_OK, "upp" },
	{ "intel", "MEM_TRANS_RETIRED:LOAD_LATENCY:ldlat=30:precise=2", AS_BOTH, PAPI_OK, "upp" },
	{ "intel", "msr/tsc/", AS_ROOT, PAPI_OK, "uk" },
	{ "intel", "msr/tsc/", AS_USER, PAPI_EPERM, "perf_event_paranoid" },
	{ "intel", "msr/tsc/u", AS_ROOT, PAPI_ENOSUPP, "msr" },

	{ "amd", "cycles", AS_BOTH, PAPI_OK, "u" },
	// IBS cannot exclude the kernel, and the domain is never widened to gain precision.
	{ "amd", "cycles:P", AS_BOTH, PAPI_OK, "u" },
	{ "amd", "cycles:upp", AS_BOTH, PAPI_ENOSUPP, "IBS" },
	{ "amd", "cycles:ukppp", AS_ROOT, PAPI_ENOSUPP, "precis" },
	{ "amd", "branches:ukP", AS_ROOT, PAPI_OK, "uk" },
	{ "amd", "branches:ukp", AS_ROOT, PAPI_ENOSUPP, "precis" },
	{ "amd", "ibs_op//", AS_USER, PAPI_EPERM, "perf_event_paranoid" },
	{ "amd", "ibs_op//u", AS_ROOT, PAPI_ENOSUPP, "ibs_op" },
	{ "amd-task-ibs", "cycles:ukP", AS_ROOT, PAPI_OK, "ukpp" },
	{ "amd-task-ibs", "cycles:ukp", AS_ROOT, PAPI_OK, "ukp" },
	{ "amd-task-ibs", "ibs_op//", AS_ROOT, PAPI_OK, "uk" },
	{ "amd-cpu-ibs", "cycles:ukP", AS_ROOT, PAPI_OK, "uk" },
	{ "amd-cpu-ibs", "cycles:ukp", AS_ROOT, PAPI_ENOSUPP, "CPU" },
	{ "amd-cpu-ibs", "ibs_op//", AS_ROOT, PAPI_ENOSUPP, "CPU" },
};

static struct perf_event_attr last_opened;

// Stands in for libc's, to see what the kernel accepted without asking the code under test.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved
long syscall(long number, ...)
{
	long (*real)(long, ...);
	long arg[6];
	va_list args;

	*(void **)&real = dlsym(RTLD_NEXT, "syscall");
	va_start(args, number);
	for (size_t i = 0; i < ARRAY_SIZE(arg); i++)
		arg[i] = va_arg(args, long);
	va_end(args);

	long result = real(number, arg[0], arg[1], arg[2], arg[3], arg[4], arg[5]);

	const struct perf_event_attr *attr = (const void *)arg[0];

	// IBS is followed by the plain counter that gives its value.
	if (number == SYS_perf_event_open && result >= 0 &&
	    (attr->precise_ip || !last_opened.precise_ip))
		memcpy(&last_opened, attr, PERF_ATTR_SIZE_VER0);
	return result;
}

static void check_row(void)
{
	const struct row *row = test_data();
	char opened[sizeof("ukppp")];

	if (row->code != PAPI_OK) {
		assert_cannot_add(row->event, row->code, row->expected);
		return;
	}
	count_touches(set_of(row->event), 1, NULL);
	snprintf(opened, sizeof(opened), "%s%s%.*s", last_opened.exclude_user ? "" : "u",
		 last_opened.exclude_kernel ? "" : "k", (int)last_opened.precise_ip, "ppp");
	assert_string_equal(opened, row->expected);
}

int main(int argc, char **argv)
{
	struct test_case cases[ARRAY_SIZE(rows)];
	size_t count = 0;

	for (const struct row *row = rows; row < rows + ARRAY_SIZE(rows); row++)
		if (!strncmp(row->machines, machine_name(), strlen(row->machines)))
			cases[count++] = (struct test_case){ .name = row->event,
							     .run = check_row,
							     .roles = row->roles,
							     .data = row };
	return test_main(argc, argv, cases, count);
}
