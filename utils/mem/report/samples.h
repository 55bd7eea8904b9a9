/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads the samples of an input that has been surveyed. */
#ifndef MEM_SAMPLES_H
#define MEM_SAMPLES_H

#include "profile.h"
#include "progress.h"
#include "reader.h"

struct samples {
	const struct input *input;
	struct progress *progress;
	struct reader *reader;
	struct record record;
};

struct samples samples_open(const struct input *input, struct progress *progress);
/* NULL at the end. The sample's object, place and region are among the input's. */
const struct sample_record *samples_next(struct samples *samples);
void samples_close(struct samples *samples);

#endif
