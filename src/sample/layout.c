/* SPDX-License-Identifier: BSD-3-Clause */
/* Lays a sampler's kernel events out over CPUs. */
#include <stdlib.h>
#include <time.h>

#include "base/array.h"
#include "base/error.h"
#include "base/text.h"
#include "event/event.h"
#include "machine/pmu.h"
#include "sample/sampler.h"

static int add_stream(struct evfit_sampler *sampler, struct streams *streams,
		      const struct part *part, const struct target *target)
{
	struct stream *list =
		array_reserve(streams->list, streams->count, streams->count + 1, sizeof(*list));

	if (!list)
		return refuse_memory();
	streams->list = list;

	struct counter *counter = NULL;
	const int status = counter_open(&part->request, target, &counter);

	if (status != EVFIT_OK)
		return status;
	list[streams->count++] = (struct stream){
		.sampler = sampler,
		.part = part,
		.counter = counter,
		.format = { counter->fit.attr.sample_type, counter->fit.attr.sample_period,
			    sampler->source->id, part->access },
	};
	return EVFIT_OK;
}

/* An inherited event can have a ring only on a CPU, and one for every task must name its CPU. */
static int add_streams(struct evfit_sampler *sampler, struct streams *streams,
		       const struct part *part, struct target target)
{
	const struct pmu *pmu = part->request.pmu;
	char text[4096];
	cpu_set_t cpus;
	int status = EVFIT_OK;

	if (target.cpu >= 0 && pmu && !pmu_serves_cpu(pmu, target.cpu))
		return EVFIT_OK;
	if (target.cpu >= 0 || (!target.inherit && target.pid != -1))
		return add_stream(sampler, streams, part, &target);
	if (!file_read("/sys/devices/system/cpu/online", text, sizeof(text)) ||
	    !cpu_list_parse(text, &cpus))
		return evfit_refuse(EVFIT_ESYSTEM, "mount sysfs on /sys",
				    "the list of online CPUs cannot be read");
	for (target.cpu = 0; status == EVFIT_OK && target.cpu < CPU_SETSIZE; target.cpu++)
		if (CPU_ISSET((size_t)target.cpu, &cpus) &&
		    (!pmu || pmu_serves_cpu(pmu, target.cpu)))
			status = add_stream(sampler, streams, part, &target);
	return status;
}

/* Events share a ring only if they share a clock, and each record must say whose it is. */
static int make_part(const char *name, uint64_t sample_type, struct part *part)
{
	const struct event *event = NULL;
	struct perf_event_attr *attr = &part->request.attr;
	const int status = event_resolve(name, &event);

	if (status != EVFIT_OK)
		return status;
	*part = (struct part){ .name = event->name, .request = event->parts[0] };
	attr->sample_type = sample_type;
	attr->sample_id_all = 1;
	attr->use_clockid = 1;
	attr->clockid = CLOCK_MONOTONIC;
	/* A watermark of 0 is half the ring, however large that is. */
	attr->watermark = 1;
	return EVFIT_OK;
}

int sampler_add_part(struct evfit_sampler *sampler, const char *name, uint64_t period,
		     uint64_t sample_type, struct part **part)
{
	struct part *added = &sampler->parts[sampler->part_count];
	struct perf_event_attr *attr = &added->request.attr;
	const int status = make_part(name, sample_type, added);

	if (status != EVFIT_OK)
		return status;
	sampler->part_count++;
	added->request.sampled = true;
	attr->sample_period = sampler_default_period(sampler, period);
	if (sampler->options.signal) {
		attr->watermark = 0;
		attr->wakeup_events = 1;
	}
	*part = added;
	return modifiers_apply(&sampler->event.modifiers, &added->request);
}

int sampler_open_part(struct evfit_sampler *sampler, struct part *part, struct target target)
{
	return add_streams(sampler, &sampler->samples, part, target);
}

/* An event of its own, since it runs while the sampler is stopped, and counts its own losses. */
int sampler_open_tasks(struct evfit_sampler *sampler)
{
	struct perf_event_attr *attr = &sampler->task_part.request.attr;
	const int status = make_part("dummy:u", SAMPLE_TASK, &sampler->task_part);

	if (status != EVFIT_OK)
		return status;
	attr->task = 1;
	attr->mmap = attr->mmap2 = 1;
	attr->comm = attr->comm_exec = 1;
	attr->mmap_data = sampler->options.visit != NULL;
	return add_streams(sampler, &sampler->tasks, &sampler->task_part, sampler->target);
}
