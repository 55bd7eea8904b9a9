// SPDX-License-Identifier: BSD-3-Clause
// Arrays of structures, which come by their types in different ways. Each has one hot field.
#include <stdlib.h>
#include <time.h>

enum {
	COUNT = 1 << 16,
	TENTH_OF_A_SECOND = CLOCKS_PER_SEC / 10,
};

struct point {
	double x, y;
};

typedef struct body {
	long id;
	struct point position;
	char name[96];
	long mass;
} body;

struct world {
	int size;
	body *bodies;
};

struct message {
	long kind, length;
	long data[];
};

body global_bodies[COUNT];
volatile long sink;

#define SUM(value)                                                              \
	for (const clock_t end = clock() + TENTH_OF_A_SECOND; clock() < end;) { \
		long sum = 0;                                                   \
		for (long i = 0; i < COUNT; i++)                                \
			sum += (long)(value);                                   \
		sink = sum;                                                     \
	}

__attribute__((noinline)) static void *checked_alloc(size_t size)
{
	char *volatile block = malloc(size);

	if (!block)
		abort();
	for (size_t i = 0; i < size; i += sizeof(long))
		*(volatile long *)(block + i) = 0;
	return block;
}

// Only the register tells what the bytes are.
__attribute__((noinline)) static long weigh(const volatile body *one)
{
	return one->mass;
}

int main(void)
{
	struct world world = { COUNT, NULL };
	body *wrapped = checked_alloc(COUNT * sizeof(body));
	char *bytes = checked_alloc(COUNT * sizeof(body));
	long *plain = checked_alloc(COUNT * sizeof(body));
	struct message *message = checked_alloc(sizeof(*message) + COUNT * sizeof(body));

	world.bodies = checked_alloc(COUNT * sizeof(body));
	for (long i = 0; i < COUNT; i++)
		global_bodies[i].id = i;
	SUM(global_bodies[i].id)
	SUM(wrapped[i].position.y)
	SUM(world.bodies[i].name[40])
	SUM(weigh((body *)bytes + i))
	SUM(plain[16 * i])
	SUM(message->data[16 * i])
	return 0;
}
