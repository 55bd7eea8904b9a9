// SPDX-License-Identifier: BSD-3-Clause
// A libFuzzer target: any text as a format file, a CPU list, cpuinfo and service_levels.
#include "fuzz.h"
#include "machine/cpu.h"
#include "machine/pmu_terms.h"

// The greatest value fills exactly the field, and no greater one fits.
static void check_field(const struct field *field)
{
	const int width = __builtin_popcountll(field->mask);
	struct perf_event_attr attr = { 0 };
	uint64_t greatest;

	require(width > 0 && field->word <= 2);
	greatest = UINT64_MAX >> (64 - width);
	require(field_store(field, greatest, &attr));
	require(width == 64 || !field_store(field, greatest + 1, &attr));
	require((attr.config | attr.config1 | attr.config2) == field->mask);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	char *text = text_of(bytes, size);
	struct evfit_cpumf cpumf;
	struct evfit_cpu cpu;
	struct field field;
	cpu_set_t cpus;

	if (field_parse(text, &field))
		check_field(&field);
	if (cpu_list_parse(text, &cpus))
		require(text[0] >= '0' && text[0] <= '9');
	cpu_parse(text, &cpu);
	require(!strchr(cpu.name, '\n'));
	cpumf_parse(text, &cpumf);
	require(cpumf.counters || cpumf.authorisation == 0);
	free(text);
	return 0;
}
