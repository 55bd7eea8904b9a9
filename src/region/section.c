/* SPDX-License-Identifier: BSD-3-Clause */
/* The regions' part of the run report. */
#include "region/section.h"

#include "base/process.h"
#include "base/rank.h"
#include "decision/render.h"
#include "region/team.h"
#include "region/thread.h"

#define LONGEST_TICK_NS 10000000

static void print_event(struct json *json, const struct planned_event *event)
{
	static const char *const scopes[] = {
		[SCOPE_THREAD] = "thread", [SCOPE_NODE] = "node", [SCOPE_OTHER] = "other"
	};

	json_open_line(json, NULL, '{');
	json_string(json, "label", event->label);
	json_string(json, "scope", scopes[event->scope]);
	json_boolean(json, "requested", event->requested);
	json_boolean(json, "instant", event->instant);
	if (event->decision) {
		json_decision(json, event->decision);
		json_string(json, "unit", event->decision->unit);
		json_number(json, "scale", event->decision->scale);
	} else {
		json_string(json, "name", event->name);
	}
	json_close(json, '}');
}

static void print_metric(struct json *json, const struct evfit_metric *metric)
{
	json_open_line(json, NULL, '{');
	json_metric_definition(json, metric);
	json_close(json, '}');
}

static bool took_turns(size_t event, const int64_t *total)
{
	const int64_t *numbers = total + reading_offset(event);

	return plan_is_multiplexed() && numbers[EVENT_RUNNING] < numbers[EVENT_ENABLED];
}

static bool was_read(const struct thread *thread, const struct planned_event *event, size_t row)
{
	if (event->scope == SCOPE_THREAD)
		return true;
	return row == 0 && (event->requested || (thread->is_main && counts_for_node()));
}

static void print_count(struct json *json, const struct region *region, size_t event,
			const int64_t *total)
{
	const int64_t *numbers = total + reading_offset(event);

	if (plan.events[event].instant)
		json_integer(json, NULL, numbers[EVENT_VALUE] / (int64_t)region->calls);
	else if (plan.events[event].reader || !plan_is_multiplexed())
		json_integer(json, NULL, numbers[EVENT_VALUE]);
	else if (!took_turns(event, total))
		json_integer(json, NULL, numbers[EVENT_UNSCALED]);
	else if (numbers[EVENT_RUNNING] <= 0)
		json_null(json, NULL);
	else
		json_integer(json, NULL,
			     (int64_t)((long double)numbers[EVENT_UNSCALED] *
					       (long double)numbers[EVENT_ENABLED] /
					       (long double)numbers[EVENT_RUNNING] +
				       0.5L));
}

static bool is_known(const struct thread *thread, const struct region *region, size_t event,
		     size_t row)
{
	return !(region->lost & event_bit(event)) && was_read(thread, &plan.events[event], row);
}

/* They let the report make up for a thread whose short stay fell between an event's turns. */
static void print_times_enabled(struct json *json, const struct thread *thread,
				const struct region *region, size_t row)
{
	const int64_t *total = region->total + row * reading_width();

	json_open(json, "time_enabled", '[');
	for (size_t event = 0; event < plan.event_count; event++) {
		if (is_per_thread(&plan.events[event]) && is_known(thread, region, event, row))
			json_integer(json, NULL, total[reading_offset(event) + EVENT_ENABLED]);
		else
			json_null(json, NULL);
	}
	json_close(json, ']');
}

static void print_row(struct json *json, const struct thread *thread, const struct region *region,
		      size_t row, bool scaled)
{
	const int64_t *total = region->total + row * reading_width();

	json_open(json, "counts", '[');
	for (size_t event = 0; event < plan.event_count; event++) {
		if (is_known(thread, region, event, row))
			print_count(json, region, event, total);
		else
			json_null(json, NULL);
	}
	json_close(json, ']');
	json_open(json, "estimated", '[');
	for (size_t event = 0; event < plan.event_count; event++)
		if (scaled || took_turns(event, total))
			json_unsigned(json, NULL, event);
	json_close(json, ']');
	if (plan_is_multiplexed())
		print_times_enabled(json, thread, region, row);
}

static bool has_counts(const int64_t *total)
{
	for (size_t i = READING_EVENTS; i < reading_width(); i++)
		if (total[i] != 0)
			return true;
	return false;
}

/* A thread that slept through every call has no row. */
static void print_team(struct json *json, const struct thread *thread, const struct region *region,
		       bool scaled)
{
	json_unsigned(json, "team_size", region->threads);
	json_open(json, "team", '[');
	for (size_t row = TEAM_MIXED_ROW; row < region->rows; row++) {
		if (!has_counts(region->total + row * reading_width()))
			continue;
		json_open(json, NULL, '{');
		if (row == TEAM_MIXED_ROW)
			json_null(json, "tid");
		else
			json_integer(json, "tid", team_thread(row));
		print_row(json, thread, region, row, scaled);
		json_close(json, '}');
	}
	json_close(json, ']');
}

/*
 * The kernel splits CPU time by its last few ticks, so a short call takes on the system time of
 * the code around it. The error is at most a tick for each call, and at most all that system time.
 */
static void print_user_time(struct json *json, const struct region *region)
{
	const int64_t ticks = (int64_t)region->calls * LONGEST_TICK_NS;
	const int64_t system = region->last_system_time - region->first_system_time;

	json_integer(json, "user_nanoseconds", region->total[READING_USER_NANOSECONDS]);
	json_integer(json, "user_error_nanoseconds", ticks < system ? ticks : system);
}

static void print_region(struct json *json, const struct thread *thread,
			 const struct region *region, bool scaled)
{
	json_open_line(json, NULL, '{');
	json_string(json, "name", region->key.name);
	if (region->parent->number)
		json_unsigned(json, "parent", region->parent->number - 1);
	else
		json_null(json, "parent");
	if (region->key.during)
		json_unsigned(json, "during", region->key.during - 1);
	json_unsigned(json, "calls", region->calls);
	json_unsigned(json, "unfinished",
		      region->unfinished + (region->open && !region->inherited));
	if (region->calls && region->rows) {
		json_integer(json, "nanoseconds", region->total[READING_NANOSECONDS]);
		json_integer(json, "first_begin", region->first_begin);
		json_integer(json, "last_end", region->last_end);
		if (plan.user_time)
			print_user_time(json, region);
		print_row(json, thread, region, 0, scaled);
		if (plan.team && thread->is_main)
			print_team(json, thread, region, scaled);
	}
	json_close(json, '}');
}

static void print_thread(struct json *json, struct thread *thread)
{
	const bool scaled = !plan_is_multiplexed() && thread_was_scaled(thread);

	json_open(json, NULL, '{');
	json_integer(json, "tid", thread->id);
	if (thread->is_main) {
		const struct cpu_times times = thread_cpu_times(thread);

		json_integer(json, "cpu_nanoseconds", times.own);
		json_integer(json, "others_cpu_nanoseconds", times.others);
	}
	json_open(json, "regions", '[');
	for (const struct region *region = thread->root.next; region; region = region->next)
		print_region(json, thread, region, scaled);
	json_close(json, ']');
	json_close(json, '}');
}

void print_regions(struct json *json)
{
	const struct evfit_metric *metric;

	if (!lock_soon(&region_lock))
		return;
	json_open(json, "regions", '{');
	json_open(json, "events", '[');
	for (size_t i = 0; i < plan.event_count; i++)
		print_event(json, &plan.events[i]);
	json_close(json, ']');
	json_open(json, "metrics", '[');
	for (size_t i = 0; plan.metrics && (metric = evfit_metrics_get(plan.metrics, i)); i++)
		print_metric(json, metric);
	json_close(json, ']');
	json_open(json, "threads", '[');
	for (struct thread *thread = first_thread(); thread; thread = thread->next)
		print_thread(json, thread);
	json_close(json, ']');
	json_close(json, '}');
	pthread_mutex_unlock(&region_lock);
}
