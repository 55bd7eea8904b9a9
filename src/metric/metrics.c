/* SPDX-License-Identifier: BSD-3-Clause */
/* A list of metrics, with the events to count for them and their formulas as text. */
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/error.h"
#include "base/text.h"
#include "machine/pmu.h"
#include "metric/expansion.h"
#include "metric/schedule.h"
#include "metric/selection.h"

/* Each step of a formula may be an event's whole name. */
#define FORMULA_TEXT_MAX ((size_t)FORMULA_STEPS_MAX * (EVFIT_NAME_MAX + 32))

struct text {
	struct text *next;
	char characters[];
};

struct entry {
	struct evfit_metric metric;
	struct formula *formula; /* until it is written as text */
};

struct counted {
	struct evfit_metric_event event;
	size_t term;
};

struct evfit_metrics {
	struct entry *entries;
	size_t count;
	struct counted *events;
	size_t event_count;
	bool multiplexed;
	struct text *texts;
	bool out_of_memory;
};

static const char *keep(struct evfit_metrics *metrics, const char *text)
{
	const size_t size = strlen(text) + 1;
	struct text *kept = malloc(sizeof(*kept) + size);

	if (!kept) {
		metrics->out_of_memory = true;
		return "";
	}
	kept->next = metrics->texts;
	metrics->texts = kept;
	return memcpy(kept->characters, text, size);
}

static struct entry *new_entry(struct evfit_metrics *metrics,
			       const struct metric_definition *definition)
{
	struct entry *entries = array_reserve(metrics->entries, metrics->count, metrics->count + 1,
					      sizeof(*entries));

	if (!entries)
		return NULL;
	metrics->entries = entries;
	entries[metrics->count] = (struct entry){
		.metric = { .name = definition->name,
			    .group = definition->group,
			    .parent = definition->parent,
			    .description = definition->description,
			    .unit = definition->unit,
			    .refusal = { EVFIT_OK, "", "" } },
	};
	return &entries[metrics->count++];
}

static bool has_refused_parent(const struct evfit_metrics *metrics, const struct evfit_metric *part)
{
	for (size_t i = 0; part->parent && i < metrics->count; i++) {
		const struct evfit_metric *other = &metrics->entries[i].metric;

		if (strcmp(other->name, part->parent) == 0 && other->core_type == part->core_type)
			return other->refusal.status != EVFIT_OK;
	}
	return false;
}

static int add_metric(struct evfit_metrics *metrics, struct terms *terms,
		      const struct selected *selected, size_t core_type)
{
	struct expansion expansion;
	const int status = metric_expand(&selected->metric, core_type, terms, &expansion);
	const struct evfit_refusal *refusal = evfit_last_refusal();
	struct entry *entry;

	if (core_type > 0 && !expansion.is_for_core_type)
		return EVFIT_OK;
	entry = status == EVFIT_ENOMEM ? NULL : new_entry(metrics, &selected->metric);
	if (!entry)
		return refuse_memory();
	if (expansion.is_for_core_type)
		entry->metric.core_type = pmu_core(core_type)->id.name;
	if (status != EVFIT_OK) {
		entry->metric.refusal =
			(struct evfit_refusal){ status, keep(metrics, refusal->cause),
						keep(metrics, refusal->fix) };
		/* The parent's refusal says all. */
		if (selected->by_group && has_refused_parent(metrics, &entry->metric))
			metrics->count--;
		return EVFIT_OK;
	}
	if (expansion.note[0])
		entry->metric.note = keep(metrics, expansion.note);
	entry->formula = malloc(sizeof(*entry->formula));
	if (!entry->formula)
		return refuse_memory();
	*entry->formula = expansion.formula;
	return EVFIT_OK;
}

static int add_metrics(struct evfit_metrics *metrics, struct terms *terms, const char *list)
{
	struct selection selection = { NULL, 0 };
	int status = selection_parse(list, &selection);

	for (size_t core_type = 0; core_type == 0 || pmu_core(core_type); core_type++)
		for (size_t i = 0; status == EVFIT_OK && i < selection.count; i++)
			status = add_metric(metrics, terms, &selection.metrics[i], core_type);
	free(selection.metrics);
	return status;
}

/* Socket-wide events have counters of their own, and so no place in the schedule. */
static void collect_events(struct entry *entry, const struct terms *terms, struct term_set *need,
			   struct term_set *socket_wide)
{
	for (size_t i = 0; entry->formula && i < entry->formula->length; i++) {
		const struct step *step = &entry->formula->steps[i];
		const struct term *term = &terms->term[step->term];

		if (step->operation != OP_TERM || !term->event)
			continue;
		entry->metric.whole_socket |= term->whole_socket;
		if (term->whole_socket)
			socket_wide->has[step->term] = true;
		else
			need->has[step->term] = true;
	}
}

static int add_event(struct evfit_metrics *metrics, const struct terms *terms, size_t index,
		     size_t group)
{
	const struct term *term = &terms->term[index];
	struct counted *events = array_reserve(metrics->events, metrics->event_count,
					       metrics->event_count + 1, sizeof(*events));
	char label[EVFIT_NAME_MAX + 64];
	size_t copy = 1;

	if (!events)
		return refuse_memory();
	metrics->events = events;
	for (size_t i = 0; i < metrics->event_count; i++)
		copy += events[i].term == index;
	snprintf(label, sizeof(label), "%s", term->label);
	if (copy > 1)
		text_append(label, sizeof(label), "#%zu", copy);
	events[metrics->event_count++] = (struct counted){
		.event = { .name = keep(metrics, term->event),
			   .label = keep(metrics, label),
			   .group = (uint32_t)group,
			   .whole_socket = term->whole_socket },
		.term = index,
	};
	return EVFIT_OK;
}

static int add_events(struct evfit_metrics *metrics, const struct terms *terms,
		      const struct schedule *schedule, const struct term_set *socket_wide)
{
	int status = EVFIT_OK;
	size_t group = 0;

	for (; group < schedule->count; group++) {
		size_t indices[TERMS_MAX];
		const size_t count = terms_in_order(terms, &schedule->groups[group], indices);

		for (size_t i = 0; status == EVFIT_OK && i < count; i++)
			status = add_event(metrics, terms, indices[i], group);
	}
	for (size_t i = 0; status == EVFIT_OK && i < terms->count; i++)
		if (socket_wide->has[i])
			status = add_event(metrics, terms, i, group++);
	return status;
}

static const char *label_in(const struct evfit_metrics *metrics, const struct terms *terms,
			    size_t term, size_t group)
{
	for (size_t i = 0; i < metrics->event_count; i++)
		if (metrics->events[i].term == term && metrics->events[i].event.group == group)
			return metrics->events[i].event.label;
	return terms->term[term].label;
}

static const char *spell(struct evfit_metrics *metrics, const char *label)
{
	char braced[EVFIT_NAME_MAX + 64];

	if (formula_is_word(label))
		return label;
	snprintf(braced, sizeof(braced), "{%s}", label);
	return keep(metrics, braced);
}

static int write_formula(struct evfit_metrics *metrics, struct entry *entry,
			 const struct terms *terms, const struct schedule *schedule,
			 const struct term_set *need)
{
	const char *names[TERMS_MAX] = { NULL };
	char *text = malloc(FORMULA_TEXT_MAX);

	if (!text)
		return refuse_memory();
	for (size_t i = 0; i < entry->formula->length; i++) {
		const struct step *step = &entry->formula->steps[i];

		if (step->operation == OP_TERM && !names[step->term])
			names[step->term] = spell(
				metrics, label_in(metrics, terms, step->term,
						  schedule_group_for(schedule, need, step->term)));
	}
	formula_print(entry->formula, names, text, FORMULA_TEXT_MAX);
	entry->metric.formula = keep(metrics, text);
	free(text);
	return EVFIT_OK;
}

static int plan_counting(struct evfit_metrics *metrics, const struct terms *terms)
{
	struct term_set *needs = calloc(metrics->count + 1, sizeof(*needs));
	struct term_set socket_wide = { { false } };
	struct schedule schedule = { NULL, 0 };
	int status;

	if (!needs)
		return refuse_memory();
	for (size_t i = 0; i < metrics->count; i++)
		collect_events(&metrics->entries[i], terms, &needs[i], &socket_wide);
	status = schedule_make(&schedule, terms, needs, metrics->count);
	metrics->multiplexed = schedule.count > 1;
	if (status == EVFIT_OK)
		status = add_events(metrics, terms, &schedule, &socket_wide);
	for (size_t i = 0; status == EVFIT_OK && i < metrics->count; i++)
		if (metrics->entries[i].formula)
			status = write_formula(metrics, &metrics->entries[i], terms, &schedule,
					       &needs[i]);
	free(schedule.groups);
	free(needs);
	return status;
}

static int build(struct evfit_metrics *metrics, const char *list,
		 const struct evfit_options *options)
{
	struct terms *terms = calloc(1, sizeof(*terms));
	int status;

	if (!terms)
		return refuse_memory();
	status = terms_init(terms, options);
	if (status == EVFIT_OK)
		status = pmu_load();
	if (status == EVFIT_OK)
		status = add_metrics(metrics, terms, list);
	if (status == EVFIT_OK)
		status = plan_counting(metrics, terms);
	for (size_t i = 0; i < metrics->count; i++)
		free(metrics->entries[i].formula);
	terms_free(terms);
	free(terms);
	return metrics->out_of_memory ? refuse_memory() : status;
}

int evfit_metrics_new(const char *list, const struct evfit_options *options,
		      struct evfit_metrics **metrics)
{
	struct evfit_metrics *fresh = calloc(1, sizeof(*fresh));
	const int status = fresh ? build(fresh, list, options) : refuse_memory();

	if (status != EVFIT_OK) {
		evfit_metrics_free(fresh);
		return status;
	}
	evfit_clear_refusal();
	*metrics = fresh;
	return EVFIT_OK;
}

void evfit_metrics_free(struct evfit_metrics *metrics)
{
	if (!metrics)
		return;
	while (metrics->texts) {
		struct text *text = metrics->texts;

		metrics->texts = text->next;
		free(text);
	}
	free(metrics->entries);
	free(metrics->events);
	free(metrics);
}

const struct evfit_metric *evfit_metrics_get(const struct evfit_metrics *metrics, size_t index)
{
	return index < metrics->count ? &metrics->entries[index].metric : NULL;
}

const struct evfit_metric_event *evfit_metrics_event(const struct evfit_metrics *metrics,
						     size_t index)
{
	return index < metrics->event_count ? &metrics->events[index].event : NULL;
}

bool evfit_metrics_multiplexed(const struct evfit_metrics *metrics)
{
	return metrics->multiplexed;
}
