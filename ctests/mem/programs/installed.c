// SPDX-License-Identifier: BSD-3-Clause
// Is run without its source. The compiler sets up each call before it keeps the last one's result.
#include <stdlib.h>

enum {
	SIZE = 1 << 20
};

struct box {
	char *content;
};

static volatile char sink;

__attribute__((noinline)) static void fill(char *block)
{
	if (!block)
		abort();
	for (int i = 0; i < SIZE; i += 512)
		((volatile char *)block)[i] = sink;
}

__attribute__((noinline)) static struct box *pack(char *content)
{
	struct box *box = malloc(sizeof(*box));

	fill(content);
	if (!box)
		abort();
	box->content = content;
	return box;
}

int main(void)
{
	char *first = calloc(SIZE / 128, 128);	 // site: first
	char *second = calloc(SIZE / 8, 8);	 // site: second
	struct box *box = pack(calloc(SIZE, 1)); // site: argument
	void *aligned;
	const int error = posix_memalign(&aligned, 4096, SIZE); // site: status

	if (error)
		exit(error);
	fill(aligned);
	free(aligned);
	fill(first);
	fill(second);
	free(first);
	free(second);
	free(box->content);
	free(box);
	return 0;
}
