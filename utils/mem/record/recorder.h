/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Turns what is drained into a sample file. A thread does that, since reading a program's debug
 * information or waiting for a disk takes longer than the rings last.
 */
#ifndef MEM_RECORDER_H
#define MEM_RECORDER_H

#include <pthread.h>

#include "evfit.h"
#include "mem/format.h"
#include "mem/heap/channel.h"

struct recorder;
struct heap_batch;

/* Takes over `fd`, and writes the run's record at once. NULL sets errno. */
struct recorder *recorder_start(int fd, const struct run_record *run, uint64_t start_time,
				bool faults_give_pages);

/* These take events in any order, and copy them. */
void recorder_add_samples(struct recorder *recorder, const struct evfit_sample *samples,
			  size_t count);
void recorder_add_task(struct recorder *recorder, const struct evfit_task_record *record);
void recorder_add_note(struct recorder *recorder, const char *text);
/* For each source after the run's own. The texts must outlast the recorder. */
void recorder_add_source(struct recorder *recorder, const char *description, const char *limits);

uint64_t recorder_file_size(const struct recorder *recorder);
/* Takes over the batch. */
void recorder_add_heap(struct recorder *recorder, struct heap_batch *batch);

/* Says that everything up to `time` has been drained, and what the sampler has lost so far. */
void recorder_advance(struct recorder *recorder, uint64_t time, struct loss_record loss);
/* Writes the rest, and frees the recorder. Returns 0, or the error that cut the file short. */
int recorder_finish(struct recorder *recorder, struct end_record end);

/* It takes no signals: they are for the main thread, whose poll() they interrupt. */
int start_quiet_thread(pthread_t *thread, void *(*routine)(void *), void *argument);

#endif
