/* SPDX-License-Identifier: BSD-3-Clause */
/* Substitutes for the scheduler's events. Their sources always count, so switching is bookkeeping.
 */
#include "counter/substitute.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/error.h"
#include "counter/counter.h"
#include "counter/switches.h"
#include "machine/migrations.h"

struct totals {
	uint64_t count;
	uint64_t time;
};

struct substitute {
	struct switches *switches; /* NULL where it counts migrations */
	pid_t task;
	bool on;
	struct totals before; /* of the earlier times that it was on */
	struct totals base;   /* the source's, when it was switched on */
};

static int read_source(const struct substitute *substitute, struct totals *totals)
{
	struct timespec now = { 0, 0 };

	clock_gettime(CLOCK_MONOTONIC, &now);
	totals->time = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
	if (substitute->switches)
		return switches_count(substitute->switches, &totals->count);
	if (migrations_count(substitute->task, &totals->count))
		return EVFIT_OK;
	return evfit_refuse(EVFIT_ENOTCOUNTED, "stop the set before the task ends",
			    "the migrations of task %d cannot be read from /proc any more",
			    substitute->task);
}

int substitute_open(const struct fit *fit, struct substitute **substitute)
{
	struct substitute *fresh = calloc(1, sizeof(*fresh));
	int status = EVFIT_OK;

	if (!fresh)
		return refuse_memory();
	fresh->task = fit->pid ? fit->pid : gettid();
	if (fit->substitute == SUBSTITUTE_SWITCH_RECORDS)
		status = switches_open(fit, &fresh->switches);
	if (status == EVFIT_OK)
		*substitute = fresh;
	else
		free(fresh);
	return status;
}

void substitute_close(struct substitute *substitute)
{
	if (substitute)
		switches_close(substitute->switches);
	free(substitute);
}

int substitute_read(const struct substitute *substitute, uint64_t *count, uint64_t *time)
{
	struct totals now = substitute->base;
	const int status = substitute->on ? read_source(substitute, &now) : EVFIT_OK;

	if (status != EVFIT_OK)
		return status;
	*count = substitute->before.count + rise(substitute->base.count, now.count);
	*time = substitute->before.time + rise(substitute->base.time, now.time);
	return EVFIT_OK;
}

int substitute_switch(struct substitute *substitute, bool on)
{
	struct totals *before = &substitute->before;
	int status;

	if (on)
		status = read_source(substitute, &substitute->base);
	else
		status = substitute_read(substitute, &before->count, &before->time);
	/* A source that has failed stays on, so that later reads fail too. */
	if (status == EVFIT_OK)
		substitute->on = on;
	return status;
}
