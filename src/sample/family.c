/* SPDX-License-Identifier: BSD-3-Clause */
/* Keeps the list of followed processes, in a fixed table because a drain must not allocate. */
#include "sample/family.h"

/* An ended process keeps its place for this long, for its samples that still wait in a ring. */
#define MOURNING_NS UINT64_C(1000000000)

static size_t place_of(const struct family *family, uint32_t pid)
{
	size_t place = 0;

	while (place < family->count && family->members[place].pid != pid)
		place++;
	return place;
}

/* A full table gives up the process that ended first, and never a live one. */
static void add(struct family *family, struct member member, uint64_t now)
{
	struct member *oldest = family->members;

	for (size_t i = 1; i < family->count; i++)
		if (family->members[i].ended < oldest->ended)
			oldest = &family->members[i];

	const bool full = family->count == FAMILY_MAX;
	const bool ended = family->count > 0 && oldest->ended < now;

	if (ended && (full || now - oldest->ended > MOURNING_NS))
		*oldest = member;
	else if (!full)
		family->members[family->count++] = member;
}

void family_note(struct family *family, const struct evfit_task_record *task)
{
	const bool ends = task->change == EVFIT_TASK_EXIT;

	if ((!ends && task->change != EVFIT_TASK_FORK) || task->pid != task->tid)
		return;

	const struct member member = { task->pid, ends ? task->time : STILL_ALIVE };
	const size_t place = place_of(family, task->pid);

	if (place == family->count)
		add(family, member, task->time);
	else if (ends || family->members[place].ended < task->time)
		family->members[place] = member;
}

bool family_has(const struct family *family, uint32_t pid, uint64_t time)
{
	const size_t place = place_of(family, pid);

	return place < family->count && time <= family->members[place].ended;
}
