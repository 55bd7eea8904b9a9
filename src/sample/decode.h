/* SPDX-License-Identifier: BSD-3-Clause */
/* Decodes the records of a sampler's rings. Nothing past a record's stated size is read. */
#ifndef EVFIT_SAMPLE_DECODE_H
#define EVFIT_SAMPLE_DECODE_H

#include "base/linux_abi.h"
#include "evfit_private.h"

#define SAMPLE_COMMON \
	(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR | PERF_SAMPLE_CPU)
#define SAMPLE_FAULT (SAMPLE_COMMON | PERF_SAMPLE_DATA_PAGE_SIZE)
#define SAMPLE_HARDWARE (SAMPLE_FAULT | PERF_SAMPLE_WEIGHT_STRUCT | PERF_SAMPLE_DATA_SRC)
/* What ends each record of a task ring. */
#define SAMPLE_TASK (PERF_SAMPLE_TID | PERF_SAMPLE_TIME)

#define SAMPLE_RECORD_WORDS 9
/* The fixed fields, a path of PATH_MAX bytes, and the ending. */
#define TASK_RECORD_WORDS (9 + 4096 / 8 + 2)

/* What a ring's samples have in common. */
struct sample_format {
	uint64_t sample_type; /* SAMPLE_FAULT or SAMPLE_HARDWARE, as the policy left it */
	uint64_t period;
	enum evfit_source source;
	enum evfit_access access; /* what the event itself selects, if it does */
};

/* False if the record is too short. Reads at most SAMPLE_RECORD_WORDS. */
bool decode_sample(const struct perf_event_header *record, const struct sample_format *format,
		   struct evfit_sample *sample);
/* How many records a PERF_RECORD_LOST or PERF_RECORD_LOST_SAMPLES stands for; else 0. */
uint64_t decode_lost(const struct perf_event_header *record);
/* False if it is malformed or tells of no change. Reads at most TASK_RECORD_WORDS. */
bool decode_task(const struct perf_event_header *record, struct evfit_task_record *task);

#endif
