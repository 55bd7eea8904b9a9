/* SPDX-License-Identifier: BSD-3-Clause */
/* The samplers that follow the command, and their way into the recorder. */
#ifndef MEM_SAMPLING_H
#define MEM_SAMPLING_H

#include "recorder.h"
#include "short_threads.h"
#include "thinning.h"

#define SAMPLERS_MAX 3

struct sampling {
	struct evfit_sampler *samplers[SAMPLERS_MAX]; /* the first has the rings */
	size_t count;
	char *missing_hardware; /* a note, or NULL */
	bool chooses_rate;	/* the user gave no period */
	struct short_threads short_threads;
	struct thinning thinning;
	struct recorder *recorder;
	int64_t live_tasks;
	struct loss_record loss;
	uint64_t loss_due;
};

/*
 * Opens `event` on a task that is about to call exec. With NULL it opens time samples, sampling
 * hardware and first touches, as far as they can be had. Returns an exit status.
 */
int sampling_open(struct sampling *sampling, const char *event, pid_t pid);
void sampling_close(struct sampling *sampling);

/* Names the further sources in the file, and sends all samples there from now on. */
void sampling_record_to(struct sampling *sampling, struct recorder *recorder);
/* Returns whether the rings were emptied. */
bool sampling_drain(struct sampling *sampling, uint64_t now);
/* Stops, drains the rest, and notes what was missed. */
void sampling_finish(struct sampling *sampling);

#endif
