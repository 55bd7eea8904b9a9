// SPDX-License-Identifier: BSD-3-Clause
// The open events of this process. A simulated one is backed by a real page-fault event.
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "model.h"

enum {
	FAULTS_A_SAMPLE_BY_FREQUENCY = 16
};

static struct event events[MAX_FDS];
static int fd_limit;

struct event *event_of(int fd)
{
	return fd >= 0 && fd < fd_limit && events[fd].open ? &events[fd] : NULL;
}

struct event *event_after(const struct event *event)
{
	for (int fd = event ? event->fd + 1 : 0; fd < fd_limit; fd++)
		if (events[fd].open)
			return &events[fd];
	return NULL;
}

static bool is_simulated(const struct event *event)
{
	return !(event->pmu->driver->flags & HOST);
}

static uint64_t period_in_faults(const struct event *event, uint64_t period)
{
	const double weight = (double)event->weight * (event->cpu < 0 ? event->pmu->share : 1);
	uint64_t faults;

	if (weight <= 0)
		return INT64_MAX;
	if (event->attr.freq)
		return FAULTS_A_SAMPLE_BY_FREQUENCY;
	faults = (uint64_t)((double)period / weight + 0.5);
	return faults ? faults : 1;
}

static struct perf_event_attr backing_attr(const struct event *event)
{
	struct perf_event_attr attr = event->attr;

	attr.size = sizeof(attr);
	if (!is_simulated(event))
		return attr;
	attr.type = PERF_TYPE_SOFTWARE;
	attr.config = PERF_COUNT_SW_PAGE_FAULTS;
	attr.config1 = attr.config2 = 0;
	attr.exclude_user = 0;
	attr.exclude_kernel = 1;
	attr.precise_ip = 0;
	attr.freq = 0;
	if (attr.sample_period)
		attr.sample_period = period_in_faults(event, attr.sample_period);
	return attr;
}

static long open_backing(const struct event *event, int group, unsigned long flags)
{
	struct perf_event_attr attr = backing_attr(event);
	long fd;

	if (event->pmu->driver->flags & CPU_ONLY && setting("own_faults"))
		return NEXT(syscall)(SYS_perf_event_open, &attr, 0, -1, group, flags);
	fd = NEXT(syscall)(SYS_perf_event_open, &attr, event->pid, event->cpu, group, flags);
	if (fd >= 0 || errno != EACCES)
		return fd;
	/* The simulated user may do more than the real one: count what the host allows. */
	attr.exclude_kernel = 1;
	return NEXT(syscall)(SYS_perf_event_open, &attr, event->pid == -1 ? 0 : event->pid,
			     event->cpu, group, flags);
}

static void keep(const struct event *admitted, int fd)
{
	struct event *event = &events[fd];

	*event = *admitted;
	event->fd = fd;
	event->open = true;
	event->enabled = !event->attr.disabled || event->attr.enable_on_exec;
	event->weight = is_simulated(event) ? event->weight * (uint64_t)setting("count_scale") : 1;
	if (admitted->leader == admitted) {
		event->leader = event;
	} else {
		struct event *last = event->leader;

		while (last->sibling)
			last = last->sibling;
		last->sibling = event;
	}
	if (fd >= fd_limit)
		fd_limit = fd + 1;
	if (event->leader->enabled)
		reschedule();
}

long event_open(struct perf_event_attr *attr, pid_t pid, int cpu, int group, unsigned long flags)
{
	struct event event = { .pid = pid ? pid : gettid(), .cpu = cpu, .fd = -1, .generic = -1 };
	const struct perf_event_attr asked = *attr;
	int error;

	event.leader =
		event_of(group) && !(flags & PERF_FLAG_FD_NO_GROUP) ? event_of(group) : &event;
	event.share = 1;
	error = -admit(&event, attr, flags);
	if (!error) {
		event.fd = (int)open_backing(&event, group, flags);
		error = event.fd < 0 ? errno : 0;
		event.rule = "host";
	}
	if (event.fd >= MAX_FDS) {
		NEXT(close)(event.fd);
		error = EMFILE;
	}
	log_open(&event, &asked, pid, group, error);
	if (error) {
		errno = error;
		return -1;
	}
	keep(&event, event.fd);
	return event.fd;
}

static void apply_ioctl(struct event *event, unsigned long request)
{
	if (request == PERF_EVENT_IOC_RESET)
		event->count = (struct tally){ 0 };
	else
		event->enabled = request != PERF_EVENT_IOC_DISABLE;
}

int event_ioctl(struct event *event, unsigned long request, void *argument)
{
	uint64_t period;
	int result;

	log_ioctl(event->fd, request, argument);
	if (request == PERF_EVENT_IOC_PERIOD && is_simulated(event) && *(uint64_t *)argument) {
		period = period_in_faults(event, *(uint64_t *)argument);
		argument = &period;
	}
	result = NEXT(ioctl)(event->fd, request, argument);
	if (result || (request != PERF_EVENT_IOC_ENABLE && request != PERF_EVENT_IOC_DISABLE &&
		       request != PERF_EVENT_IOC_RESET && request != PERF_EVENT_IOC_REFRESH))
		return result;
	if (request != PERF_EVENT_IOC_REFRESH && (uintptr_t)argument & PERF_IOC_FLAG_GROUP)
		for (struct event *member = event->leader; member; member = member->sibling)
			apply_ioctl(member, request);
	else
		apply_ioctl(event, request);
	if (request == PERF_EVENT_IOC_ENABLE || request == PERF_EVENT_IOC_REFRESH)
		reschedule();
	return 0;
}

/* perf_group_detach(): the members of a closed leader each become a group of one. */
void event_close(struct event *event)
{
	struct event *other = event->leader;

	log_line("close fd=%d", event->fd);
	pages_unmap(event);
	event->open = false;
	if (other != event) {
		while (other->sibling != event)
			other = other->sibling;
		other->sibling = event->sibling;
		return;
	}
	for (struct event *next = event->sibling; (other = next);) {
		next = other->sibling;
		other->leader = other;
		other->sibling = NULL;
	}
}
