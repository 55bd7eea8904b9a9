/* SPDX-License-Identifier: BSD-3-Clause */
/* The kernel's PMUs, as sysfs lists them. */
#include "machine/pmu.h"

#include <dirent.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/process.h"
#include "base/text.h"

struct pmu_list {
	size_t count;
	size_t core_count;
	size_t offline_count; /* of core types */
	const struct pmu *cores[CORE_TYPES_MAX];
	struct pmu pmus[];
};

static const struct pmu_list no_pmus;
static _Atomic(const struct pmu_list *) loaded;

static const struct {
	const char *name;
	enum pmu_kind kind;
} known_kinds[] = {
	{ "software", PMU_SOFTWARE },
	{ "tracepoint", PMU_SOFTWARE },
	{ "breakpoint", PMU_SOFTWARE },
	{ "kprobe", PMU_SOFTWARE },
	{ "uprobe", PMU_SOFTWARE },
	{ "msr", PMU_SOFTWARE },
	{ "cpu", PMU_CORE },
	{ "cpum_cf", PMU_CPUM_CF },
	{ "cpum_sf", PMU_CPUM_SF },
	{ "ibs_op", PMU_IBS },
	{ "ibs_fetch", PMU_IBS },
};

static void file_path(const struct pmu *pmu, const char *file, char path[PMU_PATH_MAX])
{
	snprintf(path, PMU_PATH_MAX, PMU_DIRECTORY "/%s/%s", pmu->id.name, file);
}

bool pmu_has(const struct pmu *pmu, const char *file)
{
	char path[PMU_PATH_MAX];

	file_path(pmu, file, path);
	return access(path, F_OK) == 0;
}

bool pmu_read(const struct pmu *pmu, const char *file, char *text, size_t size)
{
	char path[PMU_PATH_MAX];

	file_path(pmu, file, path);
	return file_read(path, text, size);
}

static enum pmu_kind kind_of(const struct pmu *pmu)
{
	char cpus[16];

	for (size_t i = 0; i < ARRAY_SIZE(known_kinds); i++)
		if (strcmp(pmu->id.name, known_kinds[i].name) == 0)
			return known_kinds[i].kind;
	if (text_after(pmu->id.name, "arm_spe"))
		return PMU_SPE;
	if (text_after(pmu->id.name, "uncore_"))
		return PMU_OTHER;
	/* A hybrid model that was sold without small cores still has their PMU. */
	if (pmu_read(pmu, "cpus", cpus, sizeof(cpus)))
		return cpus[0] ? PMU_CORE : PMU_OFFLINE;
	return pmu->id.type == PERF_TYPE_RAW ? PMU_CORE : PMU_OTHER;
}

/* Returns 0, or the errno of a shortage that would leave the list incomplete. */
static int add_pmu(struct pmu_list *list, const char *name)
{
	struct pmu *pmu = &list->pmus[list->count];
	char text[32];
	uint64_t type;

	pmu->id.name = name;
	if (!pmu_read(pmu, "type", text, sizeof(text)))
		return errno == EMFILE || errno == ENFILE || errno == ENOMEM ? errno : 0;
	if (!text_to_number(text, &type) || type > UINT32_MAX)
		return 0;
	pmu->id.name = strdup(name);
	if (!pmu->id.name)
		return ENOMEM;
	pmu->id.type = (uint32_t)type;
	pmu->kind = kind_of(pmu);
	pmu->id.core = pmu->kind == PMU_CORE || pmu->kind == PMU_CPUM_CF;
	list->count++;
	list->offline_count += pmu->kind == PMU_OFFLINE;
	if (pmu->id.core && list->core_count < CORE_TYPES_MAX)
		list->cores[list->core_count++] = pmu;
	return 0;
}

static int by_type(const void *a, const void *b)
{
	const uint32_t left = (*(const struct pmu *const *)a)->id.type;
	const uint32_t right = (*(const struct pmu *const *)b)->id.type;

	return (left > right) - (left < right);
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

static int read_list(void)
{
	struct dirent **entries = NULL;
	const int count = scandir(PMU_DIRECTORY, &entries, is_visible, alphasort);
	struct pmu_list *list;
	int error;

	if (count < 0 && (errno == EMFILE || errno == ENFILE || errno == ENOMEM))
		return errno;
	if (count < 0) {
		loaded = &no_pmus;
		return 0;
	}
	list = calloc(1, sizeof(*list) + (size_t)count * sizeof(list->pmus[0]));
	error = list ? 0 : ENOMEM;
	for (int i = 0; i < count; i++) {
		if (!error)
			error = add_pmu(list, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	if (error) {
		while (list && list->count > 0)
			free((char *)list->pmus[--list->count].id.name);
		free(list);
		return error;
	}
	/* The big cores have the lowest type. */
	qsort(list->cores, list->core_count, sizeof(const struct pmu *), by_type);
	loaded = list;
	return 0;
}

int pmu_load(void)
{
	int error = 0;

	if (loaded)
		return EVFIT_OK;
	library_lock();
	if (!loaded)
		error = read_list();
	library_unlock();
	return error ? refuse_errno(error, "reading " PMU_DIRECTORY) : EVFIT_OK;
}

static const struct pmu_list *pmu_list(void)
{
	return pmu_load() == EVFIT_OK ? loaded : &no_pmus;
}

size_t pmu_count(void)
{
	return pmu_list()->count;
}

const struct pmu *pmu_at(size_t index)
{
	const struct pmu_list *list = pmu_list();

	return index < list->count ? &list->pmus[index] : NULL;
}

const struct evfit_pmu *evfit_pmu(size_t index)
{
	const struct pmu *pmu = pmu_at(index);

	return pmu ? &pmu->id : NULL;
}

const struct pmu *pmu_find(const char *name)
{
	const struct pmu *pmu;

	for (size_t i = 0; (pmu = pmu_at(i)); i++)
		if (text_equal(pmu->id.name, name))
			break;
	return pmu;
}

const struct pmu *pmu_of_type(uint32_t type)
{
	const struct pmu *pmu;

	for (size_t i = 0; (pmu = pmu_at(i)); i++)
		if (pmu->id.type == type)
			break;
	return pmu;
}

size_t evfit_core_pmu_count(void)
{
	return pmu_list()->core_count;
}

const struct pmu *pmu_core(size_t index)
{
	const struct pmu_list *list = pmu_list();

	return index < list->core_count ? list->cores[index] : NULL;
}

bool pmu_cpus(const struct pmu *pmu, const char *file, cpu_set_t *cpus)
{
	char text[4096];

	return pmu_read(pmu, file, text, sizeof(text)) && cpu_list_parse(text, cpus);
}

bool pmu_is_core_type(const struct pmu *pmu)
{
	const struct pmu_list *list = pmu_list();

	return pmu && pmu->id.core && list->core_count + list->offline_count > 1;
}

bool pmu_serves_cpu(const struct pmu *pmu, int cpu)
{
	cpu_set_t cpus;

	if (!pmu_is_core_type(pmu) || cpu < 0 || !pmu_cpus(pmu, "cpus", &cpus))
		return true;
	return CPU_ISSET((size_t)cpu, &cpus);
}
