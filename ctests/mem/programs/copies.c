// SPDX-License-Identifier: BSD-3-Clause
// Leaves all its work to memset() and memcpy().
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define BYTES (32 << 20)

char *volatile from, *volatile to;

int main(void)
{
	from = malloc(BYTES);
	to = malloc(BYTES);
	if (!from || !to)
		return 1;
	memset(from, 1, BYTES); // site: fill
	for (int i = 0; i < 20 || clock() < CLOCKS_PER_SEC / 5; i++)
		memcpy(to, from, BYTES); // site: copy
	return 0;
}
