/* SPDX-License-Identifier: BSD-3-Clause */
/* The events and times that a list of metrics uses, each once. */
#include "metric/terms.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/linux_abi.h"
#include "machine/pmu.h"
#include "set/set.h"

int terms_init(struct terms *terms, const struct evfit_options *options)
{
	struct evfit_set *set = NULL;
	const int status = evfit_set_new(options, &set); /* it checks the options */

	evfit_set_free(set);
	terms->options = (struct evfit_options){ .size = sizeof(terms->options) };
	if (status != EVFIT_OK)
		return status;
	if (options) {
		terms->options.pid = options->pid;
		terms->options.cpu = options->cpu;
		terms->options.domain = options->domain;
		terms->options.flags = options->flags & EVFIT_ON_CPU;
	}
	/* Such a set is judged without running it, which is slow where a group does not fit. */
	if (terms->options.pid != -1)
		terms->options.flags |= EVFIT_ON_EXEC;
	return EVFIT_OK;
}

void terms_free(struct terms *terms)
{
	for (size_t i = 0; i < terms->count; i++) {
		free(terms->term[i].event);
		free(terms->term[i].label);
	}
}

static bool is_label_taken(const struct terms *terms, const char *label)
{
	for (size_t i = 0; i < terms->count; i++)
		if (strcmp(terms->term[i].label, label) == 0)
			return true;
	return false;
}

static int append(struct terms *terms, struct term term, const char *event, const char *label)
{
	char *unique = NULL;

	if (terms->count == TERMS_MAX)
		return evfit_refuse(EVFIT_EINVALID, "ask for fewer metrics",
				    "the metrics need more than %d events", TERMS_MAX);
	if (!is_label_taken(terms, label))
		unique = strdup(label);
	else if (asprintf(&unique, "%s.%zu", label, terms->count) < 0)
		unique = NULL;
	term.label = unique;
	term.event = event ? strdup(event) : NULL;
	if (!term.label || (event && !term.event)) {
		free(term.label);
		free(term.event);
		return refuse_memory();
	}
	terms->term[terms->count] = term;
	return (int)terms->count++;
}

static struct term describe(const struct evfit_decision *decision)
{
	struct term term = { .scale = decision->scale };

	for (const struct evfit_opened *opened = decision->opened; opened; opened = opened->next) {
		const struct pmu *pmu = pmu_find(opened->pmu);

		term.whole_socket |= pmu && pmu->kind == PMU_OTHER && pmu_has(pmu, "cpumask");
		term.leads |= opened->helper || strstr(opened->term, "/slots/");
		term.in_user_mode |= !opened->attr->exclude_user;
		term.in_kernel_mode |= !opened->attr->exclude_kernel;
	}
	return term;
}

int terms_add_event(struct terms *terms, const char *event, const char *label)
{
	struct evfit_decision *decision = NULL;
	struct term term;
	int status;

	for (size_t i = 0; i < terms->count; i++)
		if (terms->term[i].event && strcmp(terms->term[i].event, event) == 0)
			return (int)i;
	status = evfit_explain(event, &terms->options, &decision);
	if (status != EVFIT_OK)
		return status;
	term = describe(decision);
	evfit_decision_free(decision);
	return append(terms, term, event, label);
}

int terms_add_time(struct terms *terms, const char *label)
{
	for (size_t i = 0; i < terms->count; i++)
		if (!terms->term[i].event && strcmp(terms->term[i].label, label) == 0)
			return (int)i;
	return append(terms, (struct term){ .scale = 1 }, NULL, label);
}

size_t terms_in_order(const struct terms *terms, const struct term_set *set,
		      size_t indices[TERMS_MAX])
{
	size_t count = 0;

	for (size_t i = 0; i < terms->count; i++)
		if (set->has[i] && terms->term[i].leads)
			indices[count++] = i;
	for (size_t i = 0; i < terms->count; i++)
		if (set->has[i] && !terms->term[i].leads)
			indices[count++] = i;
	return count;
}

bool terms_fit(const struct terms *terms, const struct term_set *set, bool in_turns)
{
	size_t indices[TERMS_MAX];
	const char *names[TERMS_MAX + 1];
	int slots[TERMS_MAX + 1];
	size_t count = terms_in_order(terms, set, indices);
	struct evfit_set *trial = NULL;
	int status = evfit_set_new(&terms->options, &trial);

	for (size_t i = 0; i < count; i++)
		names[i] = terms->term[indices[i]].event;
	/* A multiplexed set keeps one counter of each core type, to time the turns. */
	if (in_turns && evfit_core_pmu_count() > 1)
		names[count++] = "cpu-cycles";
	if (status == EVFIT_OK)
		status = set_add_group_quietly(trial, names, count, slots);
	evfit_set_free(trial);
	return status == EVFIT_OK;
}
