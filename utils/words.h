/* SPDX-License-Identifier: BSD-3-Clause */
/* A growing list of strings. */
#ifndef UTILS_WORDS_H
#define UTILS_WORDS_H

#include <stddef.h>

/* All zeroes is the empty list. */
struct words {
	char **word;
	size_t count;
};

/* Takes over `word`, which is allocated. */
void words_add(struct words *words, char *word);
/* Adds a copy unless it is there already, and returns its index. */
size_t words_intern(struct words *words, const char *word);
/* Allocates the result. */
char *words_join(const struct words *words, const char *separator);
/* Leaves the list empty. */
void words_free(struct words *words);

#endif
