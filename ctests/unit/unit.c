// SPDX-License-Identifier: BSD-3-Clause
// Assertions about libevfit's refusals and parsed events.
#include "unit.h"

#include "base/text.h"

void expect_status(int status, int expected, const char *part, const char *what, const char *file,
		   int line)
{
	const struct evfit_refusal *refusal = evfit_last_refusal();

	if (status != expected)
		test_fail_at(file, line, "%s gave %d, not %d: %s", what, status, expected,
			     evfit_last_error());
	if (status == EVFIT_OK)
		return;
	if (refusal->status != status || !refusal->cause[0] || !refusal->fix[0])
		test_fail_at(file, line, "%s left no cause and fix", what);
	expect_text(evfit_last_error(), part, true, file, line);
}

int resolve_status(const char *name)
{
	const struct event *event;

	evfit_clear_refusal();
	return event_resolve(name, &event);
}

const struct event *event_of(const char *name)
{
	const struct event *event = NULL;

	if (event_resolve(name, &event) != EVFIT_OK)
		test_fail("%s: %s", name, evfit_last_error());
	return event;
}

const char *attrs_of(const char *name)
{
	static char text[1024];
	const struct event *event = event_of(name);

	text[0] = '\0';
	for (size_t i = 0; i < event->part_count; i++) {
		char attr[256];

		format_attr(&event->parts[i].attr, attr, sizeof(attr));
		text_append(text, sizeof(text), "%s%s", i ? " + " : "", attr);
	}
	return text;
}

void random_text(char *text, size_t size, const char *const pieces[], size_t count, uint32_t most)
{
	text[0] = '\0';
	for (uint32_t left = random_below(most + 1); left > 0; left--)
		text_append(text, size, "%s", pieces[random_below((uint32_t)count)]);
}
