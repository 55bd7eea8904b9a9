/* SPDX-License-Identifier: BSD-3-Clause */
/* The source of first touches: page faults. */
#include "base/text.h"
#include "decision/record.h"
#include "sample/sampler.h"

/* Faults come up to a million times a second. */
#define RING_BYTES (1024 * 1024)
#define THINNED_RING_BYTES (256 * 1024)
#define THINNED_FROM_PERIOD 16

static int open_faults(struct evfit_sampler *sampler)
{
	struct part *part = NULL;
	const int status = sampler_add_part(sampler, "page-faults", 1, SAMPLE_FAULT, &part);

	if (status != EVFIT_OK)
		return status;
	sampler->ring_bytes = RING_BYTES;
	if (part->request.attr.sample_period >= THINNED_FROM_PERIOD)
		sampler->ring_bytes = THINNED_RING_BYTES;
	return sampler_open_part(sampler, part, sampler->target);
}

static enum verdict decode_fault(struct evfit_sampler *sampler, const struct stream *stream,
				 const struct perf_event_header *record,
				 struct evfit_sample *sample)
{
	(void)sampler;
	return decode_sample(record, &stream->format, sample) ? SAMPLE_WANTED : SAMPLE_MALFORMED;
}

static void explain_faults(const struct evfit_sampler *sampler, struct record *record)
{
	if (!(sampler->samples.list[0].format.sample_type & PERF_SAMPLE_DATA_PAGE_SIZE) &&
	    file_read_int("/proc/sys/kernel/numa_balancing", 0) > 0)
		record_note(
			"numa-balancing",
			"before Linux 5.11, the faults of NUMA balancing look like first touches",
			record);
}

const struct source fault_source = {
	.id = EVFIT_SOURCE_FAULT,
	.description = "First touches, sampled by page faults",
	.limits =
		"A sample tells which instruction first touched a page, not how often the page is "
		"used. It has no level, latency or TLB result.",
	.open = open_faults,
	.decode = decode_fault,
	.explain = explain_faults,
};
