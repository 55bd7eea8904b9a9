/* SPDX-License-Identifier: BSD-3-Clause */
/* A sampler's decision: its source, what that can see, and what went missing. */
#include "sample/sampler.h"

#include <inttypes.h>
#include <stdarg.h>

#include "base/error.h"
#include "decision/log.h"
#include "decision/record.h"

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
		struct fit fit = stream->counter->fit;

		if (fit.cpu != sampler->target.cpu)
			record_move("each-cpu", "opened it on each CPU, with a ring for each",
				    record);
		fit.cpu = sampler->target.cpu;
		if (i == 0 || stream[-1].part != stream->part)
			record_fit(record, stream->part->name, &stream->part->request, &fit);
	}
	if (sampler->rings.bytes < sampler->rings.wanted_bytes)
		remark(record_move, record, "small-ring",
		       "shrank each sample ring from %zu to %zu KiB, to fit the limit on locked "
		       "memory (ulimit -l, kernel.perf_event_mlock_kb)",
		       sampler->rings.wanted_bytes / 1024, sampler->rings.bytes / 1024);
}

static void add_source(struct record *record, const struct evfit_sampler *sampler)
{
	const struct evfit_refusal *hardware = sampler->about.hardware;

	record->decision.description = record_text(record, sampler->source->description);
	record_note("sight", sampler->source->limits, record);
	if (hardware)
		remark(record_move, record, "time-source", "samples CPU time, since %s%s%s",
		       hardware->cause, hardware->fix ? ". Fix: " : "",
		       hardware->fix ? hardware->fix : "");
	if (sampler->source->explain)
		sampler->source->explain(sampler, record);
}

static void add_losses(struct record *record, const struct evfit_sample_totals *totals)
{
	const struct evfit_coverage *coverage = &record->decision.coverage;

	if (totals->lost)
		remark(record_note, record, "lost-samples",
		       "%" PRIu64
		       " samples were lost to a full ring; drain more often, or choose a "
		       "longer period",
		       totals->lost);
	if (totals->lost_changes)
		remark(record_note, record, "lost-changes",
		       "%" PRIu64 " records of tasks and mappings were lost to a full ring, so a "
		       "child may have been missed; drain more often",
		       totals->lost_changes);
	if (totals->invalid)
		remark(record_note, record, "invalid-samples",
		       "the hardware gave %" PRIu64 " samples that could not be used",
		       totals->invalid);
	if (totals->discarded > totals->invalid && !totals->delivered)
		remark(record_note, record, "all-discarded",
		       "all %" PRIu64 " samples were discarded: none was of a load or store that "
		       "was asked for, in the task and mode that were asked for",
		       totals->discarded);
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

static struct evfit_coverage coverage_of(const struct evfit_sample_totals *totals)
{
	return (struct evfit_coverage){
		.count = (int64_t)totals->count,
		.time_enabled = totals->time_enabled,
		.time_running = totals->time_running,
		.lost_samples = totals->lost,
		.partial = totals->time_running > 0 &&
			   totals->time_running < totals->time_enabled / 10 * 9,
	};
}

int sampler_coverage(struct evfit_sampler *sampler, struct evfit_coverage *coverage)
{
	struct evfit_sample_totals totals;
	const int status = evfit_sampler_totals(sampler, &totals, sizeof(totals));

	if (status == EVFIT_OK)
		*coverage = coverage_of(&totals);
	return status;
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
	if (sampler->source == &time_source)
		record->decision.unit = "ns";
	record->decision.coverage = coverage_of(&totals);
	add_source(record, sampler);
	add_streams(record, sampler);
	add_losses(record, &totals);
	if (totals.lost_changes && !stream_counts_losses(sampler->samples.list))
		record_note(
			"losses-together",
			"before Linux 6.0 the kernel does not say which kind of record it lost, so "
			"each figure of losses may include the other",
			record);
	return record_finish(record, decision);
}

void sampler_log_decision(struct evfit_sampler *sampler)
{
	struct evfit_decision *decision = NULL;

	if (log_is_wanted() && evfit_sampler_explain(sampler, &decision) == EVFIT_OK && decision)
		log_decision(decision);
	evfit_decision_free(decision);
}
