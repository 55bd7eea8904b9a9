/* SPDX-License-Identifier: BSD-3-Clause */
/* Idioms that show in a few instructions of straight code. */
#include "access/idiom.h"

enum {
	UPDATE_LENGTH = 12,
	LOOP_LENGTH = 48,
};

static struct sum address_at(const struct instruction *instruction, int position)
{
	struct sum address = instruction->accesses[0].address;

	if (address.base.operand == OPERAND_PC)
		address.offset += position;
	return address;
}

static bool same_term(const struct term *a, const struct term *b, uint64_t written)
{
	if (!a->factor || !b->factor)
		return a->factor == b->factor;
	return a->factor == b->factor && a->operand == b->operand && a->bits == b->bits &&
	       a->operand != OPERAND_UNKNOWN && !(written >> a->operand & 1);
}

bool idiom_is_update(const struct code *code, int position)
{
	struct instruction instruction;
	uint64_t written = 0;
	struct sum loaded;

	code_decode(code, position, &instruction);
	if (instruction.accesses[0].kind != EVFIT_ACCESS_LOAD)
		return false;
	loaded = address_at(&instruction, position);
	for (int i = 0; i < UPDATE_LENGTH && instruction.flow <= FLOW_BRANCH; i++) {
		struct sum stored;

		written |= instruction.written;
		position += instruction.length;
		if (!code_decode(code, position, &instruction))
			return false;
		stored = address_at(&instruction, position);
		if (instruction.accesses[0].kind == EVFIT_ACCESS_STORE &&
		    stored.offset == loaded.offset &&
		    same_term(&stored.base, &loaded.base, written) &&
		    same_term(&stored.index, &loaded.index, written))
			return true;
	}
	return false;
}

bool idiom_is_loop(const struct code *code, int head, int end)
{
	struct instruction instruction;
	int position = head;

	for (int i = 0; i < LOOP_LENGTH && position < end; i++) {
		if (!code_decode(code, position, &instruction) || instruction.flow >= FLOW_RETURN)
			return false;
		if (instruction.flow == FLOW_JUMP &&
		    (instruction.target < 0 || position + instruction.target > end))
			return false;
		position += instruction.length;
	}
	return position == end;
}
