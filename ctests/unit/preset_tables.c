// SPDX-License-Identifier: BSD-3-Clause
// Every row of PAPI's table of presets, and of evfit's own, can be read.
#include <unistd.h>

#include "base/text.h"
#include "preset/csv.h"
#include "preset/own_presets.h"
#include "preset/presets.h"
#include "unit.h"

static bool for_any_cpu(const char *name, const char *qualifier, void *unused)
{
	(void)qualifier;
	(void)unused;
	return name[0];
}

static uint64_t hertz(void)
{
	return 1000;
}

static void count_row(const struct csv_row *row, void *rows)
{
	if (!row->definition.shown.name)
		return; // from 7.2, PAPI's table also has headings for GPUs
	if (row->fault)
		test_fail("line %u: %s", row->line, row->fault);
	++*(size_t *)rows;
}

static size_t assert_all_rows_read(const char *text)
{
	size_t expected = 0;
	size_t rows = 0;

	for (const char *c = text; *c; c++)
		expected += *c == '\n' && text_after(c + 1 + strspn(c + 1, " \t"), "PRESET");
	csv_read(text, &(struct csv_reader){ for_any_cpu, count_row, &rows, hertz });
	assert_int_equal(rows, expected);
	return rows;
}

static void every_row_of_papis_table_is_read(void)
{
	const char *prefix = getenv("EVFIT_BUILDDIR");
	char path[4096];
	char *text;

	snprintf(path, sizeof(path), "%s/papi/src/papi_events.csv", prefix ? prefix : ".");
	if (access(path, R_OK) != 0)
		test_skip("PAPI's source is not here");
	text = read_file(path);
	assert_true(assert_all_rows_read(text) > 1500);
	free(text);
}

static void require_preset(const struct csv_row *row, void *unused)
{
	(void)unused;
	if (row->fault || !preset_named(row->definition.shown.name))
		test_fail("line %u defines no preset", row->line);
}

static void every_row_of_evfits_tables_is_a_preset(void)
{
	const char *const tables[] = { s390_presets, preset_corrections, fallback_presets };

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
		assert_true(assert_all_rows_read(tables[i]) > 0);
		csv_read(tables[i],
			 &(struct csv_reader){ for_any_cpu, require_preset, NULL, hertz });
	}
}

static void the_presets_are_papis(void)
{
	assert_string_equal(preset_at(0)->name, "PAPI_L1_DCM");
	assert_string_equal(preset_named("papi_tot_cyc")->description, "Total cycles");
	assert_string_equal(preset_at(107)->name, "PAPI_REF_CYC");
	assert_null(preset_named("PAPI_EINVAL"));
}

static const struct test_case cases[] = {
	TEST(every_row_of_papis_table_is_read, AS_CALLER),
	TEST(every_row_of_evfits_tables_is_a_preset, AS_CALLER),
	TEST(the_presets_are_papis, AS_CALLER),
};

TEST_MAIN(cases)
