/* SPDX-License-Identifier: BSD-3-Clause */
/* A sampler's decision: its source, what that can see, and what went missing. */
#include "sample/sampler.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "base/error.h"
#include "decision/record.h"
#include "sample/rearm.h"

__attribute__((format(printf, 4, 5))) static void remark(remark_visitor *add, struct record *record,
							 const char *rule, const char *format, ...)
{
	char reason[1024];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(reason, sizeof(reason), format, arguments);
	va_end(arguments);
	add(rule, reason, record);
}

/* An event that is open on each CPU is shown once. */
static void add_streams(struct record *record, const struct evfit_sampler *sampler)
{
	const struct streams *samples = &sampler->samples;

	for (size_t i = 0; i < samples->count; i++) {
		const struct stream *stream = &samples->list[i];
		struct fit fit = stream->fit;

		if (fit.cpu != sampler->order.target.cpu)
			record_move("each-cpu", "opened it on each CPU, with a ring for each",
				    record);
		fit.cpu = sampler->order.target.cpu;
		if (i == 0 || stream[-1].part != stream->part)
			record_fit(record, stream->part->name, &stream->part->request, &fit);
	}
	if (samples->ring_pages < samples->wanted_pages)
		remark(record_move, record, "small-ring",
		       "shrank each sample ring from %zu to %zu pages, to fit the limit on locked "
		       "memory (ulimit -l, kernel.perf_event_mlock_kb)",
		       samples->wanted_pages, samples->ring_pages);
}

static void add_source(struct record *record, const struct evfit_sampler *sampler)
{
	const struct evfit_memory_source *source = &sampler->source;

	record->decision.description = record_text(record, source->description);
	record_note("sight", source->sight, record);
	if (source->passed_over[0])
		remark(record_move, record, "fault-source", "samples page faults, since %.*s",
		       (int)strlen(source->passed_over) - 1, source->passed_over);
	if (sampler->method)
		record_note("perturbs", "re-arming adds page faults and time to the program's own",
			    record);
	else if (sampler->order.spec.budget)
		record_note("no-rearming", "hardware gives the samples, so nothing is re-armed",
			    record);
	if (sampler_confuses_faults(sampler))
		record_note("faults-alike",
			    "before Linux 5.11 a re-armed fault looks like a first touch, so each "
			    "sample's source is unknown",
			    record);
	if (sampler->shortfalls & REARM_FELL_BACK)
		record_note("soft-dirty",
			    "soft-dirty re-armed a process that gave evfit no userfaultfd, as a "
			    "static program cannot; it takes all pages at once",
			    record);
	if (sampler->shortfalls & REARM_UNREACHED)
		record_note(
			"not-rearmed",
			"a process was not re-armed, and shows only first touches: it gave evfit "
			"no userfaultfd, as a static program cannot, and this kernel has no "
			"soft-dirty bit",
			record);
	if (sampler->every_task)
		record_note("whole-machine",
			    "this kernel's IBS watches whole CPUs: the count is of every task, and "
			    "the samples of others are discarded",
			    record);
}

static void add_losses(struct record *record, const struct evfit_sample_totals *totals,
		       uint64_t lost_changes)
{
	const struct evfit_coverage *coverage = &record->decision.coverage;

	if (totals->lost)
		remark(record_note, record, "lost-samples",
		       "%" PRIu64
		       " samples were lost to a full ring; drain more often, or choose a "
		       "longer period",
		       totals->lost);
	if (lost_changes)
		remark(record_note, record, "lost-changes",
		       "%" PRIu64 " records of tasks and mappings were lost to a full ring, so a "
		       "child may have been missed; drain more often",
		       lost_changes);
	if (totals->throttled)
		remark(record_note, record, "throttled",
		       "the kernel throttled the sampling %" PRIu64
		       " times; choose a longer period",
		       totals->throttled);
	if (coverage->time_running < coverage->time_enabled / 10 * 9)
		remark(record_note, record, "part-time",
		       "it sampled for %" PRIu64 "%% of the time, and the count is not scaled up",
		       coverage->time_running / (coverage->time_enabled / 100 + 1));
}

int evfit_sampler_explain(struct evfit_sampler *sampler, struct evfit_decision **decision)
{
	struct evfit_sample_totals totals;
	const int status = evfit_sampler_totals(sampler, &totals, sizeof(totals));

	if (status != EVFIT_OK)
		return status;

	struct record *record = record_new();

	if (!record)
		return refuse_memory();
	record->decision.name = record_text(record, sampler->name);
	record->decision.scale = 1;
	record->decision.coverage = (struct evfit_coverage){ .count = (int64_t)totals.count,
							     .time_enabled = totals.time_enabled,
							     .time_running = totals.time_running,
							     .lost_samples = totals.lost };
	add_streams(record, sampler);
	add_source(record, sampler);
	add_losses(record, &totals, evfit_sampler_lost_changes(sampler));
	return record_finish(record, decision);
}
