/* SPDX-License-Identifier: BSD-3-Clause */
/* Answers questions about this machine by trying: each uses a set of its own, and keeps nothing. */
#include "base/sized.h"
#include "set/set.h"

/* More than any PMU has, should one never refuse. */
#define COUNTERS_MAX 64

int evfit_check(const char *name, const struct evfit_options *options)
{
	struct evfit_set *set = NULL;
	int status = evfit_set_new(options, &set);

	if (status == EVFIT_OK)
		status = set_try(set, name);
	evfit_set_free(set);
	return status;
}

int evfit_explain(const char *name, const struct evfit_options *options,
		  struct evfit_decision **decision)
{
	struct evfit_set *set = NULL;
	int result = evfit_set_new(options, &set);

	if (result == EVFIT_OK)
		result = set_add_quietly(set, name);
	if (result >= 0)
		result = evfit_set_explain(set, result, decision);
	evfit_set_free(set);
	return result;
}

/* Branch misses have no fixed counter anywhere. Distinct names keep the set from sharing one. */
static uint32_t count_free_counters(void)
{
	struct evfit_set *set = NULL;
	uint32_t count = 0;
	char name[64];

	if (evfit_set_new(NULL, &set) != EVFIT_OK)
		return 0;
	do
		snprintf(name, sizeof(name), "%s/branch-misses,name=%u/", pmu_core(0)->id.name,
			 count);
	while (set_add_quietly(set, name) >= 0 && ++count < COUNTERS_MAX);
	evfit_set_free(set);
	return count % COUNTERS_MAX;
}

static bool reads_in_user_space(struct evfit_set *set)
{
	bool fast = false;

	if (set_add_quietly(set, "cycles") < 0 || evfit_set_start(set) != EVFIT_OK)
		return false;
	for (const struct group *group = set->layout.groups; group; group = group->next)
		fast = fast || group->has_pages;
	return fast;
}

static struct evfit_abilities probe_abilities(void)
{
	struct evfit_abilities abilities = { .counters = 0 };
	struct evfit_decision *decision = NULL;
	struct evfit_set *set = NULL;

	if (!pmu_core(0) || pmu_core(0)->kind != PMU_CORE)
		return abilities;
	abilities.counters = count_free_counters();
	if (evfit_explain("cycles:P", NULL, &decision) == EVFIT_OK && decision)
		abilities.max_precise = decision->opened->attr->precise_ip;
	evfit_decision_free(decision);
	if (evfit_set_new(NULL, &set) == EVFIT_OK)
		abilities.fast_reads = reads_in_user_space(set);
	evfit_set_free(set);
	return abilities;
}

void evfit_read_abilities(struct evfit_abilities *abilities, size_t size)
{
	const struct evfit_abilities found = probe_abilities();

	copy_sized(abilities, size, &found, sizeof(found));
}
