// SPDX-License-Identifier: BSD-3-Clause
// The harness, and assertions about libevfit's refusals and parsed events.
#ifndef CTESTS_UNIT_H
#define CTESTS_UNIT_H

#include <stdlib.h>
#include <string.h>

#include "../support/support.h"
#include "decision/render.h"
#include "event/event.h"
#include "evfit_private.h"
#include "fake_machine.h"

#define assert_done(call) expect_status(call, EVFIT_OK, "", #call, __FILE__, __LINE__)
// `part` stands in the cause or the fix.
#define assert_refused(call, status, part) \
	expect_status(call, status, part, #call, __FILE__, __LINE__)
#define assert_bad_name(name, status, part) \
	expect_status(resolve_status(name), status, part, name, __FILE__, __LINE__)
// The name's kernel events as format_attr() writes them, joined by " + ".
#define assert_opens_as(name, attrs) assert_string_equal(attrs_of(name), attrs)

void expect_status(int status, int expected, const char *part, const char *what, const char *file,
		   int line);

int resolve_status(const char *name);
// Fails the case if the name is refused.
const struct event *event_of(const char *name);
// The text lasts until the next call.
const char *attrs_of(const char *name);

// Fills `text` with up to `most` of the pieces, picked at random.
void random_text(char *text, size_t size, const char *const pieces[], size_t count, uint32_t most);

#endif
