/* SPDX-License-Identifier: BSD-3-Clause */
/* Counts the STREAM triad, a[i] = b[i] + s * c[i], with the events that this machine has. */
#include "example.h"

enum {
	ELEMENTS = 1 << 22,
	PASSES = 20
};

static const char *const wanted[] = {
	"PAPI_TOT_CYC", "PAPI_TOT_INS", "PAPI_L1_DCM", "PAPI_BR_INS", "task-clock", "page-faults",
};
enum {
	WANTED = sizeof(wanted) / sizeof(wanted[0])
};

/* Adds what can be counted together here. evfit says on standard error why the rest cannot. */
static int add_events(int set, const char *added[])
{
	int count = 0;

	for (int i = 0; i < WANTED; i++) {
		if (PAPI_add_named_event(set, wanted[i]) == PAPI_OK)
			added[count++] = wanted[i];
	}
	return count;
}

static void triad(double *restrict a, const double *b, const double *c, double scalar)
{
	for (int i = 0; i < ELEMENTS; i++)
		a[i] = b[i] + scalar * c[i];
}

int main(void)
{
	const size_t size = ELEMENTS * sizeof(double);
	double *a = fresh_memory(size), *b = fresh_memory(size), *c = fresh_memory(size);
	const char *names[WANTED];
	long long values[WANTED];
	int set = PAPI_NULL;

	for (int i = 0; i < ELEMENTS; i++) {
		b[i] = 1;
		c[i] = 2;
	}

	check(PAPI_library_init(PAPI_VER_CURRENT));
	check(PAPI_create_eventset(&set));
	const int count = add_events(set, names);
	if (count == 0)
		return EXIT_FAILURE;

	const long long start = PAPI_get_real_nsec();
	check(PAPI_start(set));
	for (int pass = 1; pass <= PASSES; pass++)
		triad(a, b, c, pass);
	check(PAPI_stop(set, values));
	const double nanoseconds = (double)(PAPI_get_real_nsec() - start);

	printf("STREAM triad: %d passes over %d elements, %.1f GB/s\n", PASSES, ELEMENTS,
	       3.0 * (double)size * PASSES / nanoseconds);
	for (int i = 0; i < count; i++)
		printf("  %-14s %12lld  %9.4f an element\n", names[i], values[i],
		       (double)values[i] / ELEMENTS / PASSES);
	printf("a[] has %zu pages, and each should fault once.\n",
	       size / (size_t)sysconf(_SC_PAGESIZE));

	PAPI_shutdown();
	return a[ELEMENTS - 1] == 1 + PASSES * 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
