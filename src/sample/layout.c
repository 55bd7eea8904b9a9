/* SPDX-License-Identifier: BSD-3-Clause */
/* Lays a sampler's events out over CPUs, and gives them rings. */
#include "sample/sampler.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/text.h"
#include "event/event.h"
#include "machine/pmu.h"

/* Faults come up to a hundred times as fast as hardware samples. */
#define FAULT_RING_PAGES 256
#define RING_PAGES 32

#define READ_FORMAT \
	(PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING | PERF_FORMAT_LOST)

static int add_stream(struct streams *streams, const struct part *part, const struct target *target)
{
	struct stream *list = realloc(streams->list, (streams->count + 1) * sizeof(*list));

	if (!list)
		return refuse_memory();
	streams->list = list;

	const int status = stream_open(&list[streams->count], part, target);

	streams->count += status == EVFIT_OK;
	return status;
}

/* An inherited event can have a ring only on a CPU, and one that watches every task must name it.
 */
static int add_streams(struct streams *streams, const struct part *part, struct target target)
{
	const struct pmu *pmu = part->request.pmu;
	char text[4096];
	cpu_set_t cpus;
	int status = EVFIT_OK;

	if (target.cpu < 0 && !target.inherit && target.pid != -1)
		return add_stream(streams, part, &target);
	if (target.cpu >= 0)
		return pmu && !pmu_serves_cpu(pmu, target.cpu) ? EVFIT_OK
							       : add_stream(streams, part, &target);
	if (!file_read("/sys/devices/system/cpu/online", text, sizeof(text)) ||
	    !cpu_list_parse(text, &cpus))
		return evfit_refuse(EVFIT_ESYSTEM, "mount sysfs on /sys",
				    "the list of online CPUs cannot be read");
	for (target.cpu = 0; status == EVFIT_OK && target.cpu < CPU_SETSIZE; target.cpu++)
		if (CPU_ISSET((size_t)target.cpu, &cpus) &&
		    (!pmu || pmu_serves_cpu(pmu, target.cpu)))
			status = add_stream(streams, part, &target);
	return status;
}

static void use_common_clock(struct perf_event_attr *attr)
{
	attr->use_clockid = 1;
	attr->clockid = CLOCK_MONOTONIC;
	attr->read_format = READ_FORMAT;
}

static int open_part(struct evfit_sampler *sampler, struct part *part)
{
	const struct target *target = &sampler->order.target;
	const bool each = sampler->order.extras.overflow_period != 0;

	use_common_clock(&part->request.attr);
	/* A watermark of 0 is half the ring, however far that shrinks. */
	part->request.attr.watermark = !each;
	part->request.attr.wakeup_events = each;

	const int status = add_streams(&sampler->samples, part, *target);

	if (status != EVFIT_EUNSUPPORTED || sampler->plan.source->id != EVFIT_SOURCE_IBS ||
	    target->pid == -1 || sampler->samples.count > 0 || each)
		return status;

	/* Before Linux 6.2, IBS opens only on a CPU. */
	const struct target machine = { .pid = -1, .cpu = target->cpu, .domain = target->domain };

	sampler->every_task = true;
	return add_streams(&sampler->samples, part, machine);
}

static int software_part(const char *name, struct part *part)
{
	const struct event *event = NULL;
	const int status = event_resolve(name, &event);

	if (status == EVFIT_OK)
		*part = (struct part){ .name = event->name, .request = event->parts[0] };
	return status;
}

/* Changes to tasks have rings of their own, so that every loss in the others is a sample. */
static int open_tasks(struct evfit_sampler *sampler)
{
	struct perf_event_attr *attr = &sampler->task_part.request.attr;
	const bool visited = sampler->order.extras.visit != NULL;
	const int status = software_part("dummy:u", &sampler->task_part);

	if (status != EVFIT_OK)
		return status;
	use_common_clock(attr);
	attr->sample_type = SAMPLE_TASK;
	attr->sample_id_all = 1;
	attr->watermark = 1;
	attr->task = 1;
	attr->mmap = attr->mmap2 = attr->mmap_data = visited;
	attr->comm = attr->comm_exec = visited;
	return add_streams(&sampler->tasks, &sampler->task_part, sampler->order.target);
}

/* Unlike a timer, a clock of user time never interrupts a sleep. */
static int open_pacer(struct evfit_sampler *sampler)
{
	const struct target self = { .cpu = -1, .domain = EVFIT_DOMAIN_USER };
	struct request *request = &sampler->pacer_part.request;
	const int status = software_part("task-clock:u", &sampler->pacer_part);

	if (status != EVFIT_OK)
		return status;
	request->sampled = true;
	request->attr.sample_period = EVFIT_REARM_INTERVAL_MS * UINT64_C(1000000);
	return add_stream(&sampler->pacer, &sampler->pacer_part, &self);
}

static void unmap_rings(struct streams *streams)
{
	for (size_t i = 0; i < streams->count; i++)
		ring_unmap(&streams->list[i].ring);
}

static int map_rings(struct streams *streams, bool *fitted)
{
	int status = EVFIT_OK;

	for (size_t i = 0; *fitted && i < streams->count; i++) {
		struct stream *stream = &streams->list[i];

		status = ring_map(&stream->ring, stream->fd, streams->ring_pages);
		*fitted = status == EVFIT_OK && !stream->ring.shrunk;
	}
	return status;
}

/* All rings shrink together, or the first CPUs would leave none of the locked memory to the last.
 */
static int map_all_rings(struct streams *samples, struct streams *tasks)
{
	samples->ring_pages = samples->wanted_pages;
	tasks->ring_pages = tasks->wanted_pages;
	for (;;) {
		bool fitted = true;
		int status = map_rings(samples, &fitted);

		if (fitted)
			status = map_rings(tasks, &fitted);
		if (fitted || (status != EVFIT_OK && status != EVFIT_ELOCKED) ||
		    (samples->ring_pages == 1 && tasks->ring_pages == 1))
			return status;
		unmap_rings(samples);
		unmap_rings(tasks);
		if (samples->ring_pages >= tasks->ring_pages * 2 || tasks->ring_pages == 1)
			samples->ring_pages /= 2;
		else
			tasks->ring_pages /= 2;
	}
}

static int signal_overflows(const struct streams *streams, int signal)
{
	int status = EVFIT_OK;

	for (size_t i = 0; status == EVFIT_OK && i < streams->count; i++)
		status = ring_signal_overflows(streams->list[i].fd, signal);
	return status;
}

/* The kernel learnt to decode IBS's records just after it learnt to count lost ones. */
static int check_decoding(const struct evfit_sampler *sampler)
{
	if (sampler->plan.source->id != EVFIT_SOURCE_IBS ||
	    (sampler->samples.list[0].fit.attr.read_format & PERF_FORMAT_LOST))
		return EVFIT_OK;
	return evfit_refuse(EVFIT_EUNSUPPORTED, "use Linux 6.1 or later",
			    "this kernel's IBS samples carry no data address");
}

int sampler_open_streams(struct evfit_sampler *sampler)
{
	const struct evfit_sampler_extras *extras = &sampler->order.extras;
	const size_t usual = sampler->plan.source == &fault_source ? FAULT_RING_PAGES : RING_PAGES;
	int status = EVFIT_OK;

	sampler->samples.wanted_pages = extras->ring_pages ? extras->ring_pages : usual;
	sampler->tasks.wanted_pages = RING_PAGES;
	for (size_t i = 0; status == EVFIT_OK && i < sampler->plan.part_count; i++)
		status = open_part(sampler, &sampler->plan.parts[i]);
	if (status == EVFIT_OK && sampler->samples.count == 0)
		return evfit_refuse(EVFIT_EINVALID, "name an online CPU", "no PMU serves this CPU");
	if (status == EVFIT_OK)
		status = check_decoding(sampler);

	const bool follows = sampler->method || sampler->every_task;

	if (status == EVFIT_OK && (extras->visit || (follows && sampler->order.target.inherit)))
		status = open_tasks(sampler);
	if (status == EVFIT_OK && sampler->method && extras->signal)
		status = open_pacer(sampler);
	if (status == EVFIT_OK)
		status = map_all_rings(&sampler->samples, &sampler->tasks);
	if (status == EVFIT_OK)
		status = signal_overflows(&sampler->pacer, extras->signal);
	if (status == EVFIT_OK && extras->overflow_period)
		status = signal_overflows(&sampler->samples, extras->signal);
	return status;
}

static void close_streams(struct streams *streams)
{
	for (size_t i = 0; i < streams->count; i++)
		stream_close(&streams->list[i]);
	free(streams->list);
}

void sampler_close_streams(struct evfit_sampler *sampler)
{
	close_streams(&sampler->pacer);
	close_streams(&sampler->samples);
	close_streams(&sampler->tasks);
}
