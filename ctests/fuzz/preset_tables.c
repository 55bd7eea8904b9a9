// SPDX-License-Identifier: BSD-3-Clause
// A libFuzzer target: any text as a preset table gives whole rows, or faults with their lines.
#include "event/formula.h"
#include "fuzz.h"
#include "table.h"

static bool applies(const char *name, const char *qualifier, void *last_line)
{
	(void)last_line;
	require(name[0] && (!qualifier || qualifier[0]));
	return name[0] != 'x';
}

static void check_row(const struct table_row *row, void *argument)
{
	unsigned int *last_line = argument;
	struct formula formula;

	require(row->line > *last_line);
	*last_line = row->line;
	if (row->fault)
		return;
	require(row->name[0] && row->term_count > 0 && row->term_count <= EVFIT_TERMS_MAX);
	for (size_t i = 0; i < row->term_count; i++)
		require(strlen(row->terms[i]) < TABLE_LINE_MAX);
	if (formula_parse(row->postfix, row->term_count, &formula) != EVFIT_OK)
		require(row->kind == TABLE_FORMULA);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	char *text = text_of(bytes, size);
	unsigned int last_line = 0;

	table_read(text, &(struct table_reader){ applies, check_row, &last_line, 2000000000 });
	free(text);
	return 0;
}
