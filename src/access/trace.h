/* SPDX-License-Identifier: BSD-3-Clause */
/* Runs a path on symbols, to learn how each value on it arises from the others. */
#ifndef EVFIT_ACCESS_TRACE_H
#define EVFIT_ACCESS_TRACE_H

#include "access/path.h"

enum {
	TRACE_VALUES = 160,
	TRACE_SLOTS = 12,
	/* Stands for every value that there was no room for. */
	LOST_VALUE = 0,
};

/* A variable in the stack frame. */
struct slot {
	uint8_t address;
	uint8_t value;
	uint8_t size;
};

/* A value is an index into `values`. Registers and slots are as the interrupt found them. */
struct trace {
	struct step values[TRACE_VALUES];
	struct slot slots[TRACE_SLOTS];
	uint8_t registers[ACCESS_REGISTERS];
	uint8_t value_count;
	int slot_count;
	uint8_t address; /* of the access in question */
	uint8_t loaded;	 /* what that access read */
};

/* What to trace. */
struct question {
	const struct code *code;
	const struct path *path;
	int length;	 /* how much of the path to believe */
	int instruction; /* the index on the path of the one with the access */
	int access;
	bool frame; /* whether the frame pointer is one */
};

void trace_path(const struct question *question, struct trace *trace);
/* Whether it is a variable of the stack frame, rather than the program's data. */
bool is_frame_slot(const struct decoder *decoder, const struct memory_access *access, bool frame);
/* Splits a value into another one and a constant that is added to it. */
uint8_t trace_root(const struct trace *trace, uint8_t value, int64_t *offset);

#endif
