/* SPDX-License-Identifier: BSD-3-Clause */
/* The plan: what every region of this process counts. It is settled when the first one begins. */
#include "region/plan.h"

#include <string.h>

#include "base/array.h"
#include "base/error.h"
#include "event/event_list.h"

#define DEFAULT_METRICS "summary"

struct plan plan = { .options.size = sizeof(struct evfit_options) };
pthread_mutex_t region_lock = PTHREAD_MUTEX_INITIALIZER;

static enum {
	UNTOUCHED,
	OPEN,
	SETTLED
} stage;
/* Holds the events until the plan is settled, so that one which does not fit is refused at once. */
static struct evfit_set *trial;
static size_t last_group;

static int find_event(const char *name)
{
	for (size_t i = 0; i < plan.event_count; i++)
		if (!plan.events[i].reader && strcmp(plan.events[i].name, name) == 0)
			return (int)i;
	return -1;
}

static int append(const char *name, const char *label, struct planned_event event)
{
	struct planned_event *events =
		array_reserve(plan.events, plan.event_count, plan.event_count + 1, sizeof(*events));

	if (!events)
		return refuse_memory();
	plan.events = events;
	event.name = strdup(name);
	event.label = strdup(label);
	if (!event.name || !event.label) {
		free(event.name);
		free(event.label);
		return refuse_memory();
	}
	events[plan.event_count] = event;
	return (int)plan.event_count++;
}

static void drop_events_from(size_t first)
{
	while (plan.event_count > first) {
		struct planned_event *event = &plan.events[--plan.event_count];

		free(event->name);
		free(event->label);
		evfit_decision_free(event->decision);
	}
}

int plan_add_group(struct evfit_set *set, size_t first, size_t *next)
{
	const size_t group = plan.events[first].group;
	size_t count = 1;

	while (group && first + count < plan.event_count &&
	       plan.events[first + count].group == group)
		count++;
	*next = first + count;
	if (count == 1)
		return evfit_set_add(set, plan.events[first].name);

	const char *names[count];
	int slots[count];
	int status;

	for (size_t i = 0; i < count; i++)
		names[i] = plan.events[first + i].name;
	status = evfit_set_add_group(set, names, count, slots);
	return status < 0 ? status : slots[0];
}

/* Metrics come first, so events that do not fit beside them take turns with them. */
static int add_to_trial(size_t first)
{
	struct evfit_options turns = plan.options;
	size_t next;
	int slot = trial ? EVFIT_OK : evfit_set_new(&plan.options, &trial);

	if (slot == EVFIT_OK)
		slot = plan_add_group(trial, first, &next);
	if (slot != EVFIT_ECONFLICT || !plan.metrics || plan_is_multiplexed())
		return slot;
	turns.flags |= EVFIT_MULTIPLEX;
	slot = evfit_set_configure(trial, &turns);
	if (slot != EVFIT_OK)
		return slot;
	plan.options = turns;
	return plan_add_group(trial, first, &next);
}

static bool counts_whole_node(const struct evfit_decision *decision)
{
	for (const struct evfit_remark *note = decision->notes; note; note = note->next)
		if (strcmp(note->rule, "whole-machine") == 0)
			return true;
	return false;
}

/* Keeps the last events, from `first` on, if they can be counted with the others. */
static int admit(size_t first)
{
	const int slot = add_to_trial(first);

	if (slot < 0) {
		evfit_report_refusal(plan.events[first].name);
		drop_events_from(first);
		return slot;
	}
	for (size_t i = first; i < plan.event_count; i++) {
		struct planned_event *event = &plan.events[i];

		if (evfit_set_explain(trial, slot + (int)(i - first), &event->decision) ==
			    EVFIT_OK &&
		    counts_whole_node(event->decision))
			event->scope = SCOPE_NODE;
	}
	return (int)first;
}

static int find_or_add(const char *name)
{
	int index = find_event(name);

	if (index >= 0)
		return index;
	index = append(name, name, (struct planned_event){ .scope = SCOPE_THREAD });
	return index < 0 ? index : admit((size_t)index);
}

/* The report names each refusal, and a metric that lacks an event has no value there. */
static void add_metric_events(void)
{
	const struct evfit_metric_event *event;
	size_t first = plan.event_count;

	for (size_t i = 0; (event = evfit_metrics_event(plan.metrics, i)); i++) {
		const struct evfit_metric_event *next = evfit_metrics_event(plan.metrics, i + 1);

		append(event->name, event->label,
		       (struct planned_event){ .group = last_group + 1,
					       .scope = event->whole_socket ? SCOPE_NODE
									    : SCOPE_THREAD });
		if ((next && next->group == event->group) || first == plan.event_count)
			continue;
		admit(first);
		first = plan.event_count;
		last_group++;
	}
}

static bool formulas_use(const char *word)
{
	const struct evfit_metric *metric;

	for (size_t i = 0; (metric = evfit_metrics_get(plan.metrics, i)); i++)
		if (metric->formula && strstr(metric->formula, word))
			return true;
	return false;
}

static void add_metrics(const char *list)
{
	if (evfit_metrics_new(list, &plan.options, &plan.metrics) != EVFIT_OK) {
		evfit_report_refusal(list);
		return;
	}
	if (evfit_metrics_multiplexed(plan.metrics))
		plan.options.flags |= EVFIT_MULTIPLEX;
	add_metric_events();
	plan.user_time = formulas_use("user_seconds") && !plan.team;
	if (formulas_use("cpu_seconds"))
		find_or_add(CPU_TIME_EVENT);
}

static void add_listed_events(const struct event_list *list)
{
	size_t first = plan.event_count;

	for (size_t i = 0; i < list->count; i++) {
		const struct event_list_entry *entry = &list->entries[i];
		const size_t group = entry->group && !entry->weak ? last_group + entry->group : 0;
		const int known = group ? -1 : find_event(entry->name);

		if (known >= 0)
			plan.events[known].requested = true;
		else
			append(entry->name, entry->label ? entry->label : entry->name,
			       (struct planned_event){ .group = group, .requested = true });
		if ((group && i + 1 < list->count && entry[1].group == entry->group) ||
		    first == plan.event_count)
			continue;
		admit(first);
		first = plan.event_count;
	}
	last_group += list->group_count;
}

static void add_events(const char *text)
{
	struct event_list list = { 0 };
	const char *problem = event_list_add(&list, text);

	if (problem) {
		evfit_refuse(EVFIT_EINVALID, "separate the names with commas", "%s", problem);
		evfit_report_refusal(text);
	} else {
		add_listed_events(&list);
	}
	event_list_free(&list);
}

static const char *setting(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}

/* The variables say what the report is to hold, so without a report they ask for nothing. */
static void open_plan(bool by_program)
{
	const char *metrics = setting("EVFIT_REGION_METRICS");
	const char *events = setting("EVFIT_REGION_EVENTS");
	const char *team = setting("EVFIT_REGION_TEAM");
	const bool reported = evfit_report_start();

	stage = OPEN;
	plan.in_use = by_program || reported;
	plan.team = team && strcmp(team, "0") != 0;
	if (!reported)
		return;
	if (!metrics && !events && !by_program)
		metrics = DEFAULT_METRICS;
	if (metrics)
		add_metrics(metrics);
	if (events)
		add_events(events);
}

void plan_settle(void)
{
	if (stage == SETTLED)
		return;
	if (stage == UNTOUCHED)
		open_plan(false);
	/* It tells the threads that worked in a region from those that slept through it. */
	if (plan.team && plan.in_use)
		plan.cpu_time = find_or_add(CPU_TIME_EVENT);
	plan.team = plan.team && plan.cpu_time >= 0;
	evfit_set_free(trial);
	trial = NULL;
	stage = SETTLED;
}

static int refuse_late(void)
{
	return evfit_refuse(EVFIT_EINVALID, "choose the events before the first region begins",
			    "what regions count is settled already");
}

int evfit_region_configure(const struct evfit_options *options)
{
	int status = EVFIT_OK;

	if (options && (options->size < sizeof(*options) || options->pid ||
			(options->flags & ~(uint32_t)EVFIT_MULTIPLEX)))
		return evfit_refuse(EVFIT_EINVALID, "set only size, domain and EVFIT_MULTIPLEX",
				    "regions take no such options");
	pthread_mutex_lock(&region_lock);
	if (stage == UNTOUCHED && options) {
		plan.options.domain = options->domain;
		plan.options.flags = options->flags;
	}
	if (stage == UNTOUCHED)
		open_plan(true);
	else
		status = refuse_late();
	pthread_mutex_unlock(&region_lock);
	return status;
}

/* Hold region_lock. `event` has a reader, or is NULL. */
static int request(const char *name, const struct planned_event *event)
{
	int index;

	if (!name)
		return evfit_refuse(EVFIT_EINVALID, "give a name", "the event's name is NULL");
	if (stage == UNTOUCHED)
		open_plan(true);
	if (stage == SETTLED && (event || find_event(name) < 0))
		return refuse_late();
	index = event ? append(name, name, *event) : find_or_add(name);
	if (index >= 0)
		plan.events[index].requested = true;
	if (index >= 0 && event)
		plan.has_readers = true;
	return index;
}

int evfit_region_add(const char *name)
{
	int index;

	pthread_mutex_lock(&region_lock);
	index = request(name, NULL);
	pthread_mutex_unlock(&region_lock);
	return index;
}

int evfit_region_add_reader(const char *name, evfit_region_reader *reader, void *argument,
			    bool instant)
{
	const struct planned_event event = {
		.scope = SCOPE_OTHER, .reader = reader, .argument = argument, .instant = instant
	};
	int index;

	if (!reader)
		return evfit_refuse(EVFIT_EINVALID, "give a function", "the reader is NULL");
	pthread_mutex_lock(&region_lock);
	index = request(name, &event);
	pthread_mutex_unlock(&region_lock);
	return index;
}
