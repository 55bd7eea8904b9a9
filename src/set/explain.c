/* SPDX-License-Identifier: BSD-3-Clause */
/* The decision and the coverage of each event in a set. */
#include "base/error.h"
#include "decision/log.h"
#include "decision/record.h"
#include "sample/sampler.h"
#include "set/set.h"

#define FORMULA_TEXT_MAX 4096

static void note_sampling(struct record *record, const struct tally *tally)
{
	if (tally->sampling.period && tally_sampler(tally, 0)->ring.shrunk)
		record_note(
			"small-ring",
			"the sample ring was shrunk to fit the limit on locked memory (ulimit -l)",
			record);
	if (tally->throttled)
		record_note("throttled", "the kernel throttled the samples; choose a longer period",
			    record);
}

static void note_coverage(struct record *record, const struct tally *tally)
{
	const struct fit *first = &tally->counters[0]->fit;
	char text[200];

	if (pmu_is_core_type(first->pmu) && first->cpu < 0 &&
	    tally->count < evfit_core_pmu_count()) {
		snprintf(text, sizeof(text), "counts only while the task is on %s cores",
			 first->pmu->id.name);
		record_note("one-core-type", text, record);
	} else if (pmu_is_core_type(first->pmu) && tally->count > 1) {
		record_move("hybrid-sum", "opened it on each core type, and adds up the counts",
			    record);
	}
	if (tally->timekeepers)
		record_move("timekeeper",
			    "added a pinned event, to tell missed turns from time on other CPUs",
			    record);
	if (tally->event->parts[0].gauge)
		record_note("gauge",
			    "its value is a level at the time of the read, and not a count",
			    record);
}

static void add_term(struct record *record, const struct tally *tally)
{
	if (tally->sampler) {
		record_fit(record, tally->event->name, &tally->event->parts[0],
			   &tally->sampler->fit);
		record_move("counted-apart",
			    "takes the value from a plain counter, since the sampler's own count "
			    "is not exact",
			    record);
	}
	for (size_t i = 0; i < tally->count; i++)
		record_fit(record, tally->event->name, &tally->event->parts[0],
			   &tally->counters[i]->fit);
	note_coverage(record, tally);
	note_sampling(record, tally);
}

static void describe(struct record *record, const struct recipe *recipe)
{
	const struct event *first = recipe->terms[0];
	struct evfit_decision *decision = &record->decision;
	const char *names[EVFIT_TERMS_MAX];
	char text[FORMULA_TEXT_MAX];

	decision->description =
		recipe->description ? record_text(record, recipe->description) : first->description;
	decision->scale = recipe->scale;
	decision->unit = recipe->unit;
	decision->name = record_text(record, recipe->name);
	if (recipe->note)
		record_note(recipe->approximate ? "approximate" : "definition", recipe->note,
			    record);
	if (!recipe->formula)
		return;
	for (size_t i = 0; i < recipe->term_count; i++)
		names[i] = recipe->terms[i]->name;
	formula_print(recipe->formula, names, text, sizeof(text));
	decision->formula = record_text(record, text);
}

int evfit_set_coverage(struct evfit_set *set, int slot, struct evfit_coverage *coverage)
{
	int status = set_check_slot(set, slot);
	long double least = 2;

	if (status == EVFIT_OK && set->closed)
		status = set_reopen(set);
	if (status == EVFIT_OK && set->fast_thread)
		status = set_refresh(set); /* that path keeps no times */
	if (status != EVFIT_OK)
		return status;
	if (evfit_set_sampler(set, slot))
		return sampler_coverage(evfit_set_sampler(set, slot), coverage);
	*coverage = (struct evfit_coverage){ .count = 0 };
	if (!set->has_run)
		return EVFIT_OK;
	coverage->count = set_value(set, (size_t)slot, AT_START);
	for (size_t i = 0; i < set->slots[slot].recipe->term_count; i++) {
		const struct tally *tally = set->layout.slots[slot].terms[i];
		const struct interval run = tally_interval(tally, AT_START);
		const long double share =
			run.running < run.enabled
				? (long double)run.running / (long double)run.enabled
				: 1;

		for (size_t part = 0; part < tally->count; part++)
			coverage->lost_samples += tally_sampler(tally, part)->lost;
		coverage->estimated |=
			share < 1 && !tally->partial && !tally_is_unknown(tally, AT_START);
		if (share < least) {
			least = share;
			coverage->partial = tally->partial;
			coverage->time_enabled = run.enabled;
			coverage->time_running = share < 1 ? run.running : run.enabled;
		}
	}
	return EVFIT_OK;
}

int evfit_set_explain(struct evfit_set *set, int slot, struct evfit_decision **decision)
{
	struct evfit_coverage coverage;
	const int status = evfit_set_coverage(set, slot, &coverage);
	struct record *record;

	if (status != EVFIT_OK)
		return status;
	if (evfit_set_sampler(set, slot))
		return evfit_sampler_explain(evfit_set_sampler(set, slot), decision);
	record = record_new();
	if (!record)
		return refuse_memory();
	record->decision.coverage = coverage;
	describe(record, set->slots[slot].recipe);
	for (size_t i = 0; i < set->slots[slot].recipe->term_count; i++)
		add_term(record, set->layout.slots[slot].terms[i]);
	if (coverage.time_enabled > 0 && coverage.time_running == 0 && !coverage.partial &&
	    !coverage.estimated)
		record_note("not-counted", "it never ran, so its 0 is no measurement", record);
	return record_finish(record, decision);
}

void set_log_decision(struct evfit_set *set, int slot)
{
	struct evfit_decision *decision = NULL;

	if (log_is_wanted() && evfit_set_explain(set, slot, &decision) == EVFIT_OK && decision)
		log_decision(decision);
	evfit_decision_free(decision);
}
