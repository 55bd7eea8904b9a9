// SPDX-License-Identifier: BSD-3-Clause
// Makes a request of PAPI and checks the outcome.
#include "request.h"

#include <dlfcn.h>
#include <evfit_papi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	ATTEMPTS = 5,
	/* Half of what one stray fault would add. */
	ESTIMATE_TOLERANCE = 2 * PAGES
};

static volatile int overflow_calls;

static void count_overflow(int set, void *address, long long vector, void *context)
{
	(void)set, (void)address, (void)context;
	overflow_calls += vector != 0;
}

static int first_wrong(const struct request *request, const long long *values, int count)
{
	for (int i = 0; i < count; i++) {
		const long long expected = request->weights[i] * PAGES;
		const long long margin = request->estimated ? expected / ESTIMATE_TOLERANCE : 0;

		if (request->weights[i] != ANY_COUNT && llabs(values[i] - expected) > margin)
			return i;
	}
	return -1;
}

/* A first run takes stray faults, and now and then a later one does. They only ever add. */
void check_counts(int set, const struct request *request)
{
	const int count = PAPI_num_events(set);
	long long values[MAX_EVENTS];
	int wrong = -1;

	assert_between(count, 1, MAX_EVENTS);
	for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
		overflow_calls = 0;
		count_touches(set, PAGES, values);
		wrong = first_wrong(request, values, count);
		if (wrong >= 0 && values[wrong] < request->weights[wrong] * PAGES)
			break;
		/* The second run shows that a set starts afresh. */
		if (wrong < 0 && attempt > 0)
			break;
	}
	if (wrong >= 0)
		test_fail("event %d counted %lld, expected %lld", wrong, values[wrong],
			  request->weights[wrong] * PAGES);
	assert_int_equal(overflow_calls, request->calls);
}

static int set_with_options(const struct request *request)
{
	const int set = empty_set();
	PAPI_option_t option;

	if (request->multiplex) {
		assert_ok(PAPI_multiplex_init());
		assert_ok(PAPI_set_multiplex(set));
	}
	if (request->domain) {
		option =
			(PAPI_option_t){ .domain = { .eventset = set, .domain = request->domain } };
		assert_ok(PAPI_set_opt(PAPI_DOMAIN, &option));
	}
	if (request->inherit) {
		option = (PAPI_option_t){ .inherit = { .eventset = set,
						       .inherit = PAPI_INHERIT_ALL } };
		assert_ok(PAPI_set_opt(PAPI_INHERIT, &option));
	}
	return set;
}

/* Looked up at run time, so that the tables that need no remark also run on stock PAPI. */
struct evfit_decision *decision_on(int set, const char *name)
{
	__typeof__(evfit_papi_explain) *explain;
	struct evfit_decision *decision;

	*(void **)&explain = dlsym(RTLD_DEFAULT, "evfit_papi_explain");
	assert_non_null(explain);
	assert_ok(explain(set, code_of(name), &decision));
	return decision;
}

static bool has_remark(const struct evfit_remark *remark, const char *rule)
{
	while (remark && strcmp(remark->rule, rule) != 0)
		remark = remark->next;
	return remark;
}

static void check_remark(int set, const char *name, const char *rule)
{
	const struct evfit_decision *decision = decision_on(set, name);

	if (!has_remark(decision->moves, rule) && !has_remark(decision->notes, rule))
		test_fail("the decision on %s does not mention %s", name, rule);
}

int check_request(const struct request *request)
{
	const int set = set_with_options(request);
	char names[1024], *rest = names;

	snprintf(names, sizeof(names), "%s", request->events);
	for (const char *name; (name = strsep(&rest, " "));)
		expect_papi(PAPI_add_named_event(set, name),
			    rest || request->threshold ? PAPI_OK : request->refusal, name, __FILE__,
			    __LINE__);
	if (request->threshold)
		assert_papi(
			PAPI_overflow(set, code_of(names), request->threshold, 0, count_overflow),
			request->refusal);
	if (request->says)
		assert_contains(last_refusal(), request->says);
	/* A refusal leaves what was added before it counting. */
	if (PAPI_num_events(set) > 0)
		check_counts(set, request);
	if (request->remark)
		check_remark(set, names, request->remark);
	if (request->holds)
		expect_log(held(request->holds), request->holds, __FILE__, __LINE__);
	if (request->lacks)
		expect_log(!held(request->lacks), request->lacks, __FILE__, __LINE__);
	return set;
}

void run_request(void)
{
	const struct request *request = test_data();

	if (request->x86_names)
		needs_x86_host();
	on_machine(request->machine);
	check_request(request);
}
