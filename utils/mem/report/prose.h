/* SPDX-License-Identifier: BSD-3-Clause */
/* Text that grows by fprintf(). */
#ifndef MEM_PROSE_H
#define MEM_PROSE_H

#include <stdio.h>

struct prose {
	FILE *out;
	char *text;
	size_t size;
};

FILE *prose_begin(struct prose *prose);
/* The caller frees the text. */
char *prose_end(struct prose *prose);

#endif
