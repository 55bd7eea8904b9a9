/* SPDX-License-Identifier: BSD-3-Clause */
/* Which of the tables of presets and metrics describe a core. A new CPU is a row here. */
#include "preset/core_kind.h"

#include <string.h>

#include "base/text.h"
#include "machine/pmu.h"

#define ARM_LIMITED 0x41
#define FUJITSU 0x46
#define APPLE 0x61
#define A64FX 0x001
#define NEOVERSE_N2 0xd49

#define MODELS_MAX 6
#define TABLES_MAX 4

struct model {
	uint16_t numbers[MODELS_MAX];
	const char *tables[TABLES_MAX];
	const char *e_core_tables[TABLES_MAX];
};

/* clang-format off */
static const struct model intel_models[] = {
	{ { 0x4e, 0x5e, 0x8e, 0x9e, 0xa5, 0xa6 }, { "client-imc", "skylake", "intel-core" }, { 0 } },
	{ { 0x55 }, { "skylake-imc", "avx512", "skylake", "intel-core" }, { 0 } },
	{ { 0x7d, 0x7e, 0xa7 }, { "client-imc", "avx512", "ice-lake", "intel-core" }, { 0 } },
	{ { 0x8c, 0x8d }, { "free-running-imc", "avx512", "ice-lake", "intel-core" }, { 0 } },
	{ { 0x6a, 0x6c }, { "ice-lake-imc", "avx512", "ice-lake", "intel-core" }, { 0 } },
	{ { 0x8f, 0xcf }, { "sapphire-imc", "avx512", "golden-cove", "intel-core" }, { 0 } },
	{ { 0xad, 0xae }, { "granite-imc", "avx512", "golden-cove", "intel-core" }, { 0 } },
	{ { 0x97, 0x9a, 0xb7, 0xba, 0xbf }, { "free-running-imc", "golden-cove", "intel-core" },
					    { "free-running-imc", "gracemont", "intel-atom" } },
	{ { 0xaa, 0xac, 0xb5 },		    { "free-running-imc", "golden-cove", "intel-core" },
					    { "free-running-imc", "crestmont", "intel-atom" } },
	{ { 0xbe }, { "free-running-imc", "gracemont", "intel-atom" }, { 0 } },
	{ { 0xaf }, { "granite-imc", "crestmont", "intel-atom" }, { 0 } },
};

static const struct model arm_models[] = {
	{ { 0xd0c }, { "neoverse-n1" }, { 0 } },
	{ { NEOVERSE_N2 }, { "neoverse-n2", "neoverse-v2", "neoverse" }, { 0 } },
	{ { 0xd40 }, { "neoverse-v1", "neoverse" }, { 0 } },
	{ { 0xd8e }, { "neoverse-n3" }, { 0 } },
	{ { 0xd4f }, { "neoverse-v2", "neoverse" }, { 0 } },
};

/* By generation, from z13 on. */
static const char *const s390_tables[][TABLES_MAX] = {
	{ "z13", "z13-z15", "z13-z17" },
	{ "z14-z15", "z13-z15", "z13-z17" },
	{ "z14-z15", "z13-z15", "z13-z17" },
	{ "z16-z17", "z13-z17" },
	{ "z17", "z16-z17", "z13-z17" },
};
/* clang-format on */

static void add(struct core_kind *kind, const char *table)
{
	size_t count = 0;

	while (kind->tables[count])
		count++;
	kind->tables[count] = table;
}

static void add_all(struct core_kind *kind, const char *const tables[TABLES_MAX])
{
	for (size_t i = 0; i < TABLES_MAX; i++)
		add(kind, tables[i]);
}

static const struct model *find_model(const struct model *models, size_t count, uint32_t number)
{
	static const struct model unknown;

	for (size_t i = 0; i < count; i++)
		for (size_t k = 0; k < MODELS_MAX && models[i].numbers[k]; k++)
			if (models[i].numbers[k] == number)
				return &models[i];
	return &unknown;
}

static void add_intel(struct core_kind *kind, const struct evfit_cpu *cpu, const char *pmu)
{
	const struct model *model = find_model(
		intel_models, cpu->family == 6 ? ARRAY_SIZE(intel_models) : 0, cpu->model);
	struct core_kind known = { { NULL } };

	if (pmu && strcmp(pmu, "cpu_atom") == 0)
		add_all(&known, model->e_core_tables);
	else if (!pmu || strcmp(pmu, "cpu") == 0 || strcmp(pmu, "cpu_core") == 0)
		add_all(&known, model->tables);
	if (cpu->smt && core_kind_has(&known, "skylake"))
		add(kind, "skylake-smt");
	add_all(kind, known.tables);
	if (cpu->has_l3 || known.tables[0])
		add(kind, "intel-with-l3");
	add(kind, "intel");
}

/* The ranges of arch/x86/kernel/cpu/amd.c. */
static const char *zen_generation(uint32_t family, uint32_t model)
{
	if (family == 0x17)
		return model <= 0x2f || (model >= 0x50 && model <= 0x5f) ? "zen1" : "zen2";
	if (family == 0x19)
		return model <= 0x0f || (model >= 0x20 && model <= 0x5f) ? "zen3" : "zen4";
	if (family == 0x1a && (model <= 0x4f || (model >= 0x60 && model <= 0x7f)))
		return "zen5";
	return NULL;
}

static void add_amd(struct core_kind *kind, const struct evfit_cpu *cpu)
{
	add(kind, zen_generation(cpu->family, cpu->model));
	if (core_kind_has(kind, "zen4") || core_kind_has(kind, "zen5"))
		add(kind, "zen4-zen5");
	if (kind->tables[0] && !core_kind_has(kind, "zen1"))
		add(kind, "zen2-zen5");
	add(kind, "amd");
}

/* /proc/cpuinfo is read for the first CPU only, which says nothing of other core types. */
static void add_arm(struct core_kind *kind, const struct evfit_cpu *cpu, bool hybrid)
{
	if (cpu->family == ARM_LIMITED && !hybrid) {
		if (cpu->model == NEOVERSE_N2 && cpu->stepping < 0x03)
			add(kind, "neoverse-n2-before-r0p3");
		add_all(kind, find_model(arm_models, ARRAY_SIZE(arm_models), cpu->model)->tables);
	}
	if (cpu->family == FUJITSU && cpu->model == A64FX)
		add(kind, "a64fx");
	if (cpu->family != APPLE)
		add(kind, "pmuv3");
	add(kind, "arm");
}

static void add_s390(struct core_kind *kind, const struct evfit_cpu *cpu)
{
	if (cpu->generation >= 13 && cpu->generation - 13 < ARRAY_SIZE(s390_tables))
		add_all(kind, s390_tables[cpu->generation - 13]);
	add(kind, "s390");
}

static struct core_kind core_kind_of(const struct evfit_cpu *cpu, const char *pmu, bool hybrid)
{
	struct core_kind kind = { { NULL } };

	if (cpu->vendor == EVFIT_VENDOR_INTEL)
		add_intel(&kind, cpu, pmu);
	else if (cpu->vendor == EVFIT_VENDOR_AMD)
		add_amd(&kind, cpu);
	else if (cpu->vendor == EVFIT_VENDOR_ARM)
		add_arm(&kind, cpu, hybrid);
	else if (cpu->vendor == EVFIT_VENDOR_S390)
		add_s390(&kind, cpu);
	else if (text_after(cpu->name, "POWER10") || text_after(cpu->name, "POWER11"))
		add(&kind, "power10");
	add(&kind, "any");
	return kind;
}

struct core_kind core_kind_here(size_t core_type)
{
	const struct pmu *pmu = pmu_core(core_type);

	return core_kind_of(evfit_cpu(), pmu ? pmu->id.name : NULL, evfit_core_pmu_count() > 1);
}

bool core_kind_has(const struct core_kind *kind, const char *table)
{
	for (size_t i = 0; kind->tables[i]; i++)
		if (strcmp(kind->tables[i], table) == 0)
			return true;
	return false;
}
