/* SPDX-License-Identifier: BSD-3-Clause */
/* Keeps the list of followed processes, in a fixed table because a drain must not allocate. */
#include "sample/family.h"

#include <stdlib.h>

struct family *family_new(uint32_t founder)
{
	struct family *family = calloc(1, sizeof(*family));

	if (family)
		family->members[family->count++] = (struct member){ .pid = founder, .threads = 1 };
	return family;
}

static size_t place_of(const struct family *family, uint32_t pid)
{
	size_t place = 0;

	while (place < family->count && family->members[place].pid != pid)
		place++;
	return place;
}

/* A full table gives up the process that ended first, and never a live one. */
static struct member *free_place(struct family *family)
{
	struct member *oldest = NULL;

	if (family->count < FAMILY_MAX)
		return &family->members[family->count++];
	for (struct member *member = family->members; member < family->members + FAMILY_MAX;
	     member++)
		if (member->threads == 0 && (!oldest || member->last_exit < oldest->last_exit))
			oldest = member;
	return oldest;
}

void family_note(struct family *family, const struct evfit_task_record *task)
{
	if (task->change != EVFIT_TASK_FORK && task->change != EVFIT_TASK_EXIT)
		return;

	const size_t place = place_of(family, task->pid);
	struct member *member = &family->members[place];

	if (place == family->count) {
		member = free_place(family);
		if (!member)
			return;
		*member = (struct member){ .pid = task->pid };
	}
	member->threads += task->change == EVFIT_TASK_FORK ? 1 : -1;
	if (task->change == EVFIT_TASK_EXIT && task->time > member->last_exit)
		member->last_exit = task->time;
}

bool family_has(const struct family *family, uint32_t pid, uint64_t time)
{
	const size_t place = place_of(family, pid);

	return place < family->count &&
	       (family->members[place].threads > 0 || time <= family->members[place].last_exit);
}
