/* SPDX-License-Identifier: BSD-3-Clause */
/* Finishes a parsed event, and keeps it for the next time that its name is used. */
#include "event/event.h"

#include <stdlib.h>
#include <string.h>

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
	return status;
}

/* An uncore PMU counts on one CPU of each package, which its cpumask names. */
static size_t package_cpus(struct request *part, cpu_set_t *cpus)
{
	part->whole_cpu =
		part->pmu && part->pmu->kind == PMU_OTHER && pmu_cpus(part->pmu, "cpumask", cpus);
	return part->whole_cpu && part->cpu < 0 ? (size_t)CPU_COUNT(cpus) : 0;
}

/* The event, its parts and its texts are one allocation. */
static struct event *build(const char *name, struct draft *draft)
{
	cpu_set_t cpus;
	const size_t packages = package_cpus(&draft->parts[0], &cpus);
	const size_t count = packages ? packages : draft->part_count;
	const size_t name_size = strlen(name) + 1;
	const size_t description_size = strlen(draft->description) + 1;
	struct event *event = calloc(1, sizeof(*event) + count * sizeof(struct request) +
						name_size + description_size);
	char *texts;

	if (!event)
		return NULL;
	event->parts = (struct request *)(event + 1);
	texts = (char *)(event->parts + count);
	event->name = memcpy(texts, name, name_size);
	event->description = memcpy(texts + name_size, draft->description, description_size);
	memcpy(event->unit, draft->unit, sizeof(event->unit));
	event->scale = draft->scale;
	for (size_t cpu = 0; event->part_count < count; cpu++) {
		if (!packages) {
			event->parts[event->part_count++] = draft->parts[cpu];
		} else if (CPU_ISSET(cpu, &cpus)) {
			event->parts[event->part_count] = draft->parts[0];
			event->parts[event->part_count++].cpu = (int32_t)cpu;
		}
	}
	return event;
}

static int parse(const char *name, struct event **event)
{
	struct draft draft = { .scale = 1 };
	char copy[EVFIT_NAME_MAX + 1];
	int status = pmu_load();

	snprintf(copy, sizeof(copy), "%s", name);
	if (status == EVFIT_OK)
		status = parse_name(copy, &draft);
	for (size_t i = 0; status == EVFIT_OK && i < draft.part_count; i++)
		status = finish_part(&draft, &draft.parts[i]);
	if (status != EVFIT_OK)
		return status;
	*event = build(name, &draft);
	return *event ? EVFIT_OK : refuse_memory();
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
	if (status != EVFIT_OK)
		return status;
	*event = find_or_keep(clean, fresh);
	if (*event != fresh)
		free(fresh); /* another thread was quicker */
	return EVFIT_OK;
}
