/* SPDX-License-Identifier: BSD-3-Clause */
/* The terms between the slashes of an event's name. A colon may stand for the comma. */
#include "event/terms.h"

#include <string.h>

#include "base/text.h"

#define BLANKS " \t"

const char *terms_start(const char *name)
{
	static const char marks[] = "/,{}\n";
	const char *mark = name + strcspn(name, marks);

	/* A breakpoint has a slash before its length too. */
	if (text_after(name, "mem:") && mark[0] == '/' && mark[1] >= '0' && mark[1] <= '9')
		mark += 1 + strcspn(mark + 1, marks);
	return mark;
}

const struct term *terms_find(const struct terms *terms, const char *name)
{
	for (size_t i = 0; i < terms->count; i++)
		if (text_equal(terms->list[i].name, name))
			return &terms->list[i];
	return NULL;
}

/*
 * In perf a colon is a part of a label, as in name=uops:inv. It ends one only in a list that perf
 * cannot read: one that has no comma, and colons between its terms.
 */
static const char *label_end_marks(const char *text)
{
	const size_t length = strcspn(text, ":");

	if (strchr(text, ','))
		return ",";
	if (!text_after(text, "name") || strchr(text + length, '='))
		return ":";
	return "";
}

/* Returns the mark that follows the value, or NULL if a quote is not closed there. */
static char *take_value(char *text, const char *end_marks, struct term *term)
{
	char *end;

	text += strspn(text, BLANKS);
	if (*text != '\'' && *text != '"') {
		term->value = text;
		return text + strcspn(text, end_marks);
	}
	end = strchr(text + 1, *text);
	if (!end)
		return NULL;
	term->value = text + 1;
	*end++ = '\0';
	end += strspn(end, BLANKS);
	return strchr(",:", *end) ? end : NULL;
}

const char *terms_split(char *text, struct terms *terms)
{
	char *rest = text_trim(text);
	const char *label_end = label_end_marks(rest);

	terms->count = 0;
	for (char mark = *rest; mark != '\0';) {
		char *end = rest + strcspn(rest, "=,:");
		struct term term = { NULL, NULL };

		mark = *end;
		*end = '\0';
		term.name = text_trim(rest);
		if (mark == '=') {
			end = take_value(end + 1,
					 text_equal(term.name, "name") ? label_end : ",:", &term);
			if (!end)
				return "a quote is not closed, or text follows it";
			mark = *end;
			*end = '\0';
			term.value = text_trim((char *)term.value);
		}
		if (*term.name == '\0' || (term.value && *term.value == '\0'))
			return "a term or its value is empty";
		if (terms_find(terms, term.name))
			return "a term stands twice";
		if (terms->count == TERMS_MAX)
			return "there are too many terms";
		terms->list[terms->count++] = term;
		rest = end + 1;
	}
	return NULL;
}
