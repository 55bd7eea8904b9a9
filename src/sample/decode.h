/* SPDX-License-Identifier: BSD-3-Clause */
/* Decodes the records of a sampler's rings. Nothing past a record's stated size is read. */
#ifndef EVFIT_SAMPLE_DECODE_H
#define EVFIT_SAMPLE_DECODE_H

#include <string.h>

#include "base/linux_abi.h"
#include "evfit.h"

/* What ends each record of a change to a task. */
#define SAMPLE_TASK (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID | PERF_SAMPLE_TIME)
#define SAMPLE_COMMON (SAMPLE_TASK | PERF_SAMPLE_IP | PERF_SAMPLE_ADDR | PERF_SAMPLE_CPU)
#define SAMPLE_TIME (SAMPLE_COMMON | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER)
#define SAMPLE_FAULT (SAMPLE_COMMON | PERF_SAMPLE_DATA_PAGE_SIZE)
#define SAMPLE_HARDWARE (SAMPLE_FAULT | PERF_SAMPLE_WEIGHT_STRUCT | PERF_SAMPLE_DATA_SRC)

/* The longest record is a mapping's: the fixed fields, a path of PATH_MAX bytes, the ending. */
#define RECORD_WORDS (9 + 4096 / 8 + 3)

struct thread_state;

/* What an event's samples have in common. */
struct sample_format {
	uint64_t sample_type; /* as the policy left it */
	uint64_t period;
	enum evfit_source source;
	enum evfit_access access; /* what the event itself selects, if it does */
};

/* The id of the event that wrote the record, or 0 if it is too short to have one. */
static inline uint64_t decode_id(const struct perf_event_header *record)
{
	const size_t words = record->size / sizeof(uint64_t);
	uint64_t id = 0;

	if (words > 1)
		memcpy(&id, record + (record->type == PERF_RECORD_SAMPLE ? 1 : words - 1),
		       sizeof(id));
	return id;
}

/* False if the record is too short. */
bool decode_sample(const struct perf_event_header *record, const struct sample_format *format,
		   struct evfit_sample *sample);
/* From a record with registers and a stack. False unless it has these of a 64-bit thread. */
bool decode_thread_state(const struct perf_event_header *record, uint64_t register_mask,
			 struct thread_state *state);
/* How many records a PERF_RECORD_LOST or PERF_RECORD_LOST_SAMPLES stands for; else 0. */
uint64_t decode_lost(const struct perf_event_header *record);
/* False if it is malformed or tells of no change. */
bool decode_task(const struct perf_event_header *record, struct evfit_task_record *task);

#endif
