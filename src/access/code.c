/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Finds where instructions begin, with no symbols to go by. A sweep that starts in the middle of an
 * instruction falls into step with the true ones after a few.
 */
#include "access/code.h"

#include <stdlib.h>
#include <string.h>

enum {
	SETTLING_BYTES = 64,
	SWEEP_BYTES = 160,
	SWEEP_TRIES = 8,
};

bool code_decode(const struct code *code, int position, struct instruction *instruction)
{
	memset(instruction, 0, sizeof(*instruction));
	if (position < 0 || position >= code->size)
		return false;
	return code->decoder->decode(code->bytes + position, (size_t)(code->size - position),
				     instruction);
}

static int length_at(const struct code *code, int position)
{
	return (int)code->decoder->length(code->bytes + position, (size_t)(code->size - position));
}

static int start_before(int position, int distance)
{
	if (position < distance)
		return 0;
	return position - distance;
}

static void append(struct run *run, int position)
{
	if (run->count == RUN_LENGTH) {
		run->count--;
		memmove(run->positions, run->positions + 1, sizeof(int16_t) * (RUN_LENGTH - 1));
	}
	run->positions[run->count++] = (int16_t)position;
}

/* Whether the sweep lands on `end`. A window that is this short begins with its mapping. */
static bool sweep(const struct code *code, int start, int end, struct run *run)
{
	int trusted = start + SETTLING_BYTES;
	int position = start;

	if (start == 0)
		trusted = 0;
	run->count = 0;
	while (position < end) {
		int length = length_at(code, position);

		if (length == 0) {
			run->count = 0;
			length = code->decoder->alignment;
		} else if (position >= trusted) {
			append(run, position);
		}
		position += length;
	}
	return position == end;
}

void code_run_before(const struct code *code, int end, struct run *run)
{
	const int start = start_before(end, SWEEP_BYTES);

	for (int i = 0; i < SWEEP_TRIES; i++) {
		if (sweep(code, start + i * code->decoder->alignment, end, run))
			return;
	}
	run->count = 0;
}

/* Goes from one instruction to the next, up to the one that has a byte at `position`. */
static int step_to(const struct code *code, int start, int position)
{
	for (;;) {
		int length = length_at(code, start);

		if (length == 0)
			length = code->decoder->alignment;
		if (start + length > position)
			return start;
		start += length;
	}
}

/* Repeated instructions can keep a sweep out of step, so it must agree with the known start. */
int code_instruction_at(const struct code *code, int position, int known)
{
	const int start = start_before(position, SETTLING_BYTES);

	if (abs(position - known) > SWEEP_BYTES)
		return position;
	if (position >= known)
		return step_to(code, known, position);
	for (int i = 0; i < SWEEP_TRIES && start + i * code->decoder->alignment <= position; i++) {
		const int found = step_to(code, start + i * code->decoder->alignment, position);

		if (step_to(code, found, known) == known)
			return found;
	}
	return position;
}
