/* SPDX-License-Identifier: BSD-3-Clause */
/* The source of first touches: page faults. */
#include "base/text.h"
#include "decision/record.h"
#include "sample/plans.h"
#include "sample/sampler.h"

/* Faults come up to a million times a second. */
#define RING_BYTES (1024 * 1024)
#define THINNED_RING_BYTES (256 * 1024)
#define THINNED_FROM_PERIOD 16

/* Where a leaf function has its return address, in the kernel's numbering. */
#if defined(__aarch64__)
#define RETURN_REGISTER 30
#elif defined(__s390x__)
#define RETURN_REGISTER 14
#else
#define RETURN_REGISTER 7 /* x86's stack pointer */
#endif
#define RETURN_STACK_BYTES 16

/* memset() touches most arrays first. The decoder of time samples can tell who called it. */
static void ask_for_callers(struct perf_event_attr *attr)
{
	attr->sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
	attr->sample_regs_user = UINT64_C(1) << RETURN_REGISTER;
	attr->sample_stack_user = RETURN_STACK_BYTES;
}

static int open_faults(struct evfit_sampler *sampler)
{
	struct part *part = NULL;
	const int status = sampler_add_part(sampler, "page-faults", 1, SAMPLE_FAULT, &part);

	if (status != EVFIT_OK)
		return status;
	sampler->ring_bytes = RING_BYTES;
	if (part->request.attr.sample_period >= THINNED_FROM_PERIOD)
		sampler->ring_bytes = THINNED_RING_BYTES;
	if (sampler->output->plans)
		ask_for_callers(&part->request.attr);
	return sampler_open_part(sampler, part, sampler->target);
}

static uint64_t caller_of(struct plans *plans, const struct perf_event_header *record,
			  struct evfit_sample sample)
{
	struct thread_state state;

	if ((record->misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_USER ||
	    !decode_thread_state(record, UINT64_C(1) << RETURN_REGISTER, &state))
		return EVFIT_UNKNOWN_64;

	const struct access_plan *plan = plans_find(plans, &sample);

	if (plan)
		access_resolve(plan, &state, &sample);
	return sample.caller;
}

static enum verdict decode_fault(struct evfit_sampler *sampler, const struct stream *stream,
				 const struct perf_event_header *record,
				 struct evfit_sample *sample)
{
	if (!decode_sample(record, &stream->format, sample))
		return SAMPLE_MALFORMED;
	if (sampler->output->plans)
		sample->caller = caller_of(sampler->output->plans, record, *sample);
	return SAMPLE_WANTED;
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
