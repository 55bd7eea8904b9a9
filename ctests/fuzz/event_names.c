// SPDX-License-Identifier: BSD-3-Clause
// A libFuzzer target: any text is an event, or is refused with one line of cause and fix.
#include "event/event_list.h"
#include "fuzz.h"
#include "preset/recipe.h"

static void check_refusal(int status)
{
	const struct evfit_refusal *refusal = evfit_last_refusal();

	require(status < 0 && refusal->status == status);
	require(refusal->cause[0] && refusal->fix[0]);
	require(!strpbrk(evfit_last_error(), "\n\r\033"));
}

static void check_event(const struct event *event)
{
	const struct event *again;

	require(event->part_count > 0);
	require(event_resolve(event->name, &again) == EVFIT_OK && again == event);
	for (size_t i = 0; i < event->part_count; i++) {
		const struct perf_event_attr *attr = &event->parts[i].attr;

		require(!(attr->exclude_user && attr->exclude_kernel && attr->exclude_hv));
		require(!(attr->exclude_host && attr->exclude_guest));
	}
}

static void check_list(const char *text)
{
	struct event_list list = { 0 };

	event_list_add(&list, text);
	for (size_t i = 0; i < list.count; i++)
		require(list.entries[i].name[0] && list.entries[i].group <= list.group_count);
	event_list_free(&list);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	char *name = text_of(bytes, size);
	struct recipe *recipe = NULL;
	int status;

	check_list(name);
	evfit_clear_refusal();
	status = recipe_new(name, &recipe);
	if (status != EVFIT_OK)
		check_refusal(status);
	for (size_t i = 0; recipe && i < recipe->term_count; i++)
		check_event(recipe->terms[i]);
	recipe_free(recipe);
	free(name);
	return 0;
}
