/* SPDX-License-Identifier: BSD-3-Clause */
/* An interrupt waits for the oldest instruction, so it arrives a little after the slow one. */
#include "access/blame.h"

#include "access/trace.h"

enum {
	REACH = 6,
};

static int weight(const struct instruction *instruction)
{
	if (instruction->latency == LATENCY_PADDING || instruction->flow != FLOW_NEXT)
		return 0;
	if (instruction->latency == LATENCY_MEDIUM)
		return 2;
	return 1;
}

int blame_access(const struct code *code, const struct path *path, bool frame)
{
	struct instruction instruction;
	int slot = NO_POSITION;
	int distance = 0;

	if (code_decode(code, code->ip, &instruction) && instruction.interruptible)
		return 0;
	for (int i = 1; i < path->length && distance < REACH; i++) {
		code_decode(code, path->positions[i], &instruction);
		if (instruction.latency == LATENCY_LONG)
			return NO_POSITION;
		if (!instruction.access_count) {
			distance += weight(&instruction);
			continue;
		}
		if (instruction.access_count > 1 ||
		    !is_frame_slot(code->decoder, &instruction.accesses[0], frame))
			return i;
		if (i == 1)
			slot = i;
	}
	return slot;
}
