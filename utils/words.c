/* SPDX-License-Identifier: BSD-3-Clause */
/* A growing list of strings. */
#include "words.h"

#include <stdlib.h>
#include <string.h>

#include "message.h"

void words_add(struct words *words, char *word)
{
	words->word = must(reallocarray(words->word, words->count + 1, sizeof(*words->word)));
	words->word[words->count++] = word;
}

size_t words_intern(struct words *words, const char *word)
{
	for (size_t i = 0; i < words->count; i++) {
		if (strcmp(words->word[i], word) == 0)
			return i;
	}
	words_add(words, must(strdup(word)));
	return words->count - 1;
}

char *words_join(const struct words *words, const char *separator)
{
	size_t size = 1;

	for (size_t i = 0; i < words->count; i++)
		size += strlen(words->word[i]) + strlen(separator);

	char *text = must(calloc(size, 1));
	char *end = text;

	for (size_t i = 0; i < words->count; i++)
		end = stpcpy(stpcpy(end, i ? separator : ""), words->word[i]);
	return text;
}

void words_free(struct words *words)
{
	for (size_t i = 0; i < words->count; i++)
		free(words->word[i]);
	free(words->word);
	*words = (struct words){ 0 };
}
