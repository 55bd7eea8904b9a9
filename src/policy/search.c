/* SPDX-License-Identifier: BSD-3-Clause */
/* The loop that tries the rules: breadth first, over the fallbacks that answer each errno. */
#include "policy/search.h"

#include <errno.h>

#include "policy/kernel.h"

#define PLANS_MAX 128

struct queue {
	uint32_t fallbacks[PLANS_MAX];
	size_t length;
};

static void enqueue(struct queue *queue, uint32_t fallbacks)
{
	for (size_t i = 0; i < queue->length; i++)
		if (queue->fallbacks[i] == fallbacks)
			return;
	if (queue->length < PLANS_MAX)
		queue->fallbacks[queue->length++] = fallbacks;
}

static bool is_denial(int error)
{
	return error == EACCES || error == EPERM;
}

/* A denial hides whatever else is wrong, and ENOENT comes only once the rest is right. */
static void weigh_failure(struct outcome *outcome, const struct fit *fit, int error)
{
	if (outcome->error == 0 || is_shortage(error) ||
	    (is_denial(outcome->error) && !is_denial(error)) ||
	    (error == ENOENT && outcome->error != ENOENT)) {
		outcome->error = error;
		outcome->fit = *fit;
	}
}

struct outcome search(const struct request *request, const struct target *target, uint32_t precise)
{
	struct outcome outcome = { .error = 0 };
	struct queue queue = { .length = 1 };

	for (size_t next = 0; next < queue.length && !is_shortage(outcome.error); next++) {
		const struct plan plan = { precise, queue.fallbacks[next] };
		const struct fit fit = rules_apply(request, target, plan);
		int error;

		if ((fit.moves & plan.fallbacks) != plan.fallbacks)
			continue;
		error = kernel_try(&fit);
		if (error == 0)
			return (struct outcome){ .plan = plan, .fit = fit };
		weigh_failure(&outcome, &fit, error);
		for (uint32_t rules = rules_answering(error); rules; rules &= rules - 1)
			enqueue(&queue, plan.fallbacks | (rules & -rules));
	}
	return outcome;
}
