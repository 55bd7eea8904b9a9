/* SPDX-License-Identifier: BSD-3-Clause */
/* What s390's CPU-measurement facility refuses, and why. */
#include "policy/cpumf.h"

#include "base/text.h"
#include "machine/listed.h"

#define PROBLEM_STATE_FIRST 32

static const struct counter_set {
	const char *name;
	uint64_t first, last;
	uint32_t authorisation;
} counter_sets[] = {
	{ "basic", 0, 31, 0x02 },
	{ "problem-state", PROBLEM_STATE_FIRST, 63, 0x04 },
	{ "crypto-activity", 64, 127, 0x08 },
	{ "extended", 128, 447, 0x01 },
	{ "MT-diagnostic", 448, 495, 0x20 },
};

static const struct counter_set *set_of(uint64_t counter)
{
	for (size_t i = 0; i < ARRAY_SIZE(counter_sets); i++)
		if (counter <= counter_sets[i].last)
			return &counter_sets[i];
	return NULL;
}

static int veto_counter(const struct fit *fit)
{
	const struct perf_event_attr *attr = &fit->attr;
	const struct evfit_cpumf *facility = evfit_cpumf();
	const bool generic = attr->type != fit->pmu->id.type;
	const uint64_t counter =
		attr->config + (generic && attr->exclude_kernel ? PROBLEM_STATE_FIRST : 0);
	const struct counter_set *set = set_of(counter);

	if (!set || (generic && (attr->type != PERF_TYPE_HARDWARE || attr->config > 1)))
		return EVFIT_OK; /* the kernel refuses it */
	if (facility->counters && !(facility->authorisation & set->authorisation))
		return evfit_refuse(
			EVFIT_EUNAUTHORISED,
			"enable the set under Security, Counter Facility Security Options, "
			"in the LPAR's activation profile",
			"this partition is not authorised for the %s counter set "
			"(authorization=%04x)",
			set->name, facility->authorisation);
	/* A kernel older than the machine names none of its extended counters. */
	if (!generic && !pmu_lists_event(fit->pmu, counter, counter) &&
	    pmu_lists_event(fit->pmu, set->first, set->last))
		return evfit_refuse(EVFIT_EUNKNOWN, "choose a counter from `evfit list cpum_cf`",
				    "this machine's %s set has no counter %llu; it would read 0",
				    set->name, (unsigned long long)counter);
	return EVFIT_OK;
}

/* The kernel would clamp the period without a word. */
static int veto_period(const struct perf_event_attr *attr)
{
	const struct evfit_cpumf *facility = evfit_cpumf();

	if (attr->freq || !facility->sampling ||
	    (attr->sample_period >= facility->min_period &&
	     attr->sample_period <= facility->max_period))
		return EVFIT_OK;
	return evfit_refuse(
		EVFIT_EUNSUPPORTED, "choose a period in that range",
		"the sampling facility takes periods from %llu to %llu cycles, not %llu",
		(unsigned long long)facility->min_period, (unsigned long long)facility->max_period,
		(unsigned long long)attr->sample_period);
}

int veto_cpumf(const struct request *request, const struct fit *fit)
{
	if (fit_served_by(fit, PMU_CPUM_SF))
		return veto_period(&fit->attr);
	if (!fit_served_by(fit, PMU_CPUM_CF))
		return EVFIT_OK;
	if (request->sampled)
		return evfit_refuse(
			EVFIT_EUNSUPPORTED, "sample task-clock",
			"s390's counters cannot interrupt; only cycles can be sampled, and "
			"only with the sampling facility");
	return veto_counter(fit);
}
