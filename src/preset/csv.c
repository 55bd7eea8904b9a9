/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Reads tables in the format of PAPI's papi_events.csv, also as editors and spreadsheets save
 * them: any line ending, a byte-order mark, quotes, padding, and semicolons or tabs for commas.
 */
#include "preset/csv.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "event/formula.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

struct line {
	char text[CSV_LINE_MAX];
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

/* Unquotes in place. In a formula, a separator inside brackets does not end the field. */
static char *cut_field(struct line *line, bool is_formula)
{
	char *from = skip_space(line->rest, line->separator);
	char *const field = from;
	char *to = field;
	char quote = '\0';
	int brackets = 0;

	if (*from == '"' || *from == '\'')
		quote = *from++;
	for (; *from && (quote || brackets > 0 || *from != line->separator); from++) {
		if (is_formula && !quote)
			brackets += (*from == '(' || *from == '{') - (*from == ')' || *from == '}');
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
static char *next_filled(struct line *line, bool is_formula)
{
	while (line->rest) {
		char *field = cut_field(line, is_formula);

		if (*field)
			return field;
	}
	return NULL;
}

static char *next_field(struct line *line)
{
	return next_filled(line, false);
}

static char *next_formula(struct line *line)
{
	return next_filled(line, true);
}

/* NULL if the comment is all. */
static const char *cut_comment(struct line *line, char *field)
{
	char *comment = strchr(field, '#');

	if (!comment)
		return field;
	line->rest = NULL;
	trim_end(field, comment);
	return *field ? field : NULL;
}

/* For names, which unlike PAPI's formulas and descriptions hold no #: there it begins a comment. */
static const char *next_name(struct line *line)
{
	char *field = next_field(line);

	return field ? cut_comment(line, field) : NULL;
}

/* What a row's texts point into, beside the line. */
struct storage {
	const char *terms[EVFIT_TERMS_MAX];
	char postfix[CSV_LINE_MAX];
	char note[CSV_LINE_MAX];
};

static const char **text_for(struct definition *definition, const char *keyword)
{
	struct evfit_definition *shown = &definition->shown;

	if (text_equal(keyword, "NOTE") || text_equal(keyword, "APPROXIMATE"))
		return &shown->note;
	if (text_equal(keyword, "LDESC"))
		return &shown->description;
	if (text_equal(keyword, "SDESC"))
		return &shown->short_description;
	if (text_equal(keyword, "UNIT"))
		return &shown->unit;
	if (text_equal(keyword, "GROUP"))
		return &definition->group;
	if (text_equal(keyword, "FIX"))
		return &definition->fix;
	return NULL;
}

/* The events, and then pairs of a keyword and its text. */
static const char *read_terms(struct line *line, struct definition *definition,
			      struct storage *storage)
{
	struct evfit_definition *shown = &definition->shown;
	bool in_texts = false;
	const char *field;

	shown->terms = storage->terms;
	while ((field = next_name(line))) {
		const char **text = text_for(definition, field);

		in_texts = in_texts || text;
		shown->approximate |= text_equal(field, "APPROXIMATE");
		if (text)
			*text = next_field(line);
		else if (definition->metric_formula)
			return "after its formula come only UNIT, GROUP, LDESC and NOTE, each with "
			       "one text; a text with a comma needs quotes, and a number a point";
		else if (!in_texts && shown->term_count == EVFIT_TERMS_MAX)
			return "it has more than 32 events";
		else if (!in_texts)
			storage->terms[shown->term_count++] = field;
	}
	if (shown->approximate && shown->note) {
		snprintf(storage->note, sizeof(storage->note), "approximate: %s", shown->note);
		shown->note = storage->note;
	}
	return NULL;
}

/* "Nfirst|N1|op|N2|op|..." */
static void fold_terms(char *postfix, size_t first, size_t count, char operation)
{
	text_append(postfix, CSV_LINE_MAX, "N%zu|", first);
	for (size_t i = first + 1; i < count; i++)
		text_append(postfix, CSV_LINE_MAX, "N%zu|%c|", i, operation);
}

static int append_numbered_term(const char *name, struct formula *formula, void *unused)
{
	const char *digits = text_after(name, "N");
	uint64_t term;

	(void)unused;
	if (!digits || !text_to_number(digits, &term) || term >= EVFIT_TERMS_MAX)
		return evfit_refuse(EVFIT_EINVALID, "call the events N0, N1 and so on",
				    "the formula uses '%.100s', which is none of N0, N1 and so on",
				    name);
	return formula_append_term(formula, (size_t)term);
}

static const char *put_in_clock_rate(const char *written, const struct csv_reader *reader,
				     char text[CSV_LINE_MAX])
{
	const uint64_t hertz = strchr(written, '#') ? reader->hertz() : 1;

	if (hertz == 0)
		return "it needs the CPU's clock rate, which is unknown here";
	text[0] = '\0';
	while (*written) {
		const size_t length = strcspn(written, "#");

		text_append(text, CSV_LINE_MAX, "%.*s", (int)length, written);
		written += length;
		if (*written == '#') {
			text_append(text, CSV_LINE_MAX, " %" PRIu64 " ", hertz);
			written++;
		}
	}
	return strlen(text) < CSV_LINE_MAX - 1 ? NULL : "its formula is too long";
}

static const char *write_postfix(const char *written, bool is_infix, size_t term_count,
				 const struct csv_reader *reader, char postfix[CSV_LINE_MAX])
{
	char text[CSV_LINE_MAX];
	struct formula formula = { .length = 0 };
	const char *fault = put_in_clock_rate(written, reader, text);

	if (fault)
		return fault;
	if (is_infix) {
		if (formula_append_infix(&formula, text, append_numbered_term, NULL) != EVFIT_OK)
			return evfit_last_refusal()->cause;
		formula_print_postfix(&formula, text, sizeof(text));
	}
	if (formula_parse(text, term_count, &formula) != EVFIT_OK)
		return evfit_last_refusal()->cause;
	formula_print_postfix(&formula, postfix, CSV_LINE_MAX);
	return NULL;
}

/* For the types that imply their formula. False for any other. */
static bool imply_formula(const char *type, size_t term_count, char *postfix)
{
	if (text_equal(type, "DERIVED_ADD")) {
		fold_terms(postfix, 0, term_count, '+');
	} else if (text_equal(type, "DERIVED_SUB")) {
		fold_terms(postfix, 0, term_count, '-');
	} else if (text_equal(type, "DERIVED_PS") || text_equal(type, "DERIVED_ADD_PS")) {
		fold_terms(postfix, 1, term_count, '+');
		text_append(postfix, CSV_LINE_MAX, "#|*|N0|/|");
	}
	return postfix[0] != '\0';
}

static const char *read_event(struct line *line, const struct csv_reader *reader,
			      struct definition *definition, struct storage *storage)
{
	struct evfit_definition *shown = &definition->shown;
	const char *type = next_field(line);
	const char *written = NULL;
	const char *fault;

	if (!type)
		return "it needs a name, a type and events";
	if (text_equal(type, "DERIVED_POSTFIX") || text_equal(type, "DERIVED_INFIX"))
		written = next_formula(line);
	fault = read_terms(line, definition, storage);
	if (fault || (text_equal(type, "UNAVAILABLE") && shown->term_count == 0))
		return fault;
	if (shown->term_count == 0)
		return "it names no event";
	if ((text_equal(type, "NOT_DERIVED") && shown->term_count > 1) ||
	    (text_equal(type, "DERIVED_PS") && shown->term_count > 2))
		return "it has more events than its type uses; a name with a comma needs quotes";
	if (text_equal(type, "NOT_DERIVED") || text_equal(type, "DERIVED_CMPD"))
		return NULL;
	storage->postfix[0] = '\0';
	if (!written && !imply_formula(type, shown->term_count, storage->postfix))
		return "its type is none of NOT_DERIVED, DERIVED_ADD, DERIVED_SUB, "
		       "DERIVED_POSTFIX, "
		       "DERIVED_INFIX, DERIVED_PS, DERIVED_ADD_PS and DERIVED_CMPD";
	shown->postfix = storage->postfix;
	return write_postfix(written ? written : storage->postfix,
			     text_equal(type, "DERIVED_INFIX"), shown->term_count, reader,
			     storage->postfix);
}

static int append_any_name(const char *name, struct formula *formula, void *unused)
{
	(void)name;
	(void)unused;
	return formula_append_number(formula, 1);
}

static const char *read_metric(struct line *line, struct definition *definition,
			       struct storage *storage)
{
	char *written = next_formula(line);
	struct formula formula = { .length = 0 };

	definition->metric_formula = written ? cut_comment(line, written) : NULL;
	if (!definition->metric_formula) {
		definition->metric_formula = "";
		return "it needs a name and a formula";
	}
	if (!formula_is_word(definition->shown.name))
		return "its name is not one word of letters, digits and underscores";
	if (formula_append_infix(&formula, written, append_any_name, NULL) != EVFIT_OK)
		return evfit_last_refusal()->cause;
	return read_terms(line, definition, storage);
}

struct sections {
	bool any;
	bool applies;
	bool has_rows; /* CPU lines in a row share the rows that follow them */
};

static void read_section(struct line *line, const struct csv_reader *reader,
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
		      const struct csv_reader *reader, struct sections *sections)
{
	struct csv_row row = { .line = number };
	struct storage storage;
	struct line line;
	const char *keyword;
	bool is_metric;

	snprintf(line.text, sizeof(line.text), "%.*s", (int)length, text);
	line.rest = line.text;
	line.separator = separator_of(line.text);
	keyword = next_name(&line);
	/* A spreadsheet may name its separator first. */
	if (!keyword || (number == 1 && text_after(keyword, "sep=")))
		return;
	if (text_equal(keyword, "CPU")) {
		read_section(&line, reader, sections);
		return;
	}
	is_metric = text_equal(keyword, "METRIC");
	if (is_metric || text_equal(keyword, "PRESET") || text_equal(keyword, "EVENT")) {
		sections->has_rows = true;
		if (sections->any && !sections->applies)
			return;
		row.definition.shown.name = next_field(&line);
		if (is_metric)
			row.fault = read_metric(&line, &row.definition, &storage);
		else
			row.fault = read_event(&line, reader, &row.definition, &storage);
		if (!is_metric && !sections->any)
			row.fault = "it stands before any CPU line, such as CPU,perf";
	} else {
		row.fault = "it begins with none of CPU, PRESET, EVENT, METRIC and #";
	}
	if (length >= sizeof(line.text))
		row.fault = "it is longer than 4095 bytes";
	reader->visit(&row, reader->argument);
}

void csv_read(const char *text, const struct csv_reader *reader)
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
