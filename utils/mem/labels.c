/* SPDX-License-Identifier: BSD-3-Clause */
/* How places, sizes, times and ranks are written for people. */
#include "labels.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "message.h"
#include "terminal.h"

struct label format_label(const char *format, ...)
{
	struct label result;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(result.text, sizeof(result.text), format, arguments);
	va_end(arguments);
	return result;
}

static char *function_and_line(const struct place_record *place)
{
	const char *module = basename(place->module);

	if (*place->file && place->line)
		return format_text("%s (%s:%" PRIu64 ")",
				   *place->function ? place->function : module,
				   basename(place->file), place->line);
	if (*place->function)
		return format_text("%s (%s)", place->function, module);
	if (*module && place->address)
		return format_text("%s+%#" PRIx64, module, place->address);
	if (*module)
		return format_text("%s", module);
	return format_text("code outside any file");
}

char *place_label(const struct place_record *place)
{
	char *text = function_and_line(place);

	if (!place->callee || !*place->callee)
		return text;
	char *longer = format_text("%s, in %s", text, place->callee);

	free(text);
	return longer;
}

static bool skip(const char **text, const char *prefix)
{
	const bool found = strncmp(*text, prefix, strlen(prefix)) == 0;

	if (found)
		*text += strlen(prefix);
	return found;
}

/* Of an operator's name, whose brackets need not pair; 0 if none begins here. */
static size_t operator_length(const char *name, const char *at)
{
	const char *end = at;

	if ((at > name && (isalnum((unsigned char)at[-1]) || at[-1] == '_')) ||
	    !skip(&end, "operator"))
		return 0;
	if (*end == ' ')
		end += 1 + strcspn(end + 1, "(<");
	else if (!skip(&end, "()") && !skip(&end, "[]"))
		end += strspn(end, "<>=!+-*/%&|^~,");
	return (size_t)(end - at);
}

/* Inside parentheses, < and > may be comparisons. */
static const char *after_brackets(const char *name, const char *at)
{
	int round = 0, angle = 0;

	do {
		const size_t operator_name = operator_length(name, at);

		round += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
		if (!round)
			angle += (*at == '<') - (*at == '>');
		at += operator_name ? operator_name : 1;
	} while (*at && (round > 0 || angle > 0));
	return at;
}

char *short_name(const char *name)
{
	char *text = must(calloc(1, strlen(name) + 1)), *end = text, *word = text;

	for (const char *at = name; *at;) {
		const size_t operator_name = operator_length(name, at);

		if (skip(&at, "(anonymous namespace)::"))
			continue;
		if (skip(&at, ".cpython-")) {
			at += strcspn(at, "+)");
		} else if (operator_name) {
			end = mempcpy(end, at, operator_name);
			at += operator_name;
			at += strncmp(at, " <", 2) == 0;
		} else if (*at == '(' && at > name && at[-1] == ' ') {
			/* What is left is a file and line. */
			end = stpcpy(end, at);
			break;
		} else if (*at == '<' || *at == '(' || strncmp(at, "[abi:", 5) == 0) {
			/* Only a template's name begins with the type of its result. */
			if (*at == '(' && word > text && at[-1] == '>') {
				end = (char *)memmove(text, word, (size_t)(end - word)) +
				      (end - word);
				word = text;
			}
			at = after_brackets(name, at);
			if (at[-1] == ')')
				skip(&at, " const");
		} else if ((*end++ = *at++) == ' ') {
			word = end;
		}
	}
	*end = '\0';
	return text;
}

const char *kind_label(enum object_kind kind)
{
	static const char *const labels[OBJECT_KINDS] = {
		"unknown", "global", "heap", "stack", "file", "anonymous",
	};

	return labels[kind];
}

struct label count_label(uint64_t count)
{
	return format_label("%s",
			    group_digits(count > INT64_MAX ? INT64_MAX : (int64_t)count).text);
}

struct label size_label(uint64_t bytes)
{
	static const char *const units[] = { "B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB" };
	double value = (double)bytes;
	size_t unit = 0;

	for (; value >= 1024; unit++)
		value /= 1024;
	return format_label("%.*g %s", value >= 999.5 ? 4 : 3, value, units[unit]);
}

struct label duration_label(uint64_t nanoseconds)
{
	const double seconds = (double)nanoseconds / 1e9;

	if (nanoseconds && seconds < 0.9995)
		return format_label("%.3g ms", 1000 * seconds);
	return seconds < 100 ? format_label("%.3g s", seconds) : format_label("%.0f s", seconds);
}

struct label date_label(uint64_t nanoseconds)
{
	const time_t seconds = (time_t)(nanoseconds / 1000000000);
	struct label result = { "" };
	struct tm parts;

	if (localtime_r(&seconds, &parts))
		strftime(result.text, sizeof(result.text), "%F %T", &parts);
	return result;
}

struct label rank_label(const struct run_record *run)
{
	return run->rank == MISSING ? format_label("pid %" PRIu64, run->pid)
				    : format_label("rank %" PRIu64, run->rank);
}
