// SPDX-License-Identifier: BSD-3-Clause
// A libFuzzer target: any text as a preset table gives whole rows, or faults with their lines.
#include "event/formula.h"
#include "fuzz.h"
#include "preset/csv.h"

static bool applies(const char *name, const char *qualifier, void *last_line)
{
	(void)last_line;
	require(name[0] && (!qualifier || qualifier[0]));
	return name[0] != 'x';
}

static void check_row(const struct csv_row *row, void *argument)
{
	const struct evfit_definition *shown = &row->definition.shown;
	unsigned int *last_line = argument;
	struct formula formula;

	require(row->line > *last_line);
	*last_line = row->line;
	if (row->fault)
		return;
	require(shown->name[0] && shown->term_count <= EVFIT_TERMS_MAX);
	for (size_t i = 0; i < shown->term_count; i++)
		require(strlen(shown->terms[i]) < CSV_LINE_MAX);
	require(!shown->postfix ||
		formula_parse(shown->postfix, shown->term_count, &formula) == EVFIT_OK);
	free(definition_copy(&row->definition));
}

static uint64_t hertz(void)
{
	return 2000000000;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	char *text = text_of(bytes, size);
	unsigned int last_line = 0;

	csv_read(text, &(struct csv_reader){ applies, check_row, &last_line, hertz });
	free(text);
	return 0;
}
