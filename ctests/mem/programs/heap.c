// SPDX-License-Identifier: BSD-3-Clause
// heap CASE: allocates in one of the ways that are hard to follow. Each case is a function here.
#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "mem/heap/evfit_pool.h"

#define NOINLINE __attribute__((noinline))
#define WRAP(outer, inner)                                       \
	static NOINLINE char *outer(size_t size)                 \
	{                                                        \
		char *volatile wrapped = inner(size);            \
                                                                 \
		sink = #outer; /* or the compiler merges them */ \
		return wrapped;                                  \
	}

enum {
	MIB = 1 << 20,
	ROWS = 50000,
};

static void *volatile sink;

static char *touch(char *block, size_t size)
{
	if (!block)
		abort();
	for (size_t at = 0; at < size; at += 512)
		((volatile char *)block)[at] = 1;
	return sink = block;
}

static double cpu_seconds(void)
{
	return (double)clock() / CLOCKS_PER_SEC;
}

WRAP(space, malloc)
WRAP(record, space)
WRAP(view, record)
WRAP(window, view)
WRAP(make_idle, window)
WRAP(make_busy, window)

static void wrappers(void)
{
	touch(make_idle(3 * MIB), 3 * MIB);
	touch(make_busy(MIB), MIB);
}

struct node {
	struct node *left, *right;
	char payload[200];
};

static NOINLINE struct node *plant(int depth)
{
	struct node *node = malloc(sizeof(*node)); // site: tree

	touch(node->payload + 100, 1);
	node->left = depth ? plant(depth - 1) : NULL;
	node->right = depth ? plant(depth - 1) : NULL;
	return node;
}

// Rows and a tree that stay, between blocks that go at once.
static void small(void)
{
	static char *rows[ROWS];

	for (int i = 0; i < ROWS; i++) {
		rows[i] = malloc(600); // site: rows
		touch(rows[i], 600);
		for (int k = 0; k < 10; k++)
			free(touch(malloc(40), 1));
	}
	sink = plant(13);
}

static NOINLINE void fill(volatile uint64_t *words, size_t size)
{
	for (size_t i = 0; i < size / sizeof(*words); i += 2)
		words[i] = i; // site: fill
}

static NOINLINE void fill_other(volatile uint64_t *words, size_t size)
{
	for (size_t i = 0; i < size / sizeof(*words); i += 2)
		words[i] = ~i; // site: fill_other
}

// Far more often than can be reported.
static void scratch(void)
{
	while (cpu_seconds() < 0.5) {
		for (int i = 0; i < 1000; i++) {
			uint64_t *buffer = malloc(200000); // site: scratch

			fill(buffer, 16384);
			free(buffer);
		}
	}
}

// Two stacks that differ only far out take turns with one address. The first turns are always
// followed, and last long enough to be sampled on any machine.
static void alternate(void)
{
	for (volatile int fills = 200; cpu_seconds() < 0.6; fills = 1) {
		for (int i = 0; i < 1000; i++) {
			void *block = make_idle(20000);

			for (int k = 0; k < fills; k++)
				fill(block, 16384);
			free(block);
			block = make_busy(20000);
			for (int k = 0; k < fills; k++)
				fill_other(block, 16384);
			free(block);
		}
	}
}

// Memory that is used again has to be cleared, and calloc() does that before it returns.
static void cleared(void)
{
	mallopt(M_MMAP_THRESHOLD, 8 * MIB);
	mallopt(M_TRIM_THRESHOLD, 64 * MIB);
	while (cpu_seconds() < 0.3)
		free(touch(calloc(2, MIB), 1)); // site: cleared
}

static NOINLINE char *arena_alloc(size_t size)
{
	static char *next, *end;

	if ((size_t)(end - next) < size) {
		next = malloc(MIB); // site: arena
		end = next + MIB;
	}
	next += size;
	return next - size;
}

static void pool(void)
{
	touch(arena_alloc(16), 16);
	touch(arena_alloc(MIB / 2), MIB / 2);
	touch(arena_alloc(MIB), MIB);
}

static void named(void)
{
	char *arena = aligned_alloc(MIB, 4 * MIB); // site: named_arena

	for (int i = 0; i < 4; i++)
		evfit_pool_take(arena + i * MIB / 4, MIB / 4, "particles");
	evfit_pool_take(arena + MIB, MIB / 2, NULL); // site: unnamed
	evfit_pool_take(arena + 2 * MIB, MIB, "returned");
	evfit_pool_return(arena + 2 * MIB, 2 * MIB);
	touch(arena, 4 * MIB);
	free(arena);
}

static __thread _Alignas(64) volatile uint64_t tally[1 << 16];

// On x86-64 this counts from a register that samples lack.
static void *count(void *unused)
{
	uint64_t state = 1;

	for (const double end = cpu_seconds() + 0.1; cpu_seconds() < end;) {
		for (int i = 0; i < 100000; i++) {
			state = 5 * state + 1;
			tally[state >> 48]++;
		}
	}
	return unused;
}

static void own_data(void)
{
	pthread_t thread;

	count(NULL);
	if (pthread_create(&thread, NULL, count, NULL) || pthread_join(thread, NULL))
		abort();
}

static void forked_data(void)
{
	if (fork() == 0)
		count(NULL);
	wait(NULL);
}

static void limited(void)
{
	if (setrlimit(RLIMIT_AS, &(struct rlimit){ 100 * MIB, 100 * MIB }))
		abort();
	touch(malloc(2000), 1);
	touch(malloc(48 * MIB), MIB);
	touch(malloc(30 * MIB), MIB);
}

// More processes than the channel has chunks, which all allocate and then wait.
static void crowd(void)
{
	int ends[2];

	if (pipe(ends))
		abort();
	for (int i = 0; i < 600; i++) {
		if (fork() == 0) {
			close(ends[1]);
			_exit(read(ends[0], touch(malloc(100), 1), 1) != 0);
		}
	}
	wrappers();
	close(ends[1]);
	while (wait(NULL) > 0)
		continue;
}

int main(int argc, char **argv)
{
#define CASE(name)          \
	{                   \
#name, name \
	}
	static const struct {
		const char *name;
		void (*run)(void);
	} cases[] = { CASE(wrappers), CASE(small), CASE(scratch),    CASE(alternate),
		      CASE(cleared),  CASE(pool),  CASE(named),	     CASE(own_data),
		      CASE(limited),  CASE(crowd), CASE(forked_data) };

	prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
	for (size_t i = 0; argc == 2 && i < sizeof(cases) / sizeof(*cases); i++) {
		if (strcmp(argv[1], cases[i].name) == 0) {
			cases[i].run();
			return 0;
		}
	}
	return 2;
}
