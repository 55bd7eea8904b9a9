/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * An interrupt waits for the oldest instruction, so it arrives just after the slow one, or a few
 * later. If that one only computes, the time is no data's, unless the code does little but feed
 * on memory, as a sum or a dot product does.
 */
#include "access/blame.h"

#include "access/trace.h"

enum {
	/* How many instructions to pass, without and with branches and frame variables. */
	REACH = 8,
	FULL_REACH = 14,
	/* Code feeds on memory if it has up to so many slower operations for each word. */
	OPERATIONS_PER_WORD = 2,
};

enum role {
	ROLE_FREE,
	ROLE_QUICK,
	ROLE_ARITHMETIC,
	ROLE_SLOW,
	ROLE_FRAME,
	ROLE_DATA,
};

static enum role role_of(const struct decoder *decoder, const struct instruction *instruction,
			 bool frame)
{
	const struct memory_access *access = &instruction->accesses[0];
	const bool in_frame = is_frame_slot(decoder, access, frame);

	if (instruction->latency == LATENCY_LONG)
		return ROLE_SLOW;
	/* What arithmetic reads next to the code is nearly always a constant. */
	if (instruction->latency == LATENCY_MEDIUM &&
	    (!instruction->access_count || in_frame || access->address.base.operand == OPERAND_PC))
		return ROLE_ARITHMETIC;
	if (instruction->access_count == 1 && in_frame)
		return ROLE_FRAME;
	if (instruction->access_count)
		return ROLE_DATA;
	if (instruction->latency == LATENCY_PADDING || instruction->flow != FLOW_NEXT)
		return ROLE_FREE;
	return ROLE_QUICK;
}

static int words_in(const struct memory_access *access)
{
	if (access->size == 0)
		return 2; /* a vector has at least that */
	return (int)(access->size + 7) / 8;
}

struct roles {
	uint8_t of[PATH_LENGTH];
	bool feeds_on_memory;
	bool half_done; /* the interrupted instruction may be */
};

static struct roles find_roles(const struct code *code, const struct path *path, bool frame)
{
	struct roles roles = { 0 };
	int operations = 0, words = 0, slow = 0;

	for (int i = 0; i < path->length; i++) {
		struct instruction instruction;

		code_decode(code, path->positions[i], &instruction);
		roles.of[i] = (uint8_t)role_of(code->decoder, &instruction, frame);
		roles.half_done |= i == 0 && instruction.interruptible;
		slow += roles.of[i] == ROLE_SLOW;
		operations += roles.of[i] == ROLE_ARITHMETIC;
		if (roles.of[i] == ROLE_DATA)
			words += words_in(&instruction.accesses[0]);
	}
	roles.feeds_on_memory = !slow && operations <= OPERATIONS_PER_WORD * words;
	return roles;
}

int blame_access(const struct code *code, const struct path *path, bool frame)
{
	const struct roles roles = find_roles(code, path, frame);
	int passed = 0;

	if (roles.half_done)
		return 0;
	for (int i = 1; i < path->likely && i <= FULL_REACH && passed < REACH; i++) {
		if (roles.of[i] == ROLE_DATA)
			return i;
		if (roles.of[i] == ROLE_SLOW ||
		    (roles.of[i] == ROLE_ARITHMETIC && !roles.feeds_on_memory))
			return NO_POSITION;
		passed += roles.of[i] == ROLE_QUICK || roles.of[i] == ROLE_ARITHMETIC;
	}
	if (path->likely > 1 && roles.of[1] == ROLE_FRAME)
		return 1;
	/* After a page fault, the thread stands before the access. */
	if (roles.of[0] == ROLE_DATA && path->length > 1 && roles.of[1] != ROLE_ARITHMETIC)
		return 0;
	return NO_POSITION;
}
