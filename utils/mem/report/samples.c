/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads the samples of an input that has been surveyed. */
#include "samples.h"

struct samples samples_open(const struct input *input, struct progress *progress)
{
	return (struct samples){ .input = input,
				 .progress = progress,
				 .reader = reader_open(input->path) };
}

/* The file may have grown, or been replaced, since the survey. */
const struct sample_record *samples_next(struct samples *samples)
{
	const struct input *input = samples->input;
	const struct sample_record *sample = &samples->record.sample;

	while (samples->reader->position < input->bytes &&
	       reader_next(samples->reader, &samples->record)) {
		progress_reach(samples->progress, samples->reader->position);
		if (samples->record.type == RECORD_SAMPLE &&
		    sample->object < input->objects.count && sample->place < input->places.count &&
		    sample->region <= input->regions.count)
			return sample;
	}
	return NULL;
}

void samples_close(struct samples *samples)
{
	samples->progress->finished += samples->reader->position;
	reader_close(samples->reader);
}
