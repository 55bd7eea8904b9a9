/* SPDX-License-Identifier: BSD-3-Clause */
/* All that evfit doctor finds out. */
#include "findings.h"

#include "catalog.h"
#include "system_papi.h"

/* The presets come first. */
static int count_preset(const struct evfit_listed *event, void *argument)
{
	struct findings *findings = argument;

	if (event->origin != EVFIT_ORIGIN_PRESET)
		return 1;
	findings->presets++;
	findings->working_presets += event->status == EVFIT_OK;
	return 0;
}

struct findings examine(void)
{
	int domains = evfit_permitted_domains();
	struct findings findings = {
		.settings = evfit_settings(),
		.abilities = evfit_probe_abilities(),
		.domains = domains < 0 ? 0 : (uint32_t)domains,
		.hardware = domains > 0 && evfit_core_pmu_count() > 0,
		.system_papis = find_system_papis(),
	};

	if (evfit_sampler_new("MEM_SAMPLES", NULL, &findings.sampler) == EVFIT_OK ||
	    evfit_sampler_new("MEM_FAULTS", NULL, &findings.sampler) == EVFIT_OK)
		findings.memory = evfit_sampler_source(findings.sampler);
	findings.problems = diagnose(findings.memory);
	uname(&findings.system);
	evfit_list(NULL, EVFIT_LIST_REFUSED | EVFIT_LIST_DEFINED, count_preset, &findings);
	return findings;
}

void free_findings(struct findings *findings)
{
	free_problems(findings->problems);
	words_free(&findings->system_papis);
	evfit_sampler_free(findings->sampler);
}

struct words authorised_sets(void)
{
	struct words names = { 0 };

	for (const struct counter_set *set = counter_sets; set->bit; set++) {
		if (evfit_cpumf()->authorisation & set->bit)
			words_intern(&names, set->name);
	}
	return names;
}
