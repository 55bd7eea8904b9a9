/* SPDX-License-Identifier: BSD-3-Clause */
/* A sampler's life: creation, start and stop. */
#include "sample/sampler.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "base/error.h"
#include "base/process.h"
#include "base/text.h"
#include "sample/plans.h"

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

	if (tid == (uint32_t)gettid())
		return (uint32_t)getpid();
	snprintf(path, sizeof(path), "/proc/%u/status", tid);

	const char *line = file_read(path, status, sizeof(status)) ? strstr(status, label) : NULL;

	return line ? (uint32_t)strtoul(line + strlen(label), NULL, 10) : tid;
}

static int for_each(struct streams *streams, int (*action)(struct counter *))
{
	int status = EVFIT_OK;

	for (size_t i = 0; status == EVFIT_OK && i < streams->count; i++)
		status = action(streams->list[i].counter);
	return status;
}

static int follow_tasks(struct evfit_sampler *sampler)
{
	if (sampler->every_task && sampler->target.inherit) {
		sampler->family = family_new(sampler->pid);
		if (!sampler->family)
			return refuse_memory();
	}
	if (!sampler->follows_tasks || (sampler->output != sampler && sampler->output->tasks.count))
		return EVFIT_OK;
	return sampler_open_tasks(sampler);
}

static int give_rings(struct evfit_sampler *sampler)
{
	struct evfit_sampler *output = sampler->output;
	const size_t asked = sampler->options.ring_bytes;
	int status = EVFIT_OK;

	if (output == sampler)
		status = rings_map(&sampler->rings, &sampler->samples, &sampler->tasks,
				   sampler->tid, asked ? asked : sampler->ring_bytes);
	if (status == EVFIT_OK)
		status = rings_connect(&output->rings, &sampler->samples);
	if (status == EVFIT_OK)
		status = rings_connect(&output->rings, &sampler->tasks);
	for (size_t i = 0; status == EVFIT_OK && i < sampler->samples.count; i++)
		if (sampler->options.signal)
			status = ring_signal_overflows(sampler->samples.list[i].counter->fd,
						       sampler->options.signal);
	return status;
}

/* Changes to tasks are followed from now on, so that no child or mapping escapes. */
static int await_start(struct evfit_sampler *sampler)
{
	if (!sampler->target.on_exec)
		return for_each(&sampler->tasks, counter_start);
	sampler->running = true;
	/* An event on a CPU belongs to no task, so no exec starts it. */
	return sampler->every_task ? for_each(&sampler->samples, counter_start) : EVFIT_OK;
}

static int open_all(struct evfit_sampler *sampler)
{
	int status = sampler->source->open(sampler);

	if (status == EVFIT_OK && sampler->samples.count == 0)
		return evfit_refuse(EVFIT_EINVALID, "name an online CPU", "no PMU serves this CPU");
	if (status == EVFIT_OK)
		status = follow_tasks(sampler);
	if (status == EVFIT_OK)
		status = give_rings(sampler);
	return status == EVFIT_OK ? await_start(sampler) : status;
}

int sampler_create(const struct order *order, const struct source *source,
		   struct evfit_sampler **sampler)
{
	struct evfit_sampler *output = order->options.output;
	const size_t name_size = strlen(order->name) + 1;
	const uint32_t tid = (uint32_t)(order->target.pid ? order->target.pid : gettid());

	if (output && (output->output != output || output->process != process_generation))
		return evfit_refuse(EVFIT_EINVALID, "name a sampler that has rings of its own",
				    "the output sampler has no rings in this process");

	struct evfit_sampler *made = malloc(sizeof(*made) + name_size);

	if (!made)
		return refuse_memory();
	*made = (struct evfit_sampler){
		.event = order->event,
		.target = order->target,
		.options = order->options,
		.source = source,
		.about = { source->id, source->description, source->limits, NULL },
		.process = process_generation,
		.pid = process_of(tid),
		.tid = tid,
		.event_count = 1,
		.follows_tasks = order->options.visit != NULL,
		.output = output ? output : made,
		.poll_fd = -1,
	};
	memcpy(made->name, order->name, name_size);
	if (output) {
		made->next = output->next;
		output->next = made;
	}

	const int status = open_all(made);

	if (status == EVFIT_OK)
		*sampler = made;
	else
		evfit_sampler_free(made);
	return status;
}

static void leave_output(struct evfit_sampler *sampler)
{
	struct evfit_sampler *output = sampler->output;

	for (struct evfit_sampler *other = output; other; other = other->next) {
		if (other->next == sampler)
			other->next = sampler->next;
		if (output == sampler)
			other->output = NULL;
	}
	if (output) {
		rings_disconnect(&output->rings, &sampler->samples);
		rings_disconnect(&output->rings, &sampler->tasks);
	}
}

static void close_streams(struct streams *streams)
{
	for (size_t i = 0; i < streams->count; i++)
		counter_close(streams->list[i].counter);
	free(streams->list);
}

void evfit_sampler_free(struct evfit_sampler *sampler)
{
	if (!sampler)
		return;
	leave_output(sampler);
	rings_free(&sampler->rings);
	close_streams(&sampler->samples);
	close_streams(&sampler->tasks);
	if (sampler->poll_fd >= 0)
		close(sampler->poll_fd);
	plans_free(sampler->plans);
	free(sampler->family);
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

	if (status != EVFIT_OK)
		return status;
	sampler_drop_samples(sampler);
	sampler->delivered = sampler->discarded = sampler->invalid = sampler->throttled = 0;
	sampler->running = true;
	status = for_each(&sampler->samples, counter_start);
	if (status != EVFIT_OK)
		evfit_sampler_stop(sampler);
	return status;
}

int evfit_sampler_stop(struct evfit_sampler *sampler)
{
	const int status = check_state(sampler, true);

	if (status != EVFIT_OK)
		return status;
	sampler->running = false;
	return for_each(&sampler->samples, counter_stop);
}

int evfit_sampler_fd(struct evfit_sampler *sampler)
{
	if (sampler->poll_fd >= 0)
		return sampler->poll_fd;

	const int fd = epoll_create1(EPOLL_CLOEXEC);

	if (fd < 0)
		return refuse_errno(errno, "epoll_create1");
	for (size_t i = 0; i < sampler->rings.count; i++) {
		struct epoll_event event = { .events = EPOLLIN };

		if (epoll_ctl(fd, EPOLL_CTL_ADD, sampler->rings.list[i].fd, &event) != 0) {
			const int status = refuse_errno(errno, "epoll_ctl");

			close(fd);
			return status;
		}
	}
	sampler->poll_fd = fd;
	return fd;
}

bool evfit_sampler_owns(const struct evfit_sampler *sampler, int fd)
{
	for (size_t i = 0; i < sampler->samples.count; i++)
		if (sampler->samples.list[i].counter->fd == fd)
			return true;
	return false;
}

const struct evfit_sample_source *evfit_sampler_source(const struct evfit_sampler *sampler)
{
	return &sampler->about;
}
