/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * libpfm4's tables. Once initialised, libpfm4 only reads them. It is never terminated here,
 * since the process may have other users of it.
 */
#include "event/libpfm.h"

#include <perfmon/pfmlib_perf_event.h>
#include <stdatomic.h>
#include <string.h>

#include "base/error.h"
#include "base/process.h"
#include "base/text.h"

#define TABLES_MAX 32
#define MASKS_SHOWN 300
#define ALL_LEVELS (PFM_PLM0 | PFM_PLM3 | PFM_PLMH)

static struct evfit_table tables[TABLES_MAX];
static size_t table_count;
static atomic_bool tables_read;

/* Tables that every CPU of a family shares, and so describe none in particular. */
static bool is_common(const char *name)
{
	return strcmp(name, "ix86arch") == 0 || text_after(name, "perf");
}

static void add_table(const pfm_pmu_info_t *info)
{
	bool main = info->type == PFM_PMU_TYPE_CORE && !is_common(info->name);

	/* Zen 1 has an old second name. */
	if (strcmp(info->name, "amd64_fam17h") == 0 || table_count == TABLES_MAX)
		return;
	for (size_t i = 0; i < table_count; i++)
		main = main && !tables[i].main;
	tables[table_count++] = (struct evfit_table){
		.name = info->name,
		.id = (int32_t)info->pmu,
		.events = (uint32_t)info->nevents,
		.counters = info->num_cntrs > 0
				    ? (uint32_t)(info->num_cntrs + info->num_fixed_cntrs)
				    : 0,
		.main = main,
	};
}

static void read_tables(void)
{
	/* Not up to PFM_PMU_MAX: the library at run time may be newer than its header. */
	for (unsigned int id = 0;; id++) {
		pfm_pmu_info_t info = { .size = sizeof(info) };
		const int result = pfm_get_pmu_info((pfm_pmu_t)id, &info);

		if (result == PFM_ERR_INVAL || result == PFM_ERR_NOINIT)
			return;
		if (result == PFM_SUCCESS && info.name && info.is_present &&
		    info.type != PFM_PMU_TYPE_UNCORE)
			add_table(&info);
	}
}

/* Every time, since another user may have terminated the library. */
static void initialise(void)
{
	library_lock();
	pfm_initialize();
	if (!tables_read)
		read_tables();
	tables_read = true;
	library_unlock();
}

const struct evfit_table *evfit_table(size_t index)
{
	if (!tables_read)
		initialise();
	return index < table_count ? &tables[index] : NULL;
}

static int append_mask(const char *name, const char *description, void *masks)
{
	const char *mask = strrchr(name, ':') + 1;

	(void)description;
	if (strlen(masks) + strlen(mask) + sizeof(" ...") >= MASKS_SHOWN) {
		text_append(masks, MASKS_SHOWN, " ...");
		return 1;
	}
	text_append(masks, MASKS_SHOWN, " %s", mask);
	return 0;
}

static int refuse_encoding(const char *name, int result)
{
	const char *table_end = strstr(name, "::");
	const char *start = table_end ? table_end + 2 : name;
	char event[EVFIT_NAME_MAX + 1];
	char masks[MASKS_SHOWN] = "";

	if (result == PFM_ERR_NOMEM)
		return refuse_memory();
	snprintf(event, sizeof(event), "%.*s", (int)(start + strcspn(start, ":.") - name), name);
	libpfm_each_qualifier(event, false, append_mask, masks);
	return evfit_refuse(EVFIT_EINVALID,
			    "choose a form that papi_native_avail shows, or give the code as "
			    "cpu/event=N,umask=N/, which `perf list --details` prints for "
			    "each of perf's names",
			    "libpfm4 knows the event, but not in this form: %s%s%s",
			    pfm_strerror(result), masks[0] ? "; its unit masks are" : "", masks);
}

/*
 * Where libpfm4's event and unit mask differ from Intel's, and so count something else. A row stops
 * applying when libpfm4 is mended.
 */
static const struct correction {
	const char *event, *mask;
	uint16_t wrong, right;
	uint16_t config1;
} corrections[] = {
	{ "TOPDOWN", "BACKEND_BOUND_SLOTS", 0x0200, 0x02a4, 0 },
	{ "TOPDOWN", "BAD_SPEC_SLOTS", 0x0400, 0x04a4, 0 },
	{ "TOPDOWN", "BR_MISPREDICT_SLOTS", 0x0800, 0x08a4, 0 },
	{ "TOPDOWN", "MEMORY_BOUND_SLOTS", 0x1000, 0x10a4, 0 },
	{ "MEM_LOAD_MISC_RETIRED", "UC", 0x04c4, 0x04d4, 0 },
	{ "MEM_TRANS_RETIRED", "STORE_SAMPLE", 0x03cd, 0x02cd, 0 },
	{ "INT_MISC", "UNKNOWN_BRANCH_CYCLES", 0x07ad, 0x40ad, 0x7 },
	{ "EXE", "AMX_BUSY", 0x01b7, 0x02b7, 0 },
	{ "UOPS_RETIRED", "MS", 0x08c2, 0x04c2, 0x8 },
};

static void correct(const char *name, const char *event, struct perf_event_attr *attr)
{
	for (size_t i = 0; i < ARRAY_SIZE(corrections); i++) {
		const struct correction *row = &corrections[i];

		if ((uint16_t)attr->config == row->wrong && strcmp(event, row->event) == 0 &&
		    strcasestr(name, row->mask)) {
			attr->config ^= row->wrong ^ row->right;
			attr->config1 = row->config1;
		}
	}
}

int libpfm_encode(const char *name, struct encoding *encoding)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	pfm_perf_encode_arg_t argument = { .attr = &attr, .size = sizeof(argument) };
	pfm_event_info_t event = { .size = sizeof(event) };
	pfm_pmu_info_t table = { .size = sizeof(table) };
	int result;

	initialise();
	result = pfm_get_os_event_encoding(name, ALL_LEVELS, PFM_OS_PERF_EVENT_EXT, &argument);
	if (result == PFM_ERR_NOTFOUND || result == PFM_ERR_NOINIT || result == PFM_ERR_NOTSUPP)
		return 0;
	if (result == PFM_SUCCESS)
		result = pfm_get_event_info(argument.idx, PFM_OS_PERF_EVENT_EXT, &event);
	if (result == PFM_SUCCESS)
		result = pfm_get_pmu_info(event.pmu, &table);
	if (result != PFM_SUCCESS)
		return refuse_encoding(name, result);
	if (table.type == PFM_PMU_TYPE_UNCORE)
		return evfit_refuse(EVFIT_EUNKNOWN,
				    "add it to a set of PAPI's perf_event_uncore component, or "
				    "write it as pmu/alias/",
				    "this is an event of the uncore table %s", table.name);
	correct(name, event.name, &attr);
	*encoding = (struct encoding){
		.type = attr.type,
		.config = attr.config,
		.config1 = attr.config1,
		.config2 = attr.config2,
		.exclude_guest = attr.exclude_guest,
		.precise = attr.precise_ip != 0,
		.any_core_type = is_common(table.name),
		.description = event.desc,
	};
	return 1;
}

int libpfm_each_event(const struct evfit_table *table, libpfm_visitor *visit, void *argument)
{
	pfm_pmu_info_t info = { .size = sizeof(info) };
	int result = 0;

	initialise();
	if (pfm_get_pmu_info((pfm_pmu_t)table->id, &info) != PFM_SUCCESS)
		return 0;
	for (int index = info.first_event; index >= 0 && !result;
	     index = pfm_get_event_next(index)) {
		pfm_event_info_t event = { .size = sizeof(event) };
		char name[EVFIT_NAME_MAX + 1];

		if (pfm_get_event_info(index, PFM_OS_PERF_EVENT_EXT, &event) != PFM_SUCCESS ||
		    strcmp(event.desc, "tracepoint") == 0)
			continue;
		snprintf(name, sizeof(name), "%s::%s", table->name, event.name);
		result = visit(name, event.desc, argument);
	}
	return result;
}

int libpfm_each_qualifier(const char *name, bool attributes, libpfm_visitor *visit, void *argument)
{
	pfm_event_info_t event = { .size = sizeof(event) };
	const char *table_end = strstr(name, "::");
	int result = 0;
	int index;

	if (strchr(table_end ? table_end + 2 : name, ':'))
		return 0;
	initialise();
	index = pfm_find_event(name);
	if (index < 0 || pfm_get_event_info(index, PFM_OS_PERF_EVENT_EXT, &event) != PFM_SUCCESS)
		return 0;
	for (int i = 0; i < event.nattrs && !result; i++) {
		pfm_event_attr_info_t info = { .size = sizeof(info) };
		char qualified[EVFIT_NAME_MAX + 1];
		bool is_mask;

		if (pfm_get_event_attr_info(index, i, PFM_OS_PERF_EVENT_EXT, &info) != PFM_SUCCESS)
			continue;
		is_mask = info.type == PFM_ATTR_UMASK;
		if (!is_mask && !(attributes && info.ctrl == PFM_ATTR_CTRL_PMU))
			continue;
		snprintf(qualified, sizeof(qualified), "%s:%s%s", name, info.name,
			 is_mask ? "" : "=0");
		result = visit(qualified, info.desc, argument);
	}
	return result;
}
