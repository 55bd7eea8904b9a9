/* SPDX-License-Identifier: BSD-3-Clause */
/* Chooses the samples to keep. The choice never looks at a sample's data, so shares stay fair. */
#include "thinning.h"

#include <stdlib.h>

enum {
	/* The rate halves at each step, so 256 MiB would take some 10^12 samples. */
	FILE_STEP_BYTES = 12 << 20,
	/* First touches and hardware samples may come in a burst of this many... */
	BURST = 2048,
	/* ...and then at these rates, for each second that passes and each of CPU time. */
	FAULTS_A_SECOND = 100,
	HARDWARE_A_SECOND = 250,
};

static void renew(struct thinned_source *source, uint64_t nanoseconds, int rate)
{
	source->spent -= (double)nanoseconds / 1e9 * rate;
	if (source->spent < 0)
		source->spent = 0;
}

/* The less of its allowance a source has left, the more each of its samples must stand for. */
static uint64_t stride_within_allowance(struct thinned_source *source, uint64_t time, int rate)
{
	if (time > source->time) {
		renew(source, time - source->time, rate);
		source->time = time;
	}
	source->spent += source->spent < BURST - 1;
	return (uint64_t)(BURST / (BURST + 1 - source->spent) + 0.5);
}

/* Gaps of one length would keep step with a loop. */
static uint64_t gap_around(uint64_t stride)
{
	const uint64_t spread = stride / 2;

	return stride - spread + (uint64_t)random() % (2 * spread + 1);
}

bool thinning_keeps(struct thinning *thinning, struct evfit_sample *sample, uint64_t file_size)
{
	struct thinned_source *source = &thinning->hardware;
	const uint64_t steps = file_size / FILE_STEP_BYTES;
	uint64_t stride = 1;

	if (sample->source == EVFIT_SOURCE_FAULT)
		source = &thinning->faults;
	if (sample->source == EVFIT_SOURCE_TIME) {
		source = &thinning->ticks;
		renew(&thinning->faults, sample->period, FAULTS_A_SECOND);
		renew(&thinning->hardware, sample->period, HARDWARE_A_SECOND);
	}
	if (++source->passed < source->gap)
		return false;
	sample->period *= source->passed;
	if (source == &thinning->faults)
		stride = stride_within_allowance(source, sample->time, FAULTS_A_SECOND);
	if (source == &thinning->hardware)
		stride = stride_within_allowance(source, sample->time, HARDWARE_A_SECOND);
	source->gap = gap_around(stride << (steps < 32 ? steps : 32));
	source->passed = 0;
	return true;
}
