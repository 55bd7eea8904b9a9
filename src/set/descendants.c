/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Tells whether inherited events have living copies. The kernel refuses to read a group, with
 * ECHILD, once it has gained a member that a descendant's copy lacks.
 */
#include "set/descendants.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>

#include "base/error.h"
#include "event/event.h"

/* A thread that was joined may take a moment more to drop its events. */
#define EXIT_WAIT_MS 100

static int open_probe(struct descendants *descendants, struct request request,
		      const struct target *target)
{
	struct counter *leader;
	struct fit fit;
	int status;

	request.attr.read_format = GROUP_READ_FORMAT;
	status = policy_fit(&request, target, &fit);
	if (status != EVFIT_OK)
		return status;
	descendants->probe = calloc(1, sizeof(*descendants->probe));
	if (!descendants->probe)
		return refuse_memory();
	return group_add(descendants->probe, &request, target, &fit, 0, &leader);
}

int descendants_watch(struct descendants *descendants, const struct target *target)
{
	struct target alone = { .pid = target->pid, .cpu = -1, .domain = EVFIT_DOMAIN_USER };
	const struct event *clock;
	int status;

	if (descendants->probe || !target->inherit || target->on_exec || target->pid < 0)
		return EVFIT_OK;
	descendants->task = target->pid ? target->pid : gettid();
	status = event_resolve("cpu-clock", &clock);
	/* Where a child inherits every event, a context switch can swap its copies with ours. */
	if (status == EVFIT_OK)
		status = counter_open(&clock->parts[0], &alone, &descendants->anchor);
	alone.inherit = true;
	if (status == EVFIT_OK)
		status = open_probe(descendants, clock->parts[0], &alone);
	if (status != EVFIT_OK)
		descendants_forget(descendants);
	return status;
}

void descendants_forget(struct descendants *descendants)
{
	group_free(descendants->probe);
	counter_close(descendants->anchor);
	*descendants = (struct descendants){ .probe = NULL };
}

static bool has_stale_copies(const struct group *probe)
{
	const struct timespec millisecond = { 0, 1000000 };
	struct group_record record;

	for (int waited = 0; waited < EXIT_WAIT_MS; waited++) {
		if (read(probe->fd, &record, sizeof(record)) >= 0 || errno != ECHILD)
			return false;
		nanosleep(&millisecond, NULL);
	}
	return true;
}

int descendants_require_none(const struct descendants *descendants)
{
	const struct group *probe = descendants->probe;
	struct fit sibling;
	bool alive;
	int fd;

	if (!probe)
		return EVFIT_OK;
	if (!group_is_open(probe))
		return evfit_refuse(EVFIT_EINVALID, "make a new set",
				    "the program has closed the descriptors of this inherited set");
	sibling = probe->members[0]->fit;
	sibling.pid = descendants->task;
	fd = policy_open_plain(&sibling, probe->fd);
	if (fd == EVFIT_EINVALID)
		return EVFIT_OK; /* the task itself has ended */
	if (fd < 0)
		return fd;
	alive = has_stale_copies(probe);
	close(fd);
	if (!alive)
		return EVFIT_OK;
	return evfit_refuse(
		EVFIT_EINVALID,
		"complete the set before other threads or children start, and start it in "
		"the thread that made it",
		"threads or children have inherited this set, and would go uncounted if "
		"it changed now");
}
