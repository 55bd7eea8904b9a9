// SPDX-License-Identifier: BSD-3-Clause
// PAPI's table of presets, and evfit's own for s390 and for any CPU.
#include <unistd.h>

#include "base/text.h"
#include "event/formula.h"
#include "event/generic.h"
#include "preset_tables.h"
#include "table.h"
#include "unit.h"

static struct evfit_cpu cpu;

// One preset, as "+2 +4 -133" for s390's counters or "+cycles" for other events.
struct query {
	const char *name;
	char sum[256];
	bool approximate;
	size_t rows;
};

static bool for_any_cpu(const char *name, const char *qualifier, void *unused)
{
	(void)qualifier;
	(void)unused;
	return name[0];
}

static bool for_this_cpu(const char *name, const char *qualifier, void *unused)
{
	(void)unused;
	return !qualifier && preset_section_applies(name, &cpu);
}

static void check_row(const struct table_row *row, void *argument)
{
	struct query *query = argument;
	struct formula formula;

	if (!row->name && !query->name)
		return; // from 7.2, PAPI's table also has headings for GPUs
	if (row->fault)
		test_fail("line %u: %s", row->line, row->fault);
	if (formula_parse(row->postfix, row->term_count, &formula) != EVFIT_OK)
		test_fail("line %u: %s", row->line, evfit_last_error());
	query->rows++;
	if (!query->name || !row->name || strcmp(row->name, query->name) != 0)
		return;
	query->sum[0] = '\0';
	query->approximate = row->note && text_after(row->note, "approximate: ");
	for (size_t i = 0; i < row->term_count; i++) {
		const char *counter = text_after(row->terms[i], "cpum_cf/event=");
		const char *term = counter ? counter : row->terms[i];
		uint64_t counts[EVFIT_TERMS_MAX] = { 0 };
		struct generic generic;
		int64_t weight;

		counts[i] = 1;
		weight = formula_evaluate(&formula, counts);
		assert_true(weight == 1 || weight == -1);
		assert_true(counter || generic_find(term, &generic));
		text_append(query->sum, sizeof(query->sum), "%s%c%.*s", i ? " " : "",
			    weight > 0 ? '+' : '-', (int)strcspn(term, "/"), term);
	}
}

static const char *preset(const char *name)
{
	static struct query query;

	query = (struct query){ .name = name };
	table_read(cpu.vendor == EVFIT_VENDOR_S390 ? s390_preset_table : generic_preset_table,
		   &(struct table_reader){ for_this_cpu, check_row, &query, 0 });
	if (query.sum[0] && !text_after(name, "PAPI_TOT_"))
		assert_true(query.approximate);
	return query.sum;
}

static void every_row_of_papis_table_is_read(void)
{
	const char *prefix = getenv("EVFIT_BUILDDIR");
	struct query query = { .name = NULL };
	size_t expected = 0;
	char path[4096];
	char *text;

	snprintf(path, sizeof(path), "%s/papi/src/papi_events.csv", prefix ? prefix : ".");
	if (access(path, R_OK) != 0)
		test_skip("PAPI's source is not here");
	text = read_file(path);
	for (char *c = text; *c; c++) {
		expected += *c == '\n' && text_after(c + 1 + strspn(c + 1, " \t"), "PRESET");
		if (*c == '"')
			*c = '\''; // as PAPI's build does
	}
	table_read(text, &(struct table_reader){ for_any_cpu, check_row, &query, 1000 });
	assert_true(expected > 1500);
	assert_int_equal(query.rows, expected);
	free(text);
}

static void be_s390(uint32_t generation)
{
	cpu = (struct evfit_cpu){ .vendor = EVFIT_VENDOR_S390, .generation = generation };
}

static void any_s390_has_the_basic_set(void)
{
	be_s390(0);
	assert_string_equal(preset("PAPI_TOT_CYC"), "+cycles");
	assert_string_equal(preset("PAPI_TOT_INS"), "+instructions");
	assert_string_equal(preset("PAPI_L1_ICM"), "+2");
	assert_string_equal(preset("PAPI_L1_DCM"), "+4");
	assert_string_equal(preset("PAPI_L1_TCM"), "+2 +4");
	assert_string_equal(preset("PAPI_L2_TCM"), "");
	assert_string_equal(preset("PAPI_TLB_DM"), "");
}

// The sources are those of IBM's metrics l2p and l3p, as perf ships them.
static void z13_to_z15_follow_ibms_metrics(void)
{
	for (uint32_t generation = 13; generation <= 15; generation++) {
		be_s390(generation);
		assert_string_equal(preset("PAPI_L2_DCH"), "+133");
		assert_string_equal(preset("PAPI_L2_ICH"), "+136");
		assert_string_equal(preset("PAPI_L2_DCM"), "+4 -133");
		assert_string_equal(preset("PAPI_L2_ICM"), "+2 -136");
		assert_string_equal(preset("PAPI_L2_TCM"), "+2 +4 -133 -136");
		assert_string_equal(preset("PAPI_L3_TCM"),
				    generation == 13 ? "+2 +4 -133 -136 -144 -145 -162 -163"
						     : "+2 +4 -133 -136 -144 -146 -162 -164");
		assert_string_equal(preset("PAPI_TLB_TL"), "+129 +134");
	}
}

static void z16_and_z17_follow_ibms_metrics(void)
{
	for (uint32_t generation = 16; generation <= 17; generation++) {
		be_s390(generation);
		assert_string_equal(preset("PAPI_L2_DCH"), "+145 +146");
		assert_string_equal(preset("PAPI_L2_ICH"), "+169 +170");
		assert_string_equal(preset("PAPI_L2_DCM"), "+4 -145 -146");
		assert_string_equal(preset("PAPI_L2_ICM"), "+2 -169 -170");
		assert_string_equal(preset("PAPI_L2_TCM"), "+2 +4 -145 -146 -169 -170");
		assert_string_equal(
			preset("PAPI_L3_TCM"),
			"+2 +4 -145 -146 -169 -170 -147 -149 -150 -151 -171 -173 -174 -175");
		assert_string_equal(preset("PAPI_TLB_DM"), "+129");
		assert_string_equal(preset("PAPI_TLB_IM"), "+134");
		assert_string_equal(preset("PAPI_BR_MSP"), generation == 17 ? "+206" : "");
	}
}

// On AMD, and on Intel without an L3, cache-misses is not the L3's.
static void generic_presets_suit_the_vendor(void)
{
	cpu = (struct evfit_cpu){ .vendor = EVFIT_VENDOR_AMD, .has_l3 = true };
	assert_string_equal(preset("PAPI_TOT_INS"), "+instructions");
	assert_string_equal(preset("PAPI_L1_DCA"), "+L1-dcache-loads");
	assert_string_equal(preset("PAPI_L3_TCM"), "");
	assert_string_equal(preset("PAPI_LD_INS"), "");
	cpu.vendor = EVFIT_VENDOR_INTEL;
	assert_string_equal(preset("PAPI_L1_DCA"), "+L1-dcache-loads +L1-dcache-stores");
	assert_string_equal(preset("PAPI_L3_TCM"), "+cache-misses");
	cpu.has_l3 = false;
	assert_string_equal(preset("PAPI_L3_TCM"), "");
	cpu.vendor = EVFIT_VENDOR_ARM;
	assert_string_equal(preset("PAPI_BR_INS"), "+branches");
}

static const struct test_case cases[] = {
	TEST(every_row_of_papis_table_is_read, AS_CALLER),
	TEST(any_s390_has_the_basic_set, AS_CALLER),
	TEST(z13_to_z15_follow_ibms_metrics, AS_CALLER),
	TEST(z16_and_z17_follow_ibms_metrics, AS_CALLER),
	TEST(generic_presets_suit_the_vendor, AS_CALLER),
};

TEST_MAIN(cases)
