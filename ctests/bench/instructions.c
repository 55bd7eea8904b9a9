/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Prints what PAPI's calls cost in instructions, by the counter that they read. Each line has an
 * operation, its instructions in user mode, and those with the kernel's, between tabs.
 */
#include <limits.h>
#include <papi.h>
#include <stdio.h>
#include <stdlib.h>

#define MOST_EVENTS 4
#define TRIES 20

struct operation {
	const char *name;
	int events;
	long long (*count)(int set);
};

static void require(int code, const char *what)
{
	if (code == PAPI_OK)
		return;
	fprintf(stderr, "instructions: %s failed: %s\n", what, PAPI_strerror(code));
	exit(1);
}

/* From one read of the counter to the next lies exactly one call. */
static long long a_read(int set)
{
	long long first[MOST_EVENTS], second[MOST_EVENTS];
	const int status = PAPI_read(set, first);

	require(PAPI_read(set, second), "PAPI_read");
	require(status, "PAPI_read");
	return second[0] - first[0];
}

static long long an_empty_region(int set)
{
	long long values[MOST_EVENTS], ignored[MOST_EVENTS];
	int status;

	require(PAPI_stop(set, ignored), "PAPI_stop");
	status = PAPI_start(set);
	require(PAPI_stop(set, values), "PAPI_stop");
	require(status, "PAPI_start");
	require(PAPI_start(set), "PAPI_start");
	return values[0];
}

/* The least of several tries is free of symbol binding and of interrupts. */
static long long measure(const struct operation *operation, int domain)
{
	static const char *const names[MOST_EVENTS] = { "INST_RETIRED", "CPU_CYCLES",
							"perf::INSTRUCTIONS", "perf::CYCLES" };
	long long least = LLONG_MAX, values[MOST_EVENTS];
	int set = PAPI_NULL;

	require(PAPI_set_domain(domain), "PAPI_set_domain");
	require(PAPI_create_eventset(&set), "PAPI_create_eventset");
	for (int i = 0; i < operation->events; i++)
		require(PAPI_add_named_event(set, names[i]), names[i]);
	require(PAPI_start(set), "PAPI_start");
	for (int i = 0; i < TRIES; i++) {
		const long long count = operation->count(set);

		if (count < least)
			least = count;
	}
	require(PAPI_stop(set, values), "PAPI_stop");
	require(PAPI_cleanup_eventset(set), "PAPI_cleanup_eventset");
	require(PAPI_destroy_eventset(&set), "PAPI_destroy_eventset");
	return least;
}

int main(void)
{
	static const struct operation operations[] = {
		{ "PAPI_read, 1 event", 1, a_read },
		{ "PAPI_read, 4 events", MOST_EVENTS, a_read },
		{ "Inside an empty start-stop region", 1, an_empty_region },
	};
	const int version = PAPI_library_init(PAPI_VER_CURRENT);

	require(version == PAPI_VER_CURRENT ? PAPI_OK : version, "PAPI_library_init");
	for (size_t i = 0; i < sizeof(operations) / sizeof(*operations); i++) {
		const long long user = measure(&operations[i], PAPI_DOM_USER);
		const long long all = measure(&operations[i], PAPI_DOM_USER | PAPI_DOM_KERNEL);

		printf("%s\t%lld\t%lld\n", operations[i].name, user, all);
	}
	return 0;
}
