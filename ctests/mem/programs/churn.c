// SPDX-License-Identifier: BSD-3-Clause
// churn THREADS BYTES COUNT: each thread allocates and frees COUNT blocks; then one block is used.
#include <pthread.h>
#include <stdlib.h>

enum {
	MOST_THREADS = 16,
	LIVE_BLOCKS = 64,
	LAST_BLOCK = 4 << 20,
};

static size_t bytes, count;

static void *churn(void *unused)
{
	char *volatile blocks[LIVE_BLOCKS] = { 0 };

	for (size_t i = 0; i < count + LIVE_BLOCKS; i++) {
		free(blocks[i % LIVE_BLOCKS]);
		blocks[i % LIVE_BLOCKS] = i < count ? malloc(bytes) : NULL;
	}
	return unused; // NOLINT(clang-analyzer-unix.Malloc): the last round frees them all
}

int main(int argc, char **argv)
{
	const size_t threads = argc == 4 ? strtoul(argv[1], NULL, 10) : 0;
	pthread_t ids[MOST_THREADS];

	if (!threads || threads > MOST_THREADS)
		return 2;
	bytes = strtoul(argv[2], NULL, 10);
	count = strtoul(argv[3], NULL, 10);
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
