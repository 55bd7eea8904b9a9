// SPDX-License-Identifier: BSD-3-Clause
// The reader of preset tables, on files as people save them.
#include "preset/csv.h"
#include "base/text.h"
#include "unit.h"

#define PERF "CPU,perf\n"

enum {
	ROWS_SIZE = 1024
};

static bool is_perf(const char *name, const char *qualifier, void *unused)
{
	(void)unused;
	return text_equal(name, "perf") && !qualifier;
}

static void write_row(const struct csv_row *row, void *rows)
{
	const struct evfit_definition *shown = &row->definition.shown;
	const char *formula = shown->postfix ? shown->postfix : "N0|";

	if (row->fault) {
		text_append(rows, ROWS_SIZE, "line %u: %s\n", row->line, row->fault);
		return;
	}
	if (row->definition.metric_formula)
		formula = row->definition.metric_formula;
	text_append(rows, ROWS_SIZE, "%s = %s", shown->name, formula);
	for (size_t i = 0; i < shown->term_count; i++)
		text_append(rows, ROWS_SIZE, " <%s>", shown->terms[i]);
	if (shown->unit)
		text_append(rows, ROWS_SIZE, " unit <%s>", shown->unit);
	if (shown->note)
		text_append(rows, ROWS_SIZE, " note <%s>", shown->note);
	if (shown->description)
		text_append(rows, ROWS_SIZE, " long <%s>", shown->description);
	text_append(rows, ROWS_SIZE, "\n");
}

static uint64_t hertz(void)
{
	return 2000;
}

static const char *rows_of(const char *text)
{
	static char rows[ROWS_SIZE];

	rows[0] = '\0';
	csv_read(text, &(struct csv_reader){ is_perf, write_row, rows, hertz });
	return rows;
}

static void each_type_has_its_formula(void)
{
	assert_string_equal(rows_of(PERF "PRESET,A,NOT_DERIVED,perf::a\n"
					 "PRESET,B,DERIVED_ADD,a,b,c\n"
					 "PRESET,C,DERIVED_SUB,a,b,c\n"
					 "EVENT,D,DERIVED_PS,a,b\n"
					 "EVENT,E,DERIVED_ADD_PS,a,b,c\n"
					 "EVENT,F,DERIVED_CMPD,a,b\n"
					 "EVENT,G,DERIVED_POSTFIX,n0 # *,a\n"
					 "EVENT,H,DERIVED_INFIX,N0-(N1+2),a,b"),
			    "A = N0| <perf::a>\n"
			    "B = N0|N1|+|N2|+| <a> <b> <c>\n"
			    "C = N0|N1|-|N2|-| <a> <b> <c>\n"
			    "D = N1|2000|*|N0|/| <a> <b>\n"
			    "E = N1|N2|+|2000|*|N0|/| <a> <b> <c>\n"
			    "F = N0| <a> <b>\n"
			    "G = N0|2000|*| <a>\n"
			    "H = N0|N1|2|+|-| <a> <b>\n");
}

static void cpu_lines_in_a_row_share_their_rows(void)
{
	assert_string_equal(rows_of("CPU,skx\nCPU,perf\n# why\nCPU,icx\nEVENT,A,NOT_DERIVED,a\n"
				    "CPU,spr\nPRESET,B,NOT_DERIVED,b\nEVENT,C,BROKEN\n"
				    "CPU,perf,7\nPRESET,D,NOT_DERIVED,d\n" PERF
				    "PRESET,E,NOT_DERIVED,e\n"),
			    "A = N0| <a>\nE = N0| <e>\n");
}

static void texts_may_hold_separators_and_quotes(void)
{
	assert_string_equal(
		rows_of(PERF "EVENT,A,NOT_DERIVED,a,NOTE,\"x, \"\"y\"\" # z\",LDESC,it's; fine\n"
			     "EVENT,B,NOT_DERIVED,\"cpu/event=1,umask=2/\",NOTE,'a, b'\n"),
		"A = N0| <a> note <x, \"y\" # z> long <it's; fine>\n"
		"B = N0| <cpu/event=1,umask=2/> note <a, b>\n");
}

static void a_metrics_formula_needs_no_quotes(void)
{
	assert_string_equal(rows_of("METRIC,a,max(0, {cpu/event=1,umask=2/} - b),UNIT,%\n"
				    "metric;b;min(1, c) # why; not\nCPU,skx\nMETRIC,c,1\n"),
			    "a = max(0, {cpu/event=1,umask=2/} - b) unit <%>\nb = min(1, c)\n");
}

static void a_spreadsheet_may_name_its_separator(void)
{
	assert_string_equal(rows_of("sep=;\nCPU;perf\nEVENT;A;NOT_DERIVED;a\n"), "A = N0| <a>\n");
}

static void a_comment_may_end_any_line(void)
{
	assert_string_equal(rows_of("CPU,perf # any machine, really\n"
				    "EVENT,A,DERIVED_ADD,a,b\t# not c, d\n"
				    "EVENT,B,DERIVED_ADD,a,b,# not c, d\n"),
			    "A = N0|N1|+| <a> <b>\nB = N0|N1|+| <a> <b>\n");
}

// Each would otherwise count something else than the line seems to say.
static void surplus_events_are_a_fault(void)
{
	assert_contains(rows_of(PERF "EVENT,A,NOT_DERIVED,a,b\n"), "line 2: it has more events");
	assert_contains(rows_of(PERF "EVENT,A,DERIVED_PS,a,b,c\n"), "line 2: it has more events");
}

static void a_fault_names_its_line_and_spares_the_others(void)
{
	static const char *const bad[][2] = {
		{ "EVENT,A", "needs a name" },
		{ "EVENT,A,DERIVED_ADD", "names no event" },
		{ "EVENT,A,DERIVED_INFIX", "names no event" },
		{ "EVENT,A,DERIVED_MUL,a,b", "its type" },
		{ "EVENT,A,DERIVED_INFIX,N0+,a", "ends without a name" },
		{ "EVENT,A,DERIVED_INFIX,N0+N1,a", "more events" },
		{ "METRIC,A", "needs a name and a formula" },
		{ "METRIC,A,0,5*a", "a number a point" },
		{ "METRIC,my metric,a", "one word" },
		{ "METRIC,A,(a", "ends without ')'" },
		{ "EVNET,A,NOT_DERIVED,a", "begins with none" },
	};
	char text[2 * CSV_LINE_MAX];

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		snprintf(text, sizeof(text), "CPU,perf\r\n\r\n%s\r\nEVENT,B,NOT_DERIVED,b",
			 bad[i][0]);
		assert_contains(rows_of(text), "line 3: ");
		assert_contains(rows_of(text), bad[i][1]);
		assert_contains(rows_of(text), "\nB = N0| <b>\n");
	}
	assert_contains(rows_of("EVENT,A,NOT_DERIVED,a"), "line 1: it stands before any CPU");
	snprintf(text, sizeof(text), PERF "EVENT,A,DERIVED_ADD,a,%*s", CSV_LINE_MAX, "b");
	assert_contains(rows_of(text), "longer than 4095");
	snprintf(text, sizeof(text), PERF "EVENT,A,DERIVED_ADD");
	for (int i = 0; i <= EVFIT_TERMS_MAX; i++)
		text_append(text, sizeof(text), ",a");
	assert_contains(rows_of(text), "more than 32");
}

static const char *one_of(const char *a, const char *b, const char *c)
{
	return (const char *[]){ a, b, c }[random_below(3)];
}

static void save_line(char *text, const char *const fields[], const char *separator,
		      const char *end)
{
	text_append(text, ROWS_SIZE, "%s", one_of("", "", end));
	for (; *fields; fields++) {
		const char *quote = one_of("", "", "\"");

		text_append(text, ROWS_SIZE, "%s%s%s%s%s%s", one_of("", " ", "\xc2\xa0"), quote,
			    *fields, quote, one_of("", "  ", "\xc2\xa0"),
			    fields[1] ? separator : one_of("", "", separator));
	}
	text_append(text, ROWS_SIZE, "%s", end);
}

static void any_way_of_saving_gives_the_same_rows(void)
{
	for (int round = 0; round < 2000; round++) {
		const char *separator = one_of(",", ";", "\t");
		const char *end = one_of("\n", "\r\n", "\r");
		char text[ROWS_SIZE] = "";

		text_append(text, sizeof(text), "%s", one_of("", "", "\xef\xbb\xbf"));
		save_line(text, (const char *[]){ "# a title", "more", NULL }, separator, end);
		save_line(text, (const char *[]){ one_of("CPU", "cpu", "Cpu"), "perf", NULL },
			  separator, end);
		save_line(
			text,
			(const char *[]){ one_of("PRESET", "preset", "EVENT"), "A",
					  one_of("DERIVED_INFIX", "derived_infix", "Derived_Infix"),
					  "N0 - n1", "a:u=1", "b", "note", "some words", NULL },
			separator, one_of(end, end, ""));
		if (strcmp(rows_of(text), "A = N0|N1|-| <a:u=1> <b> note <some words>\n") != 0)
			test_fail("%s\nwas read as\n%s", text, rows_of(text));
	}
}

static const struct test_case cases[] = {
	TEST(each_type_has_its_formula, AS_CALLER),
	TEST(cpu_lines_in_a_row_share_their_rows, AS_CALLER),
	TEST(texts_may_hold_separators_and_quotes, AS_CALLER),
	TEST(a_metrics_formula_needs_no_quotes, AS_CALLER),
	TEST(a_spreadsheet_may_name_its_separator, AS_CALLER),
	TEST(a_comment_may_end_any_line, AS_CALLER),
	TEST(surplus_events_are_a_fault, AS_CALLER),
	TEST(a_fault_names_its_line_and_spares_the_others, AS_CALLER),
	TEST(any_way_of_saving_gives_the_same_rows, AS_CALLER),
};

TEST_MAIN(cases)
