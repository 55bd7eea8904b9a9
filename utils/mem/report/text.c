/* SPDX-License-Identifier: BSD-3-Clause */
/* Lines of a text report: at most 120 columns, and harmless whatever the names in a file hold. */
#include "text.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "message.h"
#include "terminal.h"

enum {
	WIDEST = 120,
	LEAST_ROOM = 24,
};

size_t printable_length(const char *text)
{
	const unsigned char *bytes = (const unsigned char *)text;

	if (bytes[0] < ' ' || bytes[0] == 0x7f || (bytes[0] == 0xc2 && bytes[1] < 0xa0))
		return 0;
	return utf8_length(bytes);
}

char *harmless(const char *text)
{
	char *copy = format_text("%s", text);

	for (char *at = copy; *at;) {
		const size_t length = printable_length(at);

		if (!length)
			*at++ = '?';
		at += length;
	}
	return copy;
}

/* In bytes, since no character takes more columns than bytes. */
static size_t room_after(FILE *out, int column)
{
	int width = terminal_width(out);

	if (width <= 0 || width > WIDEST)
		width = WIDEST;
	return (size_t)(width - column > LEAST_ROOM ? width - column : LEAST_ROOM);
}

static bool continues_character(char byte)
{
	return ((unsigned char)byte & 0xc0) == 0x80;
}

static size_t whole_characters(const char *text, size_t length)
{
	while (continues_character(text[length]))
		length--;
	return length;
}

void finish_line(FILE *out, int column, const char *text)
{
	const size_t room = room_after(out, column);
	char *copy = harmless(text);
	const char *rest = copy;

	while (strlen(rest) > room) {
		const char *gap = memrchr(rest, ' ', room + 1);
		const size_t length = gap ? (size_t)(gap - rest) : whole_characters(rest, room);

		fprintf(out, "%.*s\n%*s", (int)length, rest, column, "");
		rest += length + (gap != NULL);
	}
	fprintf(out, "%s\n", rest);
	free(copy);
}

static void print_within(FILE *out, size_t room, const char *text)
{
	char *copy = harmless(text);
	const char *tail = copy;

	if (strlen(copy) > room) {
		const size_t half = (room - strlen("...")) / 2;

		fprintf(out, "%.*s...", (int)whole_characters(copy, half), copy);
		tail += strlen(copy) - half;
		while (continues_character(*tail))
			tail++;
	}
	fputs(tail, out);
	free(copy);
}

void finish_row(FILE *out, int column, const char *text)
{
	print_within(out, room_after(out, column), text);
	fputs("\n", out);
}

/* "v: grow (a.c:5) from main (a.c:9)" becomes "v: a.c:5 from a.c:9". */
static void drop_functions(char *name)
{
	for (char *at = name; (at = strstr(at, " ("));) {
		const size_t length = strcspn(at + 2, " )");
		char *end = at + 2 + length, *function = memrchr(name, ' ', (size_t)(at - name));

		if (!function || *end != ')' || !memchr(at, ':', length + 2)) {
			at++;
			continue;
		}
		memmove(function + 1, at + 2, length);
		at = function + 1 + length;
		memmove(at, end + 1, strlen(end + 1) + 1);
	}
}

/* The blank before the last caller that begins within the room, or else the first; or NULL. */
static char *break_between_callers(char *name, size_t room)
{
	char *gap = strstr(name, " from ");

	for (char *next = gap; next && (size_t)(next - name) <= room;
	     next = strstr(next + 1, " from "))
		gap = next;
	return gap;
}

void finish_name(FILE *out, int column, const char *name)
{
	const size_t room = room_after(out, column);
	char *copy = format_text("%s", name), *rest = copy, *gap;

	if (strlen(copy) > room)
		drop_functions(copy);
	/* Each caller is there to tell two names apart, so none may be cut out. */
	while (strlen(rest) > room && (gap = break_between_callers(rest, room))) {
		*gap = '\0';
		finish_row(out, column, rest);
		fprintf(out, "%*s", column, "");
		rest = gap + 1;
	}
	finish_row(out, column, rest);
	free(copy);
}

void print_heading(FILE *out, const char *text)
{
	fputs(style_on(out, STYLE_HEADING), out);
	print_within(out, room_after(out, 0), text);
	fprintf(out, "%s\n", style_off(out));
}
