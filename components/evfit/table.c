/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Reads tables in the format of PAPI's papi_events.csv, also as editors and spreadsheets save
 * them: any line ending, a byte-order mark, quotes, padding, and semicolons or tabs for commas.
 */
#include "table.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

struct line {
	char text[TABLE_LINE_MAX];
	char *rest;
	char separator;
};

static char *skip_space(char *text, char separator)
{
	for (;;) {
		if (*text == ' ' || (*text == '\t' && separator != '\t'))
			text++;
		else if (strncmp(text, NO_BREAK_SPACE, 2) == 0)
			text += 2;
		else
			return text;
	}
}

static void trim_end(const char *start, char *end)
{
	while (end > start) {
		if (end[-1] == ' ' || end[-1] == '\t')
			end--;
		else if (end - start >= 2 && strncmp(end - 2, NO_BREAK_SPACE, 2) == 0)
			end -= 2;
		else
			break;
	}
	*end = '\0';
}

/* Unquotes in place. PAPI's built-in table has ' for ". */
static char *cut_field(struct line *line)
{
	char *from = skip_space(line->rest, line->separator);
	char *const field = from;
	char *to = field;
	char quote = '\0';

	if (*from == '"' || *from == '\'')
		quote = *from++;
	for (; *from && (quote || *from != line->separator); from++) {
		if (*from == quote && from[1] != quote)
			quote = '\0';
		else
			*to++ = *from == quote ? *from++ : *from;
	}
	line->rest = *from ? from + 1 : NULL;
	trim_end(field, to);
	return skip_space(field, ',');
}

/* Like PAPI, it passes over empty fields. */
static char *next_field(struct line *line)
{
	while (line->rest) {
		char *field = cut_field(line);

		if (*field)
			return field;
	}
	return NULL;
}

/* For names, which unlike formulas and descriptions hold no #: there it begins a comment. */
static const char *next_name(struct line *line)
{
	char *field = next_field(line);
	char *comment = field ? strchr(field, '#') : NULL;

	if (!comment)
		return field;
	line->rest = NULL;
	trim_end(field, comment);
	return *field ? field : NULL;
}

static bool is(const char *field, const char *keyword)
{
	return strcasecmp(field, keyword) == 0;
}

static const char **text_for(struct table_row *row, const char *keyword)
{
	if (is(keyword, "NOTE"))
		return &row->note;
	if (is(keyword, "LDESC"))
		return &row->long_description;
	return is(keyword, "SDESC") ? &row->short_description : NULL;
}

static const char *read_terms(struct line *line, struct table_row *row)
{
	bool in_texts = false;
	const char *field;

	while ((field = next_name(line))) {
		const char **text = text_for(row, field);

		in_texts = in_texts || text;
		if (text)
			*text = next_field(line);
		else if (!in_texts && row->term_count == EVFIT_TERMS_MAX)
			return "it has more than 32 events";
		else if (!in_texts)
			row->terms[row->term_count++] =
				strstr(field, ":::") ? strstr(field, ":::") + 3 : field;
	}
	return row->term_count ? NULL : "it names no event";
}

static void append(char *postfix, const char *text)
{
	const size_t length = strlen(postfix);

	snprintf(postfix + length, TABLE_FORMULA_MAX - length, "%s", text);
}

/* "Nfirst|N1|op|N2|op|..." */
static void fold_terms(char *postfix, size_t first, size_t count, char operation)
{
	char step[32];

	for (size_t i = first; i < count; i++) {
		snprintf(step, sizeof(step), i == first ? "N%zu|" : "N%zu|%c|", i, operation);
		append(postfix, step);
	}
}

static const char *make_formula(const char *type, const char *written, struct table_row *row,
				char *postfix)
{
	if ((is(type, "NOT_DERIVED") && row->term_count > 1) ||
	    (is(type, "DERIVED_PS") && row->term_count > 2))
		return "it has more events than its type uses; a name with a comma needs quotes";
	row->kind = TABLE_FORMULA;
	if (is(type, "NOT_DERIVED") || is(type, "DERIVED_CMPD")) {
		row->kind = TABLE_PLAIN;
		append(postfix, "N0|");
	} else if (is(type, "DERIVED_ADD")) {
		row->kind = TABLE_SUM;
		fold_terms(postfix, 0, row->term_count, '+');
	} else if (is(type, "DERIVED_SUB")) {
		fold_terms(postfix, 0, row->term_count, '-');
	} else if (is(type, "DERIVED_PS") || is(type, "DERIVED_ADD_PS")) {
		fold_terms(postfix, 1, is(type, "DERIVED_PS") ? 2 : row->term_count, '+');
		append(postfix, "#|*|N0|/|");
	} else if (is(type, "DERIVED_POSTFIX")) {
		append(postfix, written);
	} else if (!is(type, "DERIVED_INFIX")) {
		return "its type is none of NOT_DERIVED, DERIVED_ADD, DERIVED_SUB, "
		       "DERIVED_POSTFIX, "
		       "DERIVED_INFIX, DERIVED_PS, DERIVED_ADD_PS and DERIVED_CMPD";
	} else if (!infix_to_postfix_text(written, postfix, TABLE_FORMULA_MAX)) {
		return "its infix formula is malformed";
	}
	return NULL;
}

/* Core understands only capital terms and numbers. */
static const char *finish_formula(const char *postfix, uint64_t hertz, struct table_row *row)
{
	for (; *postfix; postfix++) {
		char step[24] = { *postfix };

		if (*postfix == '#' && hertz == 0)
			return "it needs the CPU's clock rate, which is unknown here";
		if (*postfix == '#')
			snprintf(step, sizeof(step), "%" PRIu64, hertz);
		else if (*postfix == 'n')
			step[0] = 'N';
		else if (*postfix == ' ' || *postfix == '\t')
			step[0] = '|';
		append(row->postfix, step);
	}
	return strlen(row->postfix) < TABLE_FORMULA_MAX - 1 ? NULL : "its formula is too long";
}

static const char *read_definition(struct line *line, uint64_t hertz, struct table_row *row)
{
	char postfix[TABLE_FORMULA_MAX] = "";
	const char *written = "";
	const char *fault;
	const char *type;

	row->name = next_field(line);
	type = next_field(line);
	if (!type)
		return "it needs a name, a type and events";
	if (is(type, "DERIVED_POSTFIX") || is(type, "DERIVED_INFIX"))
		written = next_field(line);
	fault = read_terms(line, row);
	if (!fault && written)
		fault = make_formula(type, written, row, postfix);
	return fault ? fault : finish_formula(postfix, hertz, row);
}

struct sections {
	bool any;
	bool applies;
	bool has_rows; /* CPU lines in a row share the rows that follow them */
};

static void read_section(struct line *line, const struct table_reader *reader,
			 struct sections *sections)
{
	const char *name = next_name(line);
	const char *qualifier = next_name(line);

	if (sections->has_rows)
		sections->applies = false;
	sections->any = true;
	sections->has_rows = false;
	sections->applies =
		sections->applies || (name && reader->applies(name, qualifier, reader->argument));
}

/* What follows the line's keyword; a tab only if it is not just padding before a comma. */
static char separator_of(const char *text)
{
	const char *word = text + strspn(text, " \t,;");
	const char *end = word + strcspn(word, ",;\t");
	const char next = end[strspn(end, " \t")];

	if (next == ',' || next == ';')
		return next;
	if (*end == '\t')
		return '\t';
	return strchr(text, ';') ? ';' : ',';
}

static void read_line(const char *text, size_t length, unsigned int number,
		      const struct table_reader *reader, struct sections *sections)
{
	struct table_row row = { .line = number };
	struct line line;
	const char *keyword;

	snprintf(line.text, sizeof(line.text), "%.*s", (int)length, text);
	line.rest = line.text;
	line.separator = separator_of(line.text);
	keyword = next_name(&line);
	/* A spreadsheet may name its separator first. */
	if (!keyword || (number == 1 && strncasecmp(keyword, "sep=", 4) == 0))
		return;
	if (is(keyword, "CPU")) {
		read_section(&line, reader, sections);
		return;
	}
	if (is(keyword, "PRESET") || is(keyword, "EVENT")) {
		sections->has_rows = true;
		if (sections->any && !sections->applies)
			return;
		row.fault = read_definition(&line, reader->hertz, &row);
		if (!sections->any)
			row.fault = "it stands before any CPU line, such as CPU,perf";
	} else {
		row.fault = "it begins with none of CPU, PRESET, EVENT and #";
	}
	if (length >= sizeof(line.text))
		row.fault = "it is longer than 4095 bytes";
	reader->visit(&row, reader->argument);
}

void table_read(const char *text, const struct table_reader *reader)
{
	struct sections sections = { .any = false };

	if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
		text += strlen(BYTE_ORDER_MARK);
	for (unsigned int number = 1; *text; number++) {
		const size_t length = strcspn(text, "\r\n");

		/* PAPI's own table is long, and nearly all of it is for other CPUs. */
		if (sections.any && !sections.applies && strncmp(text, "PRESET,", 7) == 0)
			sections.has_rows = true;
		else if (*text != '#')
			read_line(text, length, number, reader, &sections);
		text += length;
		text += strncmp(text, "\r\n", 2) == 0 ? 2 : *text != '\0';
	}
}
