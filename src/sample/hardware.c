/* SPDX-License-Identifier: BSD-3-Clause */
/* The sources that need sampling hardware. Their events' encodings come from sysfs. */
#include <inttypes.h>

#include "base/error.h"
#include "base/text.h"
#include "decision/record.h"
#include "machine/pmu_terms.h"
#include "sample/sampler.h"

#define RING_BYTES (128 * 1024)
#define HARDWARE_EVENTS_MAX 2

#define POWER_LIMITS \
	"A sample gives a marked instruction's address, level and latency, but no TLB result."

struct hardware_event {
	const char *terms;
	enum evfit_access access; /* unknown for an event that takes both */
	uint64_t period;
};

struct hardware {
	struct source source; /* first, so that a source leads to the rest */
	const char *pmu;      /* NULL for each core PMU */
	const char *needs;    /* a file of that PMU, besides its first event if that is an alias */
	uint8_t precise;      /* the level to try first */
	uint16_t period_step, period_least; /* 0 where any period is kept to */
	uint16_t ldlat;			    /* the default threshold for loads; 0 for none */
	uint16_t ldlat_step; /* a threshold is a multiple of this, up to ldlat_most */
	uint16_t ldlat_most;
	struct hardware_event events[HARDWARE_EVENTS_MAX];
};

static const struct hardware *hardware_of(const struct evfit_sampler *sampler)
{
	return (const struct hardware *)sampler->source;
}

static const struct pmu *pmu_of(const struct hardware *hardware, size_t index)
{
	if (!hardware->pmu)
		return pmu_core(index);
	return index == 0 ? pmu_find(hardware->pmu) : NULL;
}

static int check_ldlat(const struct hardware *hardware, uint64_t ldlat)
{
	if (ldlat == 0)
		return EVFIT_OK;
	if (hardware->ldlat_step == 0 || !pmu_has(pmu_of(hardware, 0), "format/ldlat"))
		return evfit_refuse(EVFIT_EUNSUPPORTED,
				    "leave out :ldlat, and filter the samples by their latency",
				    "the %s source here has no latency threshold",
				    evfit_source_name(hardware->source.id));
	if (ldlat % hardware->ldlat_step != 0 || ldlat > hardware->ldlat_most)
		return evfit_refuse(EVFIT_EUNSUPPORTED, "give such a threshold",
				    ":ldlat must be a multiple of %d up to %d here",
				    hardware->ldlat_step, hardware->ldlat_most);
	return EVFIT_OK;
}

static bool keeps_to(const struct hardware *hardware, uint64_t period)
{
	return !hardware->period_step || period == 0 ||
	       (period % hardware->period_step == 0 && period >= hardware->period_least);
}

static enum evfit_access wanted_access(const struct evfit_sampler *sampler)
{
	if (sampler->event.kind == MEMORY_SAMPLES)
		return EVFIT_ACCESS_UNKNOWN;
	return sampler->event.kind == MEMORY_LOADS ? EVFIT_ACCESS_LOAD : EVFIT_ACCESS_STORE;
}

static int add_part(struct evfit_sampler *sampler, const struct pmu *pmu,
		    const struct hardware_event *event)
{
	const struct hardware *hardware = hardware_of(sampler);
	const uint64_t ldlat = sampler->event.ldlat ? sampler->event.ldlat : hardware->ldlat;
	char name[PMU_PATH_MAX] = "";
	struct part *part = NULL;

	text_append(name, sizeof(name), "%s/%s", pmu->id.name, event->terms);
	if (ldlat && event->access != EVFIT_ACCESS_STORE)
		text_append(name, sizeof(name), ",ldlat=%" PRIu64, ldlat);
	text_append(name, sizeof(name), "/");

	const int status = sampler_add_part(sampler, name, event->period, SAMPLE_HARDWARE, &part);

	if (status != EVFIT_OK)
		return status;
	part->access = event->access;
	part->request.min_precise = hardware->precise ? 1 : 0;
	if (!(part->request.pins & PIN_PRECISE) && !sampler->event.modifiers.max_precise)
		part->request.attr.precise_ip = hardware->precise & PRECISE_MAX;
	/* A period that is not kept to is refused last, once the source is known to open. */
	if (!keeps_to(hardware, part->request.attr.sample_period))
		part->request.attr.sample_period = sampler_default_period(sampler, event->period);
	return EVFIT_OK;
}

static int add_parts(struct evfit_sampler *sampler)
{
	const struct hardware *hardware = hardware_of(sampler);
	const enum evfit_access only = wanted_access(sampler);
	int status = check_ldlat(hardware, sampler->event.ldlat);

	sampler->ring_bytes = RING_BYTES;
	sampler->event_count = 0;
	for (size_t i = 0; i < HARDWARE_EVENTS_MAX && hardware->events[i].terms; i++) {
		const struct hardware_event *event = &hardware->events[i];

		if (only && event->access && event->access != only)
			continue;
		sampler->event_count++;
		for (size_t core = 0; status == EVFIT_OK && pmu_of(hardware, core) &&
				      core < PARTS_MAX / HARDWARE_EVENTS_MAX;
		     core++)
			status = add_part(sampler, pmu_of(hardware, core), event);
	}
	return status;
}

static int open_on_cores(struct evfit_sampler *sampler)
{
	int status = add_parts(sampler);

	for (size_t i = 0; status == EVFIT_OK && i < sampler->part_count; i++)
		status = sampler_open_part(sampler, &sampler->parts[i], sampler->target);
	return status;
}

/* Before Linux 6.2, IBS opens only on a CPU. */
static int open_ibs_on_cpus(struct evfit_sampler *sampler)
{
	const struct target machine = { .pid = -1,
					.cpu = sampler->target.cpu,
					.domain = sampler->target.domain };

	sampler->every_task = true;
	sampler->follows_tasks |= sampler->target.inherit;
	return sampler_open_part(sampler, sampler->parts, machine);
}

static int open_ibs(struct evfit_sampler *sampler)
{
	const struct hardware *hardware = hardware_of(sampler);
	int status = add_parts(sampler);

	if (status != EVFIT_OK)
		return status;
	status = sampler_open_part(sampler, sampler->parts, sampler->target);
	if (status == EVFIT_EUNSUPPORTED && sampler->target.pid != -1 &&
	    sampler->samples.count == 0 && !sampler->options.signal)
		status = open_ibs_on_cpus(sampler);
	/* No trial open by this user can tell whether the kernel's IBS follows a task. */
	if (status == EVFIT_EPERMISSION && evfit_permitted_domains() > 0)
		return evfit_refuse(EVFIT_EPERMISSION,
				    "get CAP_PERFMON, or sysctl kernel.perf_event_paranoid=0 (from "
				    "Linux 6.2, 1 is enough)",
				    "this kernel's IBS cannot leave out the kernel or other tasks, "
				    "which perf_event_paranoid %d does not let this user sample",
				    evfit_settings().paranoid);
	if (status != EVFIT_OK || sampler->samples.count == 0)
		return status;
	/* The kernel learnt to decode IBS's records just after it learnt to count lost ones. */
	if (!stream_counts_losses(sampler->samples.list))
		return evfit_refuse(EVFIT_EUNSUPPORTED, "use Linux 6.1 or later",
				    "this kernel's IBS samples carry no data address");
	if (!keeps_to(hardware, sampler->event.modifiers.period))
		return evfit_refuse(EVFIT_EINVALID, "give such a period or overflow threshold",
				    "IBS keeps only to periods that are multiples of %d, from %d",
				    hardware->period_step, hardware->period_least);
	return EVFIT_OK;
}

static bool is_in_domain(const struct evfit_sampler *sampler, const struct request *request,
			 const struct perf_event_header *record)
{
	const bool in_user =
		(record->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_USER;

	if (request->pins & PIN_DOMAIN)
		return !(in_user ? request->attr.exclude_user : request->attr.exclude_kernel);
	return sampler->target.domain & (in_user ? EVFIT_DOMAIN_USER : EVFIT_DOMAIN_KERNEL);
}

static bool is_of_target(const struct evfit_sampler *sampler, const struct evfit_sample *sample)
{
	if (sampler->target.inherit)
		return family_has(sampler->family, sample->pid, sample->time);
	return sample->tid == sampler->tid;
}

/* An event that selects no access takes every operation, perhaps of every task and mode. */
static enum verdict decode_hardware(struct evfit_sampler *sampler, const struct stream *stream,
				    const struct perf_event_header *record,
				    struct evfit_sample *sample)
{
	const enum evfit_access only = wanted_access(sampler);

	if (!decode_sample(record, &stream->format, sample))
		return SAMPLE_MALFORMED;
	if (stream->format.access)
		return SAMPLE_WANTED;
	if (!sample->access || (only && sample->access != only) ||
	    !is_in_domain(sampler, &stream->part->request, record) ||
	    (sampler->every_task && !is_of_target(sampler, sample)))
		return SAMPLE_UNWANTED;
	return SAMPLE_WANTED;
}

static void explain_ibs(const struct evfit_sampler *sampler, struct record *record)
{
	/* A rule is kept once, so this takes the place of the policy's words, which fit a count. */
	if (!sampler->samples.list[0].counter->fit.attr.exclude_kernel &&
	    !(sampler->target.domain & EVFIT_DOMAIN_KERNEL) &&
	    !(sampler->parts[0].request.pins & PIN_DOMAIN))
		record_move("no-exclude",
			    "discards the samples from kernel mode, which this kernel's IBS cannot "
			    "leave out",
			    record);
	if (sampler->every_task)
		record_note("whole-machine",
			    "this kernel's IBS watches whole CPUs: the count is of every task, and "
			    "the samples of others are discarded",
			    record);
}

/* The periods aim at a few thousand samples a second, and avoid beating with a loop. */
static const struct hardware table[] = {
	{
		.source = { .id = EVFIT_SOURCE_PEBS,
			    .description = "Memory accesses sampled by Intel PEBS",
			    .limits =
				    "A sample gives the address, level, TLB result and latency of "
				    "a "
				    "load that took longer than ldlat cycles; faster loads are not "
				    "seen. Older cores tell of a store only whether it hit L1. "
				    "Loads and stores are sampled in different ways, and cannot "
				    "be added together.",
			    .open = open_on_cores,
			    .decode = decode_hardware },
		.needs = "format/ldlat",
		.precise = 2,
		.ldlat = 30,
		.ldlat_step = 1,
		.ldlat_most = UINT16_MAX,
		.events = { { "mem-loads", EVFIT_ACCESS_LOAD, 2003 },
			    { "mem-stores", EVFIT_ACCESS_STORE, 200003 } },
	},
	{
		.source = { .id = EVFIT_SOURCE_IBS,
			    .description = "Memory accesses sampled by AMD IBS",
			    .limits =
				    "IBS tags operations of any kind: the period and the count are "
				    "of all operations, and samples that were not asked for are "
				    "discarded. Only loads that miss L1 have a latency, and some "
				    "samples have no level or address.",
			    .open = open_ibs,
			    .decode = decode_hardware,
			    .explain = explain_ibs },
		.pmu = "ibs_op",
		.needs = "format/cnt_ctl",
		.period_step = 16,
		.period_least = 144,
		.ldlat_step = 128,
		.ldlat_most = 2048,
		.events = { { "cnt_ctl=1", EVFIT_ACCESS_UNKNOWN, 16 * UINT64_C(16381) } },
	},
	{
		.source = { .id = EVFIT_SOURCE_POWER,
			    .description = "Memory accesses sampled by the POWER PMU",
			    .limits = POWER_LIMITS " Loads and stores take turns on one counter.",
			    .counts_invalid_as_lost = true,
			    .open = open_on_cores,
			    .decode = decode_hardware },
		.needs = "events/mem-loads",
		.events = { { "mem-loads", EVFIT_ACCESS_LOAD, 10007 },
			    { "mem-stores", EVFIT_ACCESS_STORE, 10007 } },
	},
	{
		.source = { .id = EVFIT_SOURCE_POWER,
			    .description = "Memory accesses sampled by the POWER8 PMU",
			    .limits = POWER_LIMITS
			    " The period and the count are of loads and stores together.",
			    .counts_invalid_as_lost = true,
			    .open = open_on_cores,
			    .decode = decode_hardware },
		.needs = "events/mem_access",
		.events = { { "mem_access", EVFIT_ACCESS_UNKNOWN, 10007 } },
	},
};

static bool is_here(const struct hardware *hardware)
{
	const struct pmu *pmu = pmu_of(hardware, 0);
	struct alias alias;

	/* Arm has a mem_access event too, which only counts. */
	if (hardware->source.id == EVFIT_SOURCE_POWER && evfit_cpu()->vendor != EVFIT_VENDOR_POWER)
		return false;
	return pmu && pmu_has(pmu, hardware->needs) &&
	       (hardware->pmu || pmu_alias(pmu, hardware->events[0].terms, &alias));
}

const struct source *hardware_source(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(table); i++)
		if (is_here(&table[i]))
			return &table[i].source;
	return NULL;
}
