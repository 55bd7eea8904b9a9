/* SPDX-License-Identifier: BSD-3-Clause */
/* The events of PAPI's high-level API: those of PAPI_EVENTS, as libevfit's regions count them. */
#include "high_level_events.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/rank.h"
#include "core_hooks.h"
#include "event/event_list.h"

#define DEFAULT_EVENT "PAPI_TOT_CYC"
#define WARNINGS_MAX 20

/* A thread's set for one component. */
struct component_set {
	int handle;
	bool exists, running;
	int result; /* of the last read */
};

static struct high_level_events *chosen;
static _Thread_local struct component_set sets[PAPI_NUM_COMP];
static _Thread_local const int64_t *last_read; /* for each event */

void high_level_warn(const char *format, ...)
{
	static _Atomic int warnings;
	const char *setting = getenv("EVFIT_VERBOSE");
	char text[2048];
	va_list arguments;

	if ((setting && strcmp(setting, "0") == 0) || job_rank() > 0 || warnings++ >= WARNINGS_MAX)
		return;
	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	for (char *c = text; *c; c++)
		if (iscntrl((unsigned char)*c))
			*c = '?';
	fprintf(stderr, "evfit: PAPI's high-level API: %s\n", text);
}

static int add_to_set(const struct high_level_event *event)
{
	struct component_set *set = &sets[event->component_index];
	int result = PAPI_OK;

	if (!set->exists) {
		set->handle = PAPI_NULL;
		result = PAPI_create_eventset(&set->handle);
		set->exists = result == PAPI_OK;
	}
	return result == PAPI_OK ? PAPI_add_event(set->handle, event->code) : result;
}

static int start_set(int component)
{
	struct component_set *set = &sets[component];
	const bool is_filled = set->exists;
	int result = PAPI_OK;

	for (size_t i = 0; !is_filled && result == PAPI_OK && i < chosen->count; i++)
		if (chosen->event[i].through_papi && chosen->event[i].component_index == component)
			result = add_to_set(&chosen->event[i]);
	if (result == PAPI_OK)
		result = PAPI_start(set->handle);
	set->running = result == PAPI_OK;
	if (!set->running && set->exists && PAPI_cleanup_eventset(set->handle) == PAPI_OK)
		set->exists = PAPI_destroy_eventset(&set->handle) != PAPI_OK;
	return result;
}

static void read_set(int component, int64_t *values)
{
	struct component_set *set = &sets[component];
	long long counts[chosen->count];

	set->result = set->running ? PAPI_OK : start_set(component);
	if (set->result == PAPI_OK)
		set->result = PAPI_read(set->handle, counts);
	for (size_t i = 0; set->result == PAPI_OK && i < chosen->count; i++)
		if (chosen->event[i].through_papi && chosen->event[i].component_index == component)
			values[i] = counts[chosen->event[i].position];
}

void high_level_read_sets(int64_t *values)
{
	for (size_t i = 0; i < chosen->count; i++)
		if (chosen->event[i].through_papi && chosen->event[i].position == 0)
			read_set(chosen->event[i].component_index, values);
	last_read = values;
}

void high_level_stop_sets(void)
{
	for (int i = 0; i < PAPI_NUM_COMP; i++) {
		if (sets[i].running)
			PAPI_stop(sets[i].handle, NULL);
		sets[i].running = false;
	}
}

static int give_value(void *argument, int64_t *value)
{
	const struct high_level_event *event = &chosen->event[(uintptr_t)argument];
	const struct component_set *set = &sets[event->component_index];

	if (!set->running || set->result != PAPI_OK)
		return -1;
	*value = last_read[(uintptr_t)argument];
	return 0;
}

static int add_through_papi(struct high_level_event *event)
{
	const int result = add_to_set(event);
	int handle;

	if (result != PAPI_OK)
		return result;
	handle = sets[event->component_index].handle;
	event->position = (size_t)PAPI_num_events(handle) - 1;
	event->index = evfit_region_add_reader(event->label, give_value,
					       (void *)(uintptr_t)chosen->count, event->instant);
	if (event->index < 0)
		PAPI_remove_event(handle, event->code);
	return papi_code(event->index);
}

static int add_event(struct high_level_event *event, const char *name)
{
	const char *prefix_end = strstr(name, ":::");
	/* A query prints nothing, and explain_refusal() will. */
	const int result = evfit_hook_name_to_query(name, &event->code);

	if (result != PAPI_OK)
		return result;
	event->component_index = PAPI_get_event_component(event->code);
	if (event->component_index < 0)
		return event->component_index;
	event->component = _papi_hwd[event->component_index]->cmp_info.name;
	event->through_papi = event->component_index != CPU_COMPONENT || event->instant;
	if (event->through_papi)
		return add_through_papi(event);
	event->index = evfit_region_add(prefix_end ? prefix_end + strlen(":::") : name);
	return papi_code(event->index);
}

static void explain_refusal(const char *name, int result)
{
	const struct evfit_refusal *refusal = evfit_last_refusal();
	const bool is_named = strncasecmp(refusal->cause, name, strlen(name)) == 0;

	if (refusal->status == EVFIT_OK)
		high_level_warn("not counting %.200s: %s. Fix: see papi_native_avail.", name,
				PAPI_strerror(result));
	else
		high_level_warn("not counting %.200s%s%s. Fix: %s.", is_named ? "" : name,
				is_named ? "" : ": ", refusal->cause,
				refusal->status == EVFIT_ECONFLICT
					? "set PAPI_MULTIPLEX=1, or name fewer events"
					: refusal->fix);
}

/* Cuts a suffix off the name, with the blanks round its equals sign. */
static bool cut_suffix(char *name, const char *suffix)
{
	char *equals = strrchr(name, '=');

	if (!equals || strcmp(equals + 1 + strspn(equals + 1, " \t"), suffix) != 0)
		return false;
	while (equals > name && isblank((unsigned char)equals[-1]))
		equals--;
	*equals = '\0';
	return true;
}

static bool is_chosen(const char *label)
{
	for (size_t i = 0; i < chosen->count; i++)
		if (strcmp(chosen->event[i].label, label) == 0)
			return true;
	return false;
}

static void choose(char *name, const char *label)
{
	/* PAPI takes all of NVML's events for levels. */
	struct high_level_event event = { .instant = cut_suffix(name, "instant") ||
						     strstr(name, "nvml:::") };
	struct high_level_event *grown;
	int result = PAPI_ENOMEM;

	cut_suffix(name, "delta");
	if (is_chosen(label ? label : name))
		return;
	evfit_clear_refusal();
	grown = array_reserve(chosen->event, chosen->count, chosen->count + 1, sizeof(*grown));
	if (grown)
		chosen->event = grown;
	event.label = strdup(label ? label : name);
	if (grown && event.label)
		result = add_event(&event, name);
	if (result != PAPI_OK) {
		explain_refusal(name, result);
		free(event.label);
		return;
	}
	chosen->event[chosen->count++] = event;
	chosen->through_papi |= event.through_papi;
	if ((size_t)event.index >= chosen->value_count)
		chosen->value_count = (size_t)event.index + 1;
}

static bool is_between_names(const char *c)
{
	return isblank((unsigned char)*c) && (isalnum((unsigned char)c[-1]) || c[-1] == '/') &&
	       isalpha((unsigned char)c[strspn(c, " \t")]);
}

/* Semicolons, and blanks between two names, separate them as they do for many tools. */
static void unify_separators(char *list)
{
	bool in_slashes = false;

	for (char *c = list; *c; c++) {
		if (*c == '/')
			in_slashes = !in_slashes;
		else if (!in_slashes && (*c == ';' || (c > list && is_between_names(c))))
			*c = ',';
	}
}

/* Returns whether the list names anything. */
static bool choose_listed(const char *setting)
{
	struct event_list list = { 0 };
	char *copy = strdup(setting);
	const char *problem = "out of memory";
	bool named;

	if (copy) {
		unify_separators(copy);
		problem = event_list_add(&list, copy);
	}
	if (problem)
		high_level_warn("PAPI_EVENTS is not read to its end: %s.", problem);
	for (size_t i = 0; i < list.count; i++)
		choose(list.entries[i].name, list.entries[i].label);
	named = problem || list.count > 0;
	event_list_free(&list);
	free(copy);
	return named;
}

static bool is_set(const char *variable)
{
	const char *value = getenv(variable);

	return value && *value;
}

void high_level_choose_events(struct high_level_events *events)
{
	struct evfit_options options = default_options();
	char default_event[] = DEFAULT_EVENT;
	bool named;

	chosen = events;
	if (getenv("PAPI_MULTIPLEX"))
		options.flags = EVFIT_MULTIPLEX;
	/* If the program's own regions came first, the events that they lack are refused below. */
	evfit_region_configure(&options);
	named = is_set("PAPI_EVENTS") && choose_listed(getenv("PAPI_EVENTS"));
	if (chosen->count > 0 || (is_set("EVFIT_REPORT") && (is_set("EVFIT_REGION_METRICS") ||
							     is_set("EVFIT_REGION_EVENTS"))))
		return;
	choose(default_event, NULL);
	if (chosen->count == 0)
		high_level_warn("regions get their time only. Fix: name events in PAPI_EVENTS.");
	else if (named)
		high_level_warn("counting %s in the place of PAPI_EVENTS.", DEFAULT_EVENT);
}
