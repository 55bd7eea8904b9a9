/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The source of time samples: a clock of the thread's user time, with the registers. The data
 * address is worked out from the interrupted code.
 */
#include "base/error.h"
#include "sample/plans.h"
#include "sample/sampler.h"

/* A prime, so that it does not keep step with the kernel's tick or a program's own timer. */
#define PERIOD_NS 1000003
#define RING_BYTES (512 * 1024)

static int prepare_decoder(enum instruction_set *set)
{
#if defined(__x86_64__)
	*set = INSTRUCTION_SET_X86_64;
#elif defined(__aarch64__)
	*set = INSTRUCTION_SET_AARCH64;
#elif defined(__s390x__)
	*set = INSTRUCTION_SET_S390X;
#else
	(void)set;
	return evfit_refuse(EVFIT_EUNSUPPORTED, "use MEM_FAULTS, which samples first touches",
			    "evfit decodes the instructions only of x86-64, aarch64 and s390x");
#endif
	return access_prepare(*set);
}

static int check_domain(const struct evfit_sampler *sampler, struct request *request)
{
	const bool is_pinned = request->pins & PIN_DOMAIN;

	if (is_pinned ? request->attr.exclude_user || !request->attr.exclude_kernel
		      : !(sampler->target.domain & EVFIT_DOMAIN_USER))
		return evfit_refuse(EVFIT_EUNSUPPORTED, "ask for user mode alone",
				    "time samples cannot find the kernel's data");
	request->attr.exclude_kernel = request->attr.exclude_hv = 1;
	request->pins |= PIN_DOMAIN;
	return EVFIT_OK;
}

/* A thread that samples only itself can read its own code, and needs no record of mappings. */
static bool samples_only_itself(const struct evfit_sampler *sampler)
{
	return sampler->target.pid != -1 && !sampler->target.inherit &&
	       sampler->pid == (uint32_t)getpid();
}

static int open_clock(struct evfit_sampler *sampler)
{
	enum instruction_set set = 0;
	struct part *part = NULL;
	int status = prepare_decoder(&set);

	if (status == EVFIT_OK)
		status = sampler_add_part(sampler, "task-clock", PERIOD_NS, SAMPLE_TIME, &part);
	if (status == EVFIT_OK)
		status = check_domain(sampler, &part->request);
	if (status != EVFIT_OK)
		return status;
	part->request.attr.sample_regs_user = access_registers(set);
	part->request.attr.sample_stack_user = ACCESS_STACK_BYTES;
	sampler->ring_bytes = RING_BYTES;
	sampler->follows_tasks |= !samples_only_itself(sampler);
	sampler->plans = plans_new(set, sampler->follows_tasks);
	if (!sampler->plans)
		return refuse_memory();
	if (sampler->follows_tasks && sampler->target.pid != -1 && !sampler->target.on_exec)
		plans_learn_process(sampler->plans, sampler->pid);
	return sampler_open_part(sampler, part, sampler->target);
}

static enum verdict decode_tick(struct evfit_sampler *sampler, const struct stream *stream,
				const struct perf_event_header *record, struct evfit_sample *sample)
{
	struct thread_state state;

	if (!decode_sample(record, &stream->format, sample))
		return SAMPLE_MALFORMED;
	sample->address = EVFIT_UNKNOWN_64;
	sample->exact = false;
	if (!decode_thread_state(record, stream->counter->fit.attr.sample_regs_user, &state))
		return SAMPLE_WANTED;

	const struct access_plan *plan = plans_find(sampler->plans, sample);

	if (plan)
		access_resolve(plan, &state, sample);
	return SAMPLE_WANTED;
}

const struct source time_source = {
	.id = EVFIT_SOURCE_TIME,
	.description = "CPU time, sampled by a clock",
	.limits =
		"A sample gives the load or store that the thread was waiting for, worked out from "
		"its code and registers. It has no level, latency or TLB result, and time in the "
		"kernel is not sampled.",
	.open = open_clock,
	.decode = decode_tick,
};
