/* SPDX-License-Identifier: BSD-3-Clause */
/* A sampler's life: creation, start, stop, totals. */
#include "sample/sampler.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "base/error.h"
#include "base/process.h"
#include "base/text.h"
#include "sample/offers.h"
#include "sample/rearm.h"

int sampler_check_owner(const struct evfit_sampler *sampler)
{
	if (sampler->process == process_generation)
		return EVFIT_OK;
	return evfit_refuse(EVFIT_EINVALID, "make a new sampler in the child",
			    "this sampler belongs to the parent process");
}

static uint32_t process_of(uint32_t tid)
{
	static const char label[] = "\nTgid:";
	char path[32];
	char status[512];

	snprintf(path, sizeof(path), "/proc/%u/status", tid);

	const char *line = file_read(path, status, sizeof(status)) ? strstr(status, label) : NULL;

	return line ? (uint32_t)strtoul(line + strlen(label), NULL, 10) : tid;
}

static int find_target(struct evfit_sampler *sampler)
{
	const struct target *target = &sampler->order.target;

	sampler->tid = (uint32_t)(target->pid ? target->pid : gettid());

	const bool self = sampler->tid == (uint32_t)gettid();
	const uint32_t pid = self ? (uint32_t)getpid() : process_of(sampler->tid);

	sampler->family.members[sampler->family.count++] = (struct member){ pid, STILL_ALIVE };
	if (!sampler->order.spec.budget || sampler->plan.source != &fault_source)
		return EVFIT_OK;
	if (target->pid == -1)
		return evfit_refuse(EVFIT_EUNSUPPORTED, "name a task, or leave out :rearm",
				    "the pages of a whole CPU's tasks cannot be re-armed");
	return rearm_choose(target->inherit || pid != (uint32_t)getpid(), &sampler->method);
}

static void describe(struct evfit_sampler *sampler)
{
	const struct source *planned = sampler->plan.source;
	const struct method *method = sampler->method;
	struct evfit_memory_source *source = &sampler->source;

	source->source = method ? EVFIT_SOURCE_REARMED : planned->id;
	source->method = method ? method->name : NULL;
	if (method) {
		text_append(source->description, sizeof(source->description),
			    "Page faults, re-armed by %s within %d%% of the CPU time", method->name,
			    (int)sampler->order.spec.budget);
		text_append(
			source->sight, sizeof(source->sight),
			"A sample tells which instruction first touched a page after it was "
			"re-armed; it is no count of accesses, and has no level, latency or TLB "
			"result. %s",
			method->sight);
	} else {
		text_append(source->description, sizeof(source->description), "%s",
			    planned->description);
		text_append(source->sight, sizeof(source->sight), "%s", planned->sight);
	}
	for (size_t i = 0; i < sampler->samples.count; i++) {
		struct stream *stream = &sampler->samples.list[i];

		stream->format = (struct sample_format){ stream->fit.attr.sample_type,
							 stream->fit.attr.sample_period,
							 planned->id, stream->part->access };
	}
}

static int for_each(struct streams *streams, int (*action)(struct stream *))
{
	int status = EVFIT_OK;

	for (size_t i = 0; status == EVFIT_OK && i < streams->count; i++)
		status = action(&streams->list[i]);
	return status;
}

static int begin(struct evfit_sampler *sampler)
{
	const int status = sampler->method ? rearm_join() : EVFIT_OK;

	if (status != EVFIT_OK)
		return status;
	sampler->delivered = sampler->discarded = sampler->throttled = 0;
	sampler->rearm_start = sampler->rearm_end = rearm_total();
	sampler->shortfalls = 0;
	sampler->running = true;
	return EVFIT_OK;
}

static void end(struct evfit_sampler *sampler)
{
	sampler->rearm_end = rearm_total();
	sampler->running = false;
	if (sampler->method)
		rearm_leave();
}

/* The task rings run from now on, so that no child escapes them. */
static int await_start(struct evfit_sampler *sampler)
{
	if (!sampler->order.target.on_exec)
		return for_each(&sampler->tasks, stream_start);

	/* An event on a CPU belongs to no task, so no exec starts it. */
	const int status =
		sampler->every_task ? for_each(&sampler->samples, stream_start) : EVFIT_OK;

	return status == EVFIT_OK ? begin(sampler) : status;
}

int sampler_create(const struct order *order, const struct source *source,
		   struct evfit_sampler **sampler)
{
	const size_t name_size = strlen(order->name) + 1;
	struct evfit_sampler *made = calloc(1, sizeof(*made) + name_size);

	if (!made)
		return refuse_memory();
	made->order = *order;
	made->order.name = memcpy(made->name, order->name, name_size);
	made->process = process_generation;
	made->poll_fd = -1;

	int status = source_plan(source, &order->spec, &made->plan);

	if (status == EVFIT_OK)
		status = find_target(made);
	if (status == EVFIT_OK)
		status = sampler_open_streams(made);
	if (status == EVFIT_OK)
		status = source_check_period(source, order->spec.period);
	if (status == EVFIT_OK)
		status = await_start(made);
	if (status != EVFIT_OK) {
		evfit_sampler_free(made);
		return status;
	}
	describe(made);
	*sampler = made;
	return EVFIT_OK;
}

void evfit_sampler_free(struct evfit_sampler *sampler)
{
	if (!sampler)
		return;
	sampler_close_streams(sampler);
	if (sampler->running && sampler->process == process_generation)
		end(sampler);
	if (sampler->poll_fd >= 0)
		close(sampler->poll_fd);
	free(sampler);
}

static int check_state(const struct evfit_sampler *sampler, bool running)
{
	const int status = sampler_check_owner(sampler);

	if (status != EVFIT_OK || sampler->running == running)
		return status;
	return evfit_refuse(EVFIT_EINVALID, running ? "start it first" : "stop it first",
			    "the sampler is %s", running ? "not running" : "already running");
}

int evfit_sampler_start(struct evfit_sampler *sampler)
{
	int status = check_state(sampler, false);

	if (status == EVFIT_OK)
		status = begin(sampler);
	if (status != EVFIT_OK)
		return status;
	status = for_each(&sampler->pacer, stream_start);
	if (status == EVFIT_OK)
		status = for_each(&sampler->samples, stream_start);
	if (status != EVFIT_OK)
		evfit_sampler_stop(sampler);
	return status;
}

int evfit_sampler_stop(struct evfit_sampler *sampler)
{
	int status = check_state(sampler, true);

	if (status != EVFIT_OK)
		return status;
	status = for_each(&sampler->samples, stream_stop);
	for_each(&sampler->pacer, stream_stop);
	end(sampler);
	return status;
}

static bool watch(int poll_fd, int fd)
{
	struct epoll_event event = { .events = EPOLLIN };

	return epoll_ctl(poll_fd, EPOLL_CTL_ADD, fd, &event) == 0;
}

static bool watch_streams(int poll_fd, const struct streams *streams)
{
	for (size_t i = 0; i < streams->count; i++)
		if (!watch(poll_fd, streams->list[i].fd))
			return false;
	return true;
}

int evfit_sampler_fd(struct evfit_sampler *sampler)
{
	if (sampler->poll_fd >= 0)
		return sampler->poll_fd;

	const int fd = epoll_create1(EPOLL_CLOEXEC);

	if (fd < 0)
		return refuse_errno(errno, "epoll_create1");
	if (watch_streams(fd, &sampler->samples) && watch_streams(fd, &sampler->tasks) &&
	    (!sampler->method || offers_fd() < 0 || watch(fd, offers_fd()))) {
		sampler->poll_fd = fd;
		return fd;
	}

	const int status = refuse_errno(errno, "epoll_ctl");

	close(fd);
	return status;
}

void evfit_sampler_rearm(struct evfit_sampler *sampler)
{
	if (sampler->method && sampler->running && sampler->process == process_generation)
		sampler->shortfalls |= rearm_turn(&sampler->family, sampler->method,
						  (int64_t)sampler->order.spec.budget);
}

static bool holds(const struct streams *streams, int fd)
{
	for (size_t i = 0; i < streams->count; i++)
		if (streams->list[i].fd == fd)
			return true;
	return false;
}

enum evfit_signalled evfit_sampler_signalled(const struct evfit_sampler *sampler, int fd)
{
	if (holds(&sampler->pacer, fd))
		return EVFIT_SIGNALLED_REARM;
	return holds(&sampler->samples, fd) ? EVFIT_SIGNALLED_SAMPLE : EVFIT_SIGNALLED_NOTHING;
}

const struct evfit_memory_source *evfit_sampler_source(const struct evfit_sampler *sampler)
{
	return &sampler->source;
}
