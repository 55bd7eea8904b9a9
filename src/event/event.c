/* SPDX-License-Identifier: BSD-3-Clause */
/* Finishes a parsed event, and keeps it for the next time that its name is used. */
#include "event/event.h"

#include <stdlib.h>
#include <string.h>

#include "base/cpus.h"
#include "base/error.h"
#include "base/process.h"
#include "base/text.h"
#include "event/draft.h"
#include "machine/pmu.h"

#define BUCKETS 512
#define INTEL_LOAD_LATENCY 0x01cd

static struct event *buckets[BUCKETS];

/* Returns the kept event of this name; where there is none, `fresh` becomes it. */
static struct event *find_or_keep(const char *name, struct event *fresh)
{
	struct event **bucket = &buckets[text_hash(name) % BUCKETS];
	struct event *event;

	library_lock();
	event = *bucket;
	while (event && strcmp(event->name, name) != 0)
		event = event->next_in_bucket;
	if (!event && fresh) {
		fresh->next_in_bucket = *bucket;
		*bucket = event = fresh;
	}
	library_unlock();
	return event;
}

static bool is_scheduler_event(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE &&
	       (attr->config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
		attr->config == PERF_COUNT_SW_CPU_MIGRATIONS ||
		attr->config == PERF_COUNT_SW_CGROUP_SWITCHES);
}

bool request_is_load_latency(const struct request *request)
{
	return request->pmu && request->pmu->kind == PMU_CORE &&
	       request->attr.type == request->pmu->id.type &&
	       (request->attr.config & 0xffff) == INTEL_LOAD_LATENCY &&
	       evfit_cpu()->vendor == EVFIT_VENDOR_INTEL;
}

/* The sockets beyond a cpu_set_t would be missing from the sum. The kernel sorts the list. */
static int check_cpumask(const struct pmu *pmu)
{
	char text[4096];
	const char *last = text;

	if (!pmu || pmu->kind != PMU_OTHER || !pmu_read(pmu, "cpumask", text, sizeof(text)))
		return EVFIT_OK;
	while (strpbrk(last, ",-"))
		last = strpbrk(last, ",-") + 1;
	if (strtoul(last, NULL, 10) < CPU_SETSIZE)
		return EVFIT_OK;
	return evfit_refuse(EVFIT_EUNSUPPORTED, "count it with perf stat -a",
			    "the PMU %s counts on CPU %.20s, and evfit takes only the first %d",
			    pmu->id.name, last, CPU_SETSIZE);
}

static int finish_part(const struct draft *draft, struct request *part)
{
	const int status = modifiers_apply(&draft->modifiers, part);

	part->kernel_only = part->kernel_only || is_scheduler_event(&part->attr);
	/* Without PEBS, the load-latency event opens and counts nothing. */
	if (request_is_load_latency(part)) {
		part->min_precise = 1;
		if (!(part->pins & PIN_PRECISE) && !part->attr.precise_ip)
			part->attr.precise_ip = 2;
	}
	return status == EVFIT_OK ? check_cpumask(part->pmu) : status;
}

/*
 * An uncore PMU counts on one CPU of each package, which its cpumask names. Writes as many of the
 * parts as there is room for, and returns their number.
 */
static size_t spread_part(struct request part, struct request *parts, size_t room)
{
	cpu_set_t cpus;
	size_t count = 0;

	part.whole_cpu =
		part.pmu && part.pmu->kind == PMU_OTHER && pmu_cpus(part.pmu, "cpumask", &cpus);
	if (!part.whole_cpu) {
		if (room > 0)
			parts[0] = part;
		return 1;
	}
	for (part.cpu = 0; part.cpu < CPU_SETSIZE; part.cpu++)
		if (CPU_ISSET((size_t)part.cpu, &cpus) && count++ < room)
			parts[count - 1] = part;
	return count;
}

static bool is_in_package(const struct request *part, int32_t package)
{
	return cpu_package(part->cpu) == package;
}

bool event_part_covers(const struct event *event, size_t index, int cpu)
{
	const struct request *part = &event->parts[index];
	const int32_t package = cpu_package(cpu);
	bool first_of_pmu = true;

	for (size_t i = 0; i < index; i++) {
		if (event->parts[i].pmu != part->pmu)
			continue;
		if (is_in_package(&event->parts[i], package))
			return false;
		first_of_pmu = false;
	}
	if (is_in_package(part, package))
		return true;
	/* A PMU for the whole machine names one CPU, and the kernel moves the event there. */
	for (size_t i = 0; first_of_pmu && i < event->part_count; i++)
		if (is_in_package(&event->parts[i], package))
			return false;
	return first_of_pmu;
}

static void keep_parts_for_cpu(struct event *event, int32_t cpu, struct request *room)
{
	size_t count = 0;

	for (size_t i = 0; i < event->part_count && count < DRAFT_PARTS_MAX; i++) {
		if (event_part_covers(event, i, cpu)) {
			room[count] = event->parts[i];
			room[count++].cpu = cpu;
		}
	}
	memcpy(event->parts, room, count * sizeof(*room));
	event->part_count = count;
}

/* The event, its parts and its texts are one allocation. */
static struct event *build(const char *name, struct draft *draft)
{
	const size_t name_size = strlen(name) + 1;
	const size_t description_size = strlen(draft->description) + 1;
	struct event *event;
	size_t count = 0;
	char *texts;

	for (size_t i = 0; i < draft->part_count; i++)
		count += spread_part(draft->parts[i], NULL, 0);
	event = calloc(1, sizeof(*event) + count * sizeof(struct request) + name_size +
				  description_size);
	if (!event)
		return NULL;
	event->parts = (struct request *)(event + 1);
	texts = (char *)(event->parts + count);
	event->name = memcpy(texts, name, name_size);
	event->description = memcpy(texts + name_size, draft->description, description_size);
	memcpy(event->unit, draft->unit, sizeof(event->unit));
	event->scale = draft->scale;
	for (size_t i = 0; i < draft->part_count; i++) {
		const size_t room = count - event->part_count;
		const size_t added =
			spread_part(draft->parts[i], event->parts + event->part_count, room);

		/* A CPU may have come online since they were counted. */
		event->part_count += added < room ? added : room;
	}
	if (event->parts[0].whole_cpu && draft->modifiers.has_cpu)
		keep_parts_for_cpu(event, draft->modifiers.cpu, draft->parts);
	return event;
}

static int check_parts(const struct event *event)
{
	for (size_t i = 1; i < event->part_count; i++)
		if (event->parts[i].whole_cpu != event->parts[0].whole_cpu)
			return evfit_refuse(EVFIT_EINVALID, "name one PMU, or one family of them",
					    "the counts of %s and %s do not add up",
					    event->parts[0].pmu->id.name,
					    event->parts[i].pmu->id.name);
	return EVFIT_OK;
}

static int parse(const char *name, struct event **event)
{
	struct draft draft = { .scale = 1,
			       .parts = malloc(DRAFT_PARTS_MAX * sizeof(*draft.parts)) };
	char copy[EVFIT_NAME_MAX + 1];
	int status = draft.parts ? pmu_load() : refuse_memory();

	snprintf(copy, sizeof(copy), "%s", name);
	if (status == EVFIT_OK)
		status = parse_name(copy, &draft);
	for (size_t i = 0; status == EVFIT_OK && i < draft.part_count; i++)
		status = finish_part(&draft, &draft.parts[i]);
	if (status == EVFIT_OK) {
		*event = build(name, &draft);
		status = *event ? check_parts(*event) : refuse_memory();
	}
	free(draft.parts);
	return status;
}

int name_clean(const char *name, char clean[EVFIT_NAME_MAX + 1])
{
	const size_t length = strnlen(name, EVFIT_NAME_MAX + 1);
	const char *start;

	if (length > EVFIT_NAME_MAX)
		return evfit_refuse(EVFIT_EINVALID, "shorten the name",
				    "the name is too long: the limit is %d bytes", EVFIT_NAME_MAX);
	memcpy(clean, name, length + 1);
	start = text_trim(clean);
	memmove(clean, start, strlen(start) + 1);
	for (const char *c = clean; *c; c++)
		if ((unsigned char)*c < ' ' && *c != '\t')
			return evfit_refuse(EVFIT_EINVALID, "give one name, on one line",
					    "the name holds a control character");
	if (*clean == '\0')
		return evfit_refuse(EVFIT_EINVALID,
				    "give a name; `evfit list` shows what works here",
				    "the name is empty");
	return EVFIT_OK;
}

int event_resolve(const char *name, const struct event **event)
{
	char clean[EVFIT_NAME_MAX + 1];
	struct event *fresh = NULL;
	int status = name_clean(name, clean);

	if (status != EVFIT_OK)
		return status;
	*event = find_or_keep(clean, NULL);
	if (*event)
		return EVFIT_OK;
	status = parse(clean, &fresh);
	if (status != EVFIT_OK) {
		free(fresh);
		return status;
	}
	*event = find_or_keep(clean, fresh);
	if (*event != fresh)
		free(fresh); /* another thread was quicker */
	return EVFIT_OK;
}
