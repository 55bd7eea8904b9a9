/* SPDX-License-Identifier: BSD-3-Clause */
/* Lists the events of every table, each tried on this machine for this user. */
#include <string.h>

#include "base/text.h"
#include "event/generic.h"
#include "event/libpfm.h"
#include "event/memory_names.h"
#include "machine/pmu_family.h"
#include "machine/pmu_terms.h"
#include "preset/definition.h"
#include "preset/presets.h"
#include "set/set.h"

struct walk {
	struct evfit_set *set;
	const struct evfit_options *options;
	uint32_t flags;
	bool all;
	evfit_visitor *visit;
	void *argument;
	enum evfit_origin origin;
	const struct pmu *pmu;
	size_t shown;
};

static int show(struct walk *walk, const char *name, const char *description, int status)
{
	const struct evfit_listed listed = { name, description ? description : "", walk->origin,
					     status };

	if (status != EVFIT_OK && !walk->all)
		return 0;
	walk->shown++;
	return walk->visit(&listed, walk->argument);
}

static int offer(const char *name, const char *description, void *argument)
{
	struct walk *walk = argument;

	return show(walk, name, description, set_try(walk->set, name));
}

static int list_defined(struct walk *walk)
{
	const struct evfit_definition *definition;
	const struct preset *preset;
	int result = 0;

	if (!(walk->flags & EVFIT_LIST_DEFINED))
		return 0;
	walk->origin = EVFIT_ORIGIN_PRESET;
	for (size_t i = 0; !result && (preset = preset_at(i)); i++) {
		definition = evfit_definition_find(preset->name);
		result = offer(preset->name,
			       definition ? definition->description : preset->description, walk);
	}
	walk->origin = EVFIT_ORIGIN_USER;
	for (size_t i = 0; !result && (definition = evfit_user_event(i)); i++)
		result = offer(definition->name, definition->description, walk);
	return result;
}

static int list_sampled(struct walk *walk)
{
	int result = 0;

	if (!(walk->flags & EVFIT_LIST_SAMPLED))
		return 0;
	walk->origin = EVFIT_ORIGIN_MEMORY;
	for (enum memory_kind kind = 0; !result && kind < MEMORY_KINDS; kind++) {
		struct evfit_sampler *sampler = NULL;
		const char *name = memory_event_name(kind);
		const int status = evfit_sampler_new(name, walk->options, &sampler);

		result = show(walk, name, sampler ? evfit_sampler_source(sampler)->description : "",
			      status);
		evfit_sampler_free(sampler);
	}
	return result;
}

static int list_generic(struct walk *walk)
{
	struct generic generic;
	int result = 0;

	walk->origin = EVFIT_ORIGIN_GENERIC;
	for (size_t i = 0; !result && generic_at(i, &generic); i++)
		if (walk->all || generic.type == PERF_TYPE_SOFTWARE || pmu_core(0) || !pmu_count())
			result = offer(generic.name, generic.description, walk);
	return result;
}

static int list_builtin(struct walk *walk)
{
	const struct definition *builtin;
	int result = 0;

	walk->origin = EVFIT_ORIGIN_BUILTIN;
	for (size_t i = 0; !result && (builtin = definition_builtin(i)); i++)
		result = offer(builtin->shown.name, builtin->shown.description, walk);
	return result;
}

/* A family of uncore PMUs is listed once, under the name that adds them up. */
static size_t listed_length(const struct pmu *pmu)
{
	return pmu->kind == PMU_OTHER ? pmu_family_length(pmu) : strlen(pmu->id.name);
}

static int offer_alias(const char *alias, void *argument)
{
	struct walk *walk = argument;
	const struct event *event;
	char name[EVFIT_NAME_MAX + 1];

	snprintf(name, sizeof(name), "%.*s/%s/", (int)listed_length(walk->pmu), walk->pmu->id.name,
		 alias);
	return offer(name, event_resolve(name, &event) == EVFIT_OK ? event->description : name,
		     walk);
}

static int list_sysfs(struct walk *walk)
{
	int result = 0;

	walk->origin = EVFIT_ORIGIN_SYSFS;
	for (size_t i = 0; !result && (walk->pmu = pmu_at(i)); i++)
		if (walk->pmu->kind != PMU_OTHER || pmu_leads_family(walk->pmu))
			result = pmu_each_alias(walk->pmu, offer_alias, walk);
	return result;
}

/* An event that needs a unit mask cannot be added as it is, so its masks are listed instead. */
static int offer_libpfm_event(const char *name, const char *description, void *argument)
{
	struct walk *walk = argument;
	const size_t shown = walk->shown;
	const int status = set_try(walk->set, name);
	int result;

	if (status != EVFIT_EINVALID && status != EVFIT_EUNKNOWN)
		return show(walk, name, description, status);
	result = libpfm_each_qualifier(name, false, offer, walk);
	return result || walk->shown > shown || !walk->all ? result
							   : offer(name, description, walk);
}

static int list_libpfm(struct walk *walk)
{
	const struct evfit_table *table;
	int result = 0;

	for (size_t i = 0; !result && (table = evfit_table(i)); i++) {
		const bool is_alias = text_equal(table->name, "perf");

		walk->origin = is_alias ? EVFIT_ORIGIN_LIBPFM_ALIAS : EVFIT_ORIGIN_LIBPFM;
		/* perf_raw's one entry is a pattern for raw codes, and no event. */
		if (!text_equal(table->name, "perf_raw") &&
		    (is_alias || walk->all || pmu_core(0) || !pmu_count()))
			result = libpfm_each_event(table, offer_libpfm_event, walk);
	}
	return result;
}

int evfit_list(const struct evfit_options *options, uint32_t flags, evfit_visitor *visit,
	       void *argument)
{
	static int (*const sources[])(struct walk *) = { list_defined, list_sampled, list_generic,
							 list_builtin, list_sysfs,   list_libpfm };
	struct walk walk = { .options = options,
			     .flags = flags,
			     .all = flags & EVFIT_LIST_REFUSED,
			     .visit = visit,
			     .argument = argument };
	int result = evfit_set_new(options, &walk.set);

	for (size_t i = 0; result == 0 && i < ARRAY_SIZE(sources); i++)
		result = sources[i](&walk);
	evfit_set_free(walk.set);
	return result;
}

int evfit_list_qualifiers(const char *name, const struct evfit_options *options,
			  evfit_visitor *visit, void *argument)
{
	struct walk walk = { .visit = visit, .argument = argument, .origin = EVFIT_ORIGIN_LIBPFM };
	int result = evfit_set_new(options, &walk.set);

	if (result == EVFIT_OK)
		result = libpfm_each_qualifier(name, true, offer, &walk);
	evfit_set_free(walk.set);
	return result;
}
