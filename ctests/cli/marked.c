// SPDX-License-Identifier: BSD-3-Clause
// marked papi|evfit SCENE [NUMBER]: a program with regions, whose page faults are known.
#include <evfit.h>
#include <fcntl.h>
#include <papi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../sim/change.h"
#include "../support/old_libc.h"
#include "pages.h"

#pragma weak sim_change

enum {
	THREADS = 4
};

static int (*begin)(const char *name);
static int (*end)(const char *name);
static long number = 1;

static void require(bool condition, const char *what)
{
	if (condition)
		return;
	fprintf(stderr, "marked: %s\n", what);
	exit(EXIT_FAILURE);
}

static void touch_in(const char *name, long pages)
{
	require(begin(name) == 0, "a region did not begin");
	if (pages)
		fault_in((size_t)pages);
	require(end(name) == 0, "a region did not end");
}

// Under MPI, each rank touches 1000 pages more than the one before it.
static void nested(void)
{
	const char *rank = getenv("OMPI_COMM_WORLD_RANK");

	if (rank)
		number += strtol(rank, NULL, 10);
	touch_in("setup", 1000 * number);
	fault_in(5000);
	begin("solve");
	fault_in(500);
	for (int i = 0; i < 10; i++)
		touch_in("sweep", 200);
	end("solve");
}

// Thread n touches 1000 n pages.
static void touch_unevenly(const char *name)
{
#ifdef _OPENMP
#pragma omp parallel for num_threads(THREADS) schedule(static, 1)
#else
	exit(77);
#endif
	for (int i = 1; i <= THREADS; i++) {
		if (name)
			touch_in(name, 1000L * i);
		else
			fault_in(1000 * (size_t)i);
	}
}

// The threads start within the first region.
static void openmp(void)
{
	begin("first");
	touch_unevenly(NULL);
	end("first");
	begin("around");
	touch_unevenly(NULL);
	end("around");
	begin("outer");
	touch_unevenly("inside");
	end("outer");
}

// One parallel kernel, called from two places.
static void two_callers(void)
{
	begin("once");
	touch_unevenly("kernel");
	end("once");
	begin("twice");
	touch_unevenly("kernel");
	touch_unevenly("kernel");
	end("twice");
}

static void *touch_thousand(void *name)
{
	if (name)
		touch_in(name, 1000);
	else
		fault_in(1000);
	return NULL;
}

static void run_in_turn(char *name)
{
	pthread_t thread;

	for (int i = 0; i < THREADS; i++) {
		require(pthread_create(&thread, NULL, touch_thousand, name) == 0, "no thread");
		pthread_join(thread, NULL);
	}
}

static void short_threads(void)
{
	begin("spawn");
	run_in_turn(NULL);
	end("spawn");
	run_in_turn("task");
}

static void forking(void)
{
	int status = 1;

	touch_in("before", 1000);
	begin("across");
	if (fork() == 0) {
		require(end("across") == 0, "the child could not end its parent's region");
		touch_in("child", 2000);
		exit(EXIT_SUCCESS);
	}
	wait(&status);
	end("across");
	require(status == 0, "the child failed");
}

static void mismatched(void)
{
	begin("outer");
	begin("forgotten");
	fault_in(1000);
	require(end("nonesuch") < 0, "a region that was never begun ended");
	require(end("outer") == 0, "the outer region did not end");
	touch_in("after", 1000);
	begin("endless");
}

static void deep(void)
{
	for (int i = 0; i < 1000; i++)
		begin("deep");
	for (int i = 0; i < 1000; i++)
		end("deep");
	touch_in("after", 1000);
}

static void odd_names(void)
{
	touch_in("a \"b\"\\\n<i>,\xff", 1000);
	touch_in("=1+1", 1000);
}

// Prints by how many bytes the heap grew.
static void many_calls(void)
{
	size_t before;

	touch_in("tiny", 0);
	before = mallinfo2().uordblks;
	for (long i = 1; i < number; i++)
		touch_in("tiny", 0);
	printf("%zu\n", mallinfo2().uordblks - before);
}

// On the simulator, another user takes the PMU.
static void crowded(void)
{
	touch_in("free", 1000);
	evfit_region_pause();
	sim_change("running", 0);
	begin("busy");
	fault_in(1000);
	require(end("busy") == EVFIT_ENOTCOUNTED, "the end did not say that a count is missing");
}

static void *touch_briefly(void *unused)
{
	touch_in("start", 0);
	sim_change("running", 0);
	begin("shared");
	fault_in(10);
	end("shared");
	return unused;
}

// On the simulator, a helper thread is so short in the region that its events get no turn.
static void missed_turn(void)
{
	pthread_t thread;

	touch_in("shared", 20000);
	require(pthread_create(&thread, NULL, touch_briefly, NULL) == 0, "no thread");
	pthread_join(thread, NULL);
}

static double system_seconds(void)
{
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	return (double)usage.ru_stime.tv_sec + (double)usage.ru_stime.tv_usec / 1e6;
}

// Many short calls between stretches in the kernel, within one long call.
static void modes(void)
{
	static char buffer[1 << 20];
	const int zeroes = open("/dev/zero", O_RDONLY);

	begin("long");
	touch_in("short", 0);
	for (const double start = system_seconds(); system_seconds() < start + 0.1;) {
		touch_in("short", 0);
		require(read(zeroes, buffer, sizeof(buffer)) > 0, "no zeroes");
	}
	touch_in("short", 0);
	end("long");
}

// PAPI's own calls between the regions.
static void mixed_apis(void)
{
	long long value = 0;
	int set = PAPI_NULL;

	begin("read");
	fault_in(1000);
	require(PAPI_hl_read("read") == PAPI_OK, "no read");
	fault_in(1000);
	require(PAPI_hl_read("read") == PAPI_OK, "no read");
	fault_in(1000);
	end("read");
	require(PAPI_hl_stop() == PAPI_OK && PAPI_hl_stop() == PAPI_ENOEVNT, "no stop");
	require(PAPI_create_eventset(&set) == PAPI_OK &&
			PAPI_add_named_event(set, "page-faults") == PAPI_OK &&
			PAPI_start(set) == PAPI_OK,
		"no set");
	fault_in(4000);
	require(PAPI_stop(set, &value) == PAPI_OK, "the set did not stop");
	touch_in("again", 1000);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*play)(void);
	} scenes[] = {
		{ "nested", nested },	      { "openmp", openmp },
		{ "threads", short_threads }, { "fork", forking },
		{ "mismatched", mismatched }, { "deep", deep },
		{ "names", odd_names },	      { "calls", many_calls },
		{ "mixed", mixed_apis },      { "crowded", crowded },
		{ "missed", missed_turn },    { "modes", modes },
		{ "callers", two_callers },
	};

	require(argc >= 3, "usage: marked papi|evfit SCENE [NUMBER]");
	begin = strcmp(argv[1], "papi") == 0 ? PAPI_hl_region_begin : evfit_region_begin;
	end = strcmp(argv[1], "papi") == 0 ? PAPI_hl_region_end : evfit_region_end;
	if (argc > 3)
		number = strtol(argv[3], NULL, 10);
	for (size_t i = 0; i < sizeof(scenes) / sizeof(scenes[0]); i++)
		if (strcmp(argv[2], scenes[i].name) == 0)
			scenes[i].play();
	return 0;
}
