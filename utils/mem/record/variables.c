/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads from a line of C, C++ or Fortran which variable gets the memory that it allocates. */
#include "variables.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "message.h"
#include "names.h"

enum {
	/* How much text is read around a call. */
	BEFORE = 600,
	AFTER = 2000,
	LONGEST_NAME = 64,
};

static bool is_word(char letter)
{
	return isalnum((unsigned char)letter) || letter == '_';
}

static bool is_one_of(char letter, const char *letters)
{
	return letter && strchr(letters, letter);
}

static bool starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The functions that read backwards take and give the end of what is left to read. */

static const char *before_blanks(const char *start, const char *end)
{
	while (end > start && isspace((unsigned char)end[-1]))
		end--;
	return end;
}

static const char *before_word(const char *start, const char *end)
{
	while (end > start && is_word(end[-1]))
		end--;
	return end;
}

static const char *before_group(const char *start, const char *end, const char *opening,
				const char *closing)
{
	int depth = 0;

	do {
		end--;
		depth += is_one_of(*end, closing) - is_one_of(*end, opening);
	} while (depth > 0 && end > start);
	return end;
}

static const char *after_group(const char *text)
{
	int depth = 0;

	do {
		depth += is_one_of(*text, "([") - is_one_of(*text, ")]");
		text++;
	} while (depth > 0 && *text);
	return text;
}

/* Without its blanks. */
static char *copy_name(const char *start, const char *end)
{
	if (end <= start || end - start > LONGEST_NAME)
		return NULL;
	char *name = must(calloc(1, (size_t)(end - start) + 1));

	for (char *to = name; start < end; start++) {
		if (!isspace((unsigned char)*start))
			*to++ = *start;
	}
	return name;
}

/* What ends there, such as grid->rows[i] or (*matrix).values. */
static char *name_before(const char *start, const char *end)
{
	const char *at = end = before_blanks(start, end);

	while (at > start) {
		if (at[-1] == ']') {
			at = before_group(start, at, "[", "]");
			continue;
		}
		if (at[-1] == ')') {
			at = before_group(start, at, "(", ")");
			if (at[1] == '*' && (at == start || !is_word(at[-1])))
				break;
		}
		at = before_word(start, at);
		if (at > start && at[-1] == '.')
			at--;
		else if (at > start + 1 && starts_with(at - 2, "->"))
			at -= 2;
		else
			break;
	}
	if (starts_with(at, "this->"))
		at += strlen("this->");
	if (!isalpha((unsigned char)*at) && !is_one_of(*at, "_("))
		return NULL;
	return copy_name(at, end);
}

static void blank_out(char *start, const char *end)
{
	for (; start < end; start++) {
		if (*start != '\n')
			*start = ' ';
	}
}

/* Comments, literals and the preprocessor's lines may hold anything. */
static void keep_only_code(char *text)
{
	for (char *at = text, *end; *at; at = end) {
		end = at + 1;
		if (starts_with(at, "//") || *at == '#') {
			end = strchrnul(at, '\n');
		} else if (starts_with(at, "/*")) {
			end = strstr(at + 2, "*/");
			end = end ? end + 2 : strchr(at, '\0');
		} else if (*at == '"' || (*at == '\'' && (at == text || !is_word(at[-1])))) {
			while (*end && *end != *at && *end != '\n')
				end += 1 + (*end == '\\' && end[1]);
			end += *end == *at;
		} else {
			continue;
		}
		blank_out(at, end);
	}
}

static bool word_matches(const char *start, const char *end, const char *const *patterns)
{
	char *word = must(strndup(start, (size_t)(end - start)));
	const bool matches = matches_any(word, patterns);

	free(word);
	return matches;
}

static bool ends_in_word(const char *start, const char *end, const char *word)
{
	return word_matches(before_word(start, end), end, (const char *const[]){ word, NULL });
}

/* Compilers point at a call's name, or at either parenthesis. This gives the opening one. */
static const char *arguments_of(const char *start, const char *call)
{
	if (*call == ')')
		return before_group(start, call + 1, "(", ")");
	if (*call == '}')
		return before_group(start, call + 1, "{", "}");
	while (is_word(*call) || *call == ' ')
		call++;
	return is_one_of(*call, "({") ? call : NULL;
}

/* As in posix_memalign((void **)&cells, ...). */
static char *address_argument(const char *arguments)
{
	const char *at = arguments + 1, *ampersand = NULL;

	for (; *at && !is_one_of(*at, ",;"); at++) {
		if (*at == '&')
			ampersand = at;
	}
	if (!ampersand || *at != ',' || !is_one_of(before_blanks(arguments, ampersand)[-1], "()"))
		return NULL;
	for (at = ampersand + 1; is_word(*at) || is_one_of(*at, ".->[]");)
		at++;
	return name_before(ampersand + 1, at);
}

/* As in cells.resize(n), in a declaration, and among a constructor's initialisers. */
static char *name_in_call(const char *start, const char *arguments)
{
	static const char *const growers[] = { "resize", "reserve", "assign", "push*",	"emplace*",
					       "insert", "append",  "reset",  "rehash", NULL };
	static const char *const fillers[] = { "*memalign*", "*alloc*", NULL };
	static const char *const keywords[] = { "return", "new", "else", "do", "throw", NULL };
	const char *end = before_blanks(start, arguments), *word = before_word(start, end);
	const char *before = before_blanks(start, word);

	if (word == end || before - start < 2 || word_matches(word, end, keywords))
		return NULL;
	if (before[-1] == '.' || starts_with(before - 2, "->")) {
		if (!word_matches(word, end, growers))
			return NULL;
		return name_before(start, before - 1 - (before[-1] == '>'));
	}
	if (word_matches(word, end, fillers))
		return address_argument(arguments);

	const char *type = before_word(start, before);
	const bool follows_type =
		before[-1] == '>' || (type < before && !word_matches(type, before, keywords));
	const char *list = before;

	/* A comma inside parentheses parts arguments, not declarators or initialisers. */
	while (list > start && !is_one_of(list[-1], "([;{}?"))
		list = is_one_of(list[-1], ")]") ? before_group(start, list, "([", ")]") : list - 1;
	if (list > start && is_one_of(list[-1], "([?"))
		return NULL;
	if (follows_type || before[-1] == ',' || (before[-1] == ':' && before[-2] != ':'))
		return copy_name(word, end);
	return NULL;
}

/* The variable that the value at `call` is assigned to, if it is not an argument on its way. */
static struct variable receiver_of(const char *start, const char *call)
{
	const char *at = call + is_one_of(*call, ")]");

	if (*call == '}')
		at = before_group(start, call + 1, "{", "}");
	while (at > start && !is_one_of(at[-1], ";{},")) {
		if (is_one_of(at[-1], ")]")) {
			at = before_group(start, at, "([", ")]");
		} else if (at[-1] == '>' && at > start + 1 && at[-2] != '-') {
			at = before_group(start, at, "<;", ">");
		} else if (is_word(at[-1])) {
			if (ends_in_word(start, at, "return"))
				return (struct variable){ .is_returned = true };
			at = before_word(start, at);
		} else if (at[-1] == '=') {
			return (struct variable){ name_before(start, at - 1), false };
		} else if (at[-1] == '(' && at > start + 1 && is_word(at[-2]) &&
			   !ends_in_word(start, at - 1, "return")) {
			return (struct variable){ name_in_call(start, at - 1), false };
		} else {
			at--;
		}
	}
	return (struct variable){ 0 };
}

/* Whether the next return statement that names it, before the function ends, gives just it. */
static bool returns(const char *start, const char *call, const char *name)
{
	const char *last = strstr(call, "\n}");

	for (const char *at = call; (at = strstr(at, "return")) && (!last || at < last); at++) {
		const char *end = strchrnul(at, ';');

		while (is_one_of(end[-1], ") "))
			end--;
		const char *word = before_word(start, end);

		if (word > at && is_one_of(word[-1], " ()") && starts_with(word, name) &&
		    word + strlen(name) == end)
			return true;
		if (end > at + strlen("return") && strchrnul(call, '\n') > at)
			break;
	}
	return false;
}

static bool follows_new(const char *start, const char *end)
{
	for (; end > start && !is_one_of(end[-1], ";{}"); end--) {
		if (!is_word(*end) && ends_in_word(start, end, "new"))
			return true;
	}
	return false;
}

/* The map in index[key]. Clang points at its start, and GCC at its end, as for new T[n]. */
static char *name_of_map(const char *start, const char *call)
{
	const char *bracket = call;

	if (*call == ']')
		bracket = before_group(start, call + 1, "[", "]");
	while (is_word(*bracket) || is_one_of(*bracket, ".->"))
		bracket++;
	if (*bracket != '[' || follows_new(start, bracket))
		return NULL;
	return name_before(start, bracket);
}

struct variable c_variable(const char *text, const char *call)
{
	const char *first = call - text > BEFORE ? call - BEFORE : text;

	while (first > text && first[-1] != '\n')
		first--;

	char *start = must(strndup(first, (size_t)(call - first) + AFTER));
	struct variable variable = { 0 };

	keep_only_code(start);
	call = start + (call - first);

	const char *arguments = arguments_of(start, call);

	if (arguments)
		variable.name = name_in_call(start, arguments);
	else
		variable.name = name_of_map(start, call);
	if (!variable.name && *call == '=')
		variable.name = name_before(start, call);
	if (!variable.name)
		variable = receiver_of(start, call);
	if (variable.name)
		variable.is_returned = returns(start, call, variable.name);
	free(start);
	return variable;
}

static const char *line_before(const char *text, const char *line)
{
	do
		line--;
	while (line > text && line[-1] != '\n');
	return line;
}

static const char *end_of_code(const char *line)
{
	return before_blanks(line, line + strcspn(line, "!\n"));
}

/* Fixed form marks the line that continues, in column 6. Free form marks the one before. */
static bool has_mark(const char *line)
{
	return starts_with(line, "     ") && is_one_of(line[5], "&$*+.>123456789");
}

static bool continues(const char *text, const char *line)
{
	if (line == text || !*line)
		return false;
	const char *previous = line_before(text, line), *end = end_of_code(previous);

	return has_mark(line) || (end > previous && end[-1] == '&');
}

/* The statement as one line, without blanks. */
static char *join_statement(const char *text, const char *line)
{
	char *statement = must(calloc(1, AFTER + 1));
	size_t length = 0;

	while (continues(text, line))
		line = line_before(text, line);
	do {
		const char *end = end_of_code(line);

		for (const char *at = line + (has_mark(line) ? 6 : 0); at < end; at++) {
			if (!is_one_of(*at, " \t&") && length < AFTER)
				statement[length++] = *at;
		}
		line = strchrnul(line, '\n');
		line += *line == '\n';
	} while (continues(text, line));
	return statement;
}

/* An item of an allocate statement. Sets `*bounds` to where its name ends, or NULL for stat=. */
static const char *after_item(const char *item, const char **bounds)
{
	const char *at = item;
	bool is_option = false;

	for (*bounds = NULL; *at && !is_one_of(*at, ",)");) {
		is_option |= *at == '=';
		if (*at == '%')
			*bounds = NULL;
		if (is_one_of(*at, "([") && !*bounds)
			*bounds = at;
		at = is_one_of(*at, "([") ? after_group(at) : at + 1;
	}
	if (is_option)
		*bounds = NULL;
	else if (!*bounds)
		*bounds = at;
	return at;
}

struct variable fortran_variable(const char *text, const char *line, size_t call, size_t calls)
{
	char *statement = join_statement(text, line), *name = NULL;
	size_t count = 0;

	for (const char *at = statement; (at = strcasestr(at, "allocate("));) {
		const bool frees = at - statement >= 2 && strncasecmp(at - 2, "de", 2) == 0;

		for (at += strlen("allocate"); !frees && is_one_of(*at, "(,");) {
			const char *item = at + 1, *bounds;

			at = after_item(item, &bounds);

			const char *type = memmem(item, (size_t)(at - item), "::", 2);

			if (type)
				after_item(item = type + 2, &bounds);
			if (bounds && (++count == call || count == 1)) {
				free(name);
				name = copy_name(item, bounds);
			}
		}
	}
	free(statement);
	if (count == 1 || count == calls)
		return (struct variable){ name, false };
	free(name);
	return (struct variable){ 0 };
}

bool is_fortran(const char *path)
{
	static const char *const suffixes[] = { "*.f",	 "*.f[0-9][0-9]", "*.for",
						"*.ftn", "*.fpp",	  NULL };

	for (size_t i = 0; suffixes[i]; i++) {
		if (fnmatch(suffixes[i], path, FNM_CASEFOLD) == 0)
			return true;
	}
	return false;
}
