// SPDX-License-Identifier: BSD-3-Clause
// Assertions and short cuts for tests that go through PAPI.
#include "papi_support.h"

#include <dlfcn.h>

// Looked up at run time, so that the same program can be compared on stock PAPI.
const char *last_refusal(void)
{
	const char *(*last_error)(void);

	*(void **)&last_error = dlsym(RTLD_DEFAULT, "evfit_last_error");
	return last_error ? last_error() : "";
}

static const char *describe(int code)
{
	const char *text = PAPI_strerror(code);

	return text ? text : "no PAPI error";
}

void expect_papi(int code, int expected, const char *call, const char *file, int line)
{
	if (code != expected)
		test_fail_at(file, line, "%s gave %d (%s), expected %d (%s)\nlast refusal: %s",
			     call, code, describe(code), expected, describe(expected),
			     last_refusal());
}

void init_papi(void)
{
	assert_papi(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
}

int empty_set(void)
{
	int set = PAPI_NULL;

	if (PAPI_is_initialized() == PAPI_NOT_INITED)
		init_papi();
	assert_ok(PAPI_create_eventset(&set));
	assert_ok(PAPI_assign_eventset_component(set, 0));
	return set;
}

int set_of_names(const char *const names[])
{
	int set = empty_set();

	for (; *names; names++)
		expect_papi(PAPI_add_named_event(set, *names), PAPI_OK, *names, __FILE__, __LINE__);
	return set;
}

int code_of(const char *name)
{
	int code = PAPI_NULL;

	expect_papi(PAPI_event_name_to_code(name, &code), PAPI_OK, name, __FILE__, __LINE__);
	return code;
}

void count_touches(int set, size_t pages, long long *values)
{
	assert_ok(PAPI_start(set));
	touch_pages(pages);
	assert_ok(PAPI_stop(set, values));
}

void destroy_set(int set)
{
	assert_ok(PAPI_cleanup_eventset(set));
	assert_ok(PAPI_destroy_eventset(&set));
}
