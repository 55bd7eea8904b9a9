/* SPDX-License-Identifier: BSD-3-Clause */
/* The policy: turns a request into an open event, in the best form that the kernel takes. */
#include "policy/policy.h"

#include "policy/access.h"
#include "policy/diagnose.h"
#include "policy/kernel.h"
#include "policy/memo.h"
#include "policy/vetoes.h"

static uint32_t highest_level(const struct request *request)
{
	const uint32_t asked = request->attr.precise_ip;

	return asked && !(request->pins & PIN_PRECISE) && !honours_precision(request) ? 0 : asked;
}

/* Searches each level from `level` down to the lowest that the request allows. */
static int descend(const struct request *request, const struct target *target, uint32_t level,
		   struct outcome *outcome)
{
	for (;; level--) {
		const bool last = level <= request->min_precise || (request->pins & PIN_PRECISE);
		const struct fit first = rules_apply(request, target, (struct plan){ level, 0 });
		const int status = veto(request, &first);

		if (status != EVFIT_OK && last)
			return status;
		if (status != EVFIT_OK)
			continue;
		*outcome = search(request, target, level);
		if (outcome->error == 0)
			return EVFIT_OK;
		if (last || is_shortage(outcome->error))
			return diagnose(request, target, outcome);
	}
}

static int fit_afresh(const struct request *request, const struct target *target, struct fit *fit)
{
	struct outcome outcome;
	const int status = descend(request, target, highest_level(request), &outcome);

	if (status != EVFIT_OK)
		return status;
	memo_keep(request, target, outcome.plan);
	*fit = outcome.fit;
	return EVFIT_OK;
}

int policy_fit(const struct request *request, const struct target *target, struct fit *fit)
{
	struct plan plan;

	if (!memo_recall(request, target, &plan))
		return fit_afresh(request, target, fit);
	*fit = rules_apply(request, target, plan);
	return EVFIT_OK;
}

static int refuse_open(const struct fit *fit, int error)
{
	return is_shortage(error) ? refuse_shortage(fit, error) : refuse_crowded(fit);
}

int policy_open_plain(const struct fit *fit, int leader)
{
	const int fd = kernel_open(fit, leader);

	return fd >= 0 ? fd : refuse_open(fit, -fd);
}

/* The highest precision often needs one particular counter, which the group may have taken. */
static bool lower_precision(const struct request *request, const struct target *target,
			    struct fit *fit)
{
	const uint32_t level = fit->attr.precise_ip;
	struct outcome lower;

	if (level <= request->min_precise || (request->pins & PIN_PRECISE) ||
	    descend(request, target, level - 1, &lower) != EVFIT_OK || lower.fit.pmu != fit->pmu ||
	    lower.fit.helper != fit->helper)
		return false;
	*fit = lower.fit;
	return true;
}

int policy_open(const struct request *request, const struct target *target, struct fit *fit,
		int leader)
{
	int fd = kernel_open(fit, leader);
	int status;

	if (fd >= 0)
		return fd;
	if (is_shortage(-fd))
		return refuse_shortage(fit, -fd);
	/* Either the group has no room, or what was recalled holds no longer. */
	status = fit_afresh(request, target, fit);
	if (status != EVFIT_OK)
		return status;
	do
		fd = kernel_open(fit, leader);
	while (fd < 0 && !is_shortage(-fd) && lower_precision(request, target, fit));
	return fd >= 0 ? fd : refuse_open(fit, -fd);
}
