/* SPDX-License-Identifier: BSD-3-Clause */
/* Each architecture's memory events. Their encodings come from sysfs. */
#include "sample/source.h"

#include "base/text.h"
#include "event/event.h"
#include "machine/pmu_terms.h"
#include "sample/decode.h"

#define POWER_SIGHT \
	"A sample gives a marked instruction's address, level and latency, but no TLB result."

/* The periods aim at a few thousand samples a second, and avoid beating with a loop. */
static const struct source hardware_sources[] = {
	{
		.id = EVFIT_SOURCE_PEBS,
		.description = "Memory accesses sampled by Intel PEBS",
		.sight = "A sample gives the address, level, TLB result and latency of a load that "
			 "took longer than ldlat cycles; faster loads are not seen. Older cores "
			 "tell of a store only whether it hit L1. Loads and stores have their own "
			 "periods.",
		.needs = "format/ldlat",
		.precise = 2,
		.ldlat = 30,
		.ldlat_step = 1,
		.ldlat_most = UINT16_MAX,
		.events = { { "mem-loads", EVFIT_ACCESS_LOAD, 2003 },
			    { "mem-stores", EVFIT_ACCESS_STORE, 200003 } },
	},
	{
		.id = EVFIT_SOURCE_IBS,
		.description = "Memory accesses sampled by AMD IBS",
		.sight =
			"IBS tags operations of any kind: the period and the count are of all "
			"operations, and samples that were not asked for are discarded. Only loads "
			"that miss L1 have a latency, and some samples have no level or address.",
		.pmu = "ibs_op",
		.needs = "format/cnt_ctl",
		.period_step = 16,
		.period_least = 144,
		.ldlat_step = 128,
		.ldlat_most = 2048,
		.events = { { "cnt_ctl=1", EVFIT_ACCESS_UNKNOWN, 16 * UINT64_C(16381) } },
	},
	{
		.id = EVFIT_SOURCE_POWER,
		.description = "Memory accesses sampled by the POWER PMU",
		.sight = POWER_SIGHT " Loads and stores take turns on one counter.",
		.needs = "events/mem-loads",
		.events = { { "mem-loads", EVFIT_ACCESS_LOAD, 10007 },
			    { "mem-stores", EVFIT_ACCESS_STORE, 10007 } },
	},
	{
		.id = EVFIT_SOURCE_POWER,
		.description = "Memory accesses sampled by the POWER8 PMU",
		.sight = POWER_SIGHT " The period and the count are of loads and stores together.",
		.needs = "events/mem_access",
		.events = { { "mem_access", EVFIT_ACCESS_UNKNOWN, 10007 } },
	},
};

const struct source fault_source = {
	.id = EVFIT_SOURCE_FAULT,
	.description = "First touches, sampled by page faults",
	.sight = "A sample tells which instruction first touched a page, not how often the page is "
		 "used. It has no level, latency or TLB result.",
	.events = { { "page-faults", EVFIT_ACCESS_UNKNOWN, 1 } },
};

static const struct pmu *pmu_of(const struct source *source, size_t index)
{
	if (!source->pmu)
		return pmu_core(index);
	return index == 0 ? pmu_find(source->pmu) : NULL;
}

static bool is_here(const struct source *source)
{
	const struct pmu *pmu = pmu_of(source, 0);
	struct alias alias;

	/* Arm has a mem_access event too, which only counts. */
	if (source->id == EVFIT_SOURCE_POWER && evfit_cpu()->vendor != EVFIT_VENDOR_POWER)
		return false;
	return pmu && pmu_has(pmu, source->needs) &&
	       (source->pmu || pmu_alias(pmu, source->events[0].terms, &alias));
}

const struct source *source_hardware(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(hardware_sources); i++)
		if (is_here(&hardware_sources[i]))
			return &hardware_sources[i];
	return NULL;
}

static int check_ldlat(const struct source *source, uint64_t ldlat)
{
	if (ldlat == 0)
		return EVFIT_OK;
	if (source->ldlat_step == 0 || !pmu_has(pmu_of(source, 0), "format/ldlat"))
		return evfit_refuse(EVFIT_EUNSUPPORTED,
				    "leave out :ldlat, and filter the samples by their latency",
				    "the %s source here has no latency threshold",
				    evfit_source_name(source->id));
	if (ldlat % source->ldlat_step != 0 || ldlat > source->ldlat_most)
		return evfit_refuse(EVFIT_EUNSUPPORTED, "give such a threshold",
				    ":ldlat must be a multiple of %d up to %d here",
				    source->ldlat_step, source->ldlat_most);
	return EVFIT_OK;
}

static bool keeps_to(const struct source *source, uint64_t period)
{
	return !source->period_step ||
	       (period % source->period_step == 0 && period >= source->period_least);
}

int source_check_period(const struct source *source, uint64_t period)
{
	if (period == 0 || keeps_to(source, period))
		return EVFIT_OK;
	return evfit_refuse(EVFIT_EINVALID, "give such a period or overflow threshold",
			    "the %s source keeps only to periods that are multiples of %d, from %d",
			    evfit_source_name(source->id), source->period_step,
			    source->period_least);
}

static int add_part(const char *name, const struct source_event *wanted, const struct spec *spec,
		    struct sample_plan *plan)
{
	const struct source *source = plan->source;
	const struct event *event = NULL;
	const int status = event_resolve(name, &event);

	if (status != EVFIT_OK)
		return status;

	struct part *part = &plan->parts[plan->part_count++];
	struct perf_event_attr *attr = &part->request.attr;

	*part = (struct part){ event->name, event->parts[0], wanted->access };
	part->request.sampled = true;
	part->request.min_precise = source->precise ? 1 : 0;
	attr->precise_ip = source->precise & PRECISE_MAX;
	attr->sample_period =
		spec->period && keeps_to(source, spec->period) ? spec->period : wanted->period;
	attr->sample_type = source == &fault_source ? SAMPLE_FAULT : SAMPLE_HARDWARE;
	return EVFIT_OK;
}

static int add_on_each_pmu(const struct source_event *wanted, const struct spec *spec,
			   struct sample_plan *plan)
{
	const struct source *source = plan->source;
	const uint64_t ldlat = spec->ldlat ? spec->ldlat : source->ldlat;
	const struct pmu *pmu = NULL;
	int status = EVFIT_OK;

	plan->event_count++;
	for (size_t i = 0; status == EVFIT_OK && i < PLAN_PARTS_MAX / SOURCE_EVENTS_MAX &&
			   (pmu = pmu_of(source, i));
	     i++) {
		char name[PMU_PATH_MAX] = "";

		text_append(name, sizeof(name), "%s/%s", pmu->id.name, wanted->terms);
		if (ldlat && wanted->access != EVFIT_ACCESS_STORE)
			text_append(name, sizeof(name), ",ldlat=%d", (int)ldlat);
		text_append(name, sizeof(name), "/");
		status = add_part(name, wanted, spec, plan);
	}
	return status;
}

int source_plan(const struct source *source, const struct spec *spec, struct sample_plan *plan)
{
	int status = check_ldlat(source, spec->ldlat);

	*plan = (struct sample_plan){ .source = source, .event_count = source == &fault_source };
	if (status != EVFIT_OK)
		return status;
	if (source == &fault_source)
		return add_part(source->events[0].terms, source->events, spec, plan);
	if (spec->kind != MEMORY_SAMPLES)
		plan->only = spec->kind == MEMORY_LOADS ? EVFIT_ACCESS_LOAD : EVFIT_ACCESS_STORE;
	for (size_t i = 0; status == EVFIT_OK && i < SOURCE_EVENTS_MAX; i++) {
		const struct source_event *event = &source->events[i];

		if (event->terms && (!plan->only || !event->access || event->access == plan->only))
			status = add_on_each_pmu(event, spec, plan);
	}
	return status;
}
