// SPDX-License-Identifier: BSD-3-Clause
// churn THREADS BYTES COUNT [LIVE [FORKS]]: each thread allocates COUNT blocks, and frees each when
// LIVE newer ones exist. It forks before it frees the last ones. At the end one block is used.
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	MOST_THREADS = 16,
	LAST_BLOCK = 4 << 20,
};

static size_t bytes, count, live = 64, forks;

static void *churn(void *unused)
{
	char *volatile *blocks = calloc(live, sizeof(*blocks));

	for (size_t i = 0, at = 0; blocks && i < count; i++) {
		free(blocks[at]);
		blocks[at] = malloc(bytes);
		at = at + 1 < live ? at + 1 : 0;
	}
	for (size_t i = 0; i < forks; i++) {
		if (fork() == 0)
			_exit(0);
		wait(NULL);
	}
	for (size_t at = 0; blocks && at < live; at++)
		free(blocks[at]);
	free((void *)blocks);
	return unused;
}

int main(int argc, char **argv)
{
	const size_t threads = argc >= 4 ? strtoul(argv[1], NULL, 10) : 0;
	pthread_t ids[MOST_THREADS];

	if (!threads || threads > MOST_THREADS)
		return 2;
	bytes = strtoul(argv[2], NULL, 10);
	count = strtoul(argv[3], NULL, 10);
	if (argc > 4)
		live = strtoul(argv[4], NULL, 10);
	if (argc > 5)
		forks = strtoul(argv[5], NULL, 10);
	for (size_t i = 0; i < threads; i++)
		pthread_create(&ids[i], NULL, churn, NULL);
	for (size_t i = 0; i < threads; i++)
		pthread_join(ids[i], NULL);

	volatile char *last = malloc(LAST_BLOCK);

	for (size_t at = 0; last && at < LAST_BLOCK; at += 4096)
		last[at] = 1;
	free((void *)last);
	return 0;
}
