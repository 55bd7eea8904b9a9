/* SPDX-License-Identifier: BSD-3-Clause */
/* Lists the events of every table, each tried on this machine for this user. */
#include "base/text.h"
#include "event/definition.h"
#include "event/generic.h"
#include "event/libpfm.h"
#include "machine/pmu_terms.h"
#include "set/set.h"

struct walk {
	struct evfit_set *set;
	bool all;
	evfit_visitor *visit;
	void *argument;
	enum evfit_origin origin;
	const struct pmu *pmu;
	size_t shown;
};

static int show(struct walk *walk, const char *name, const char *description, int status)
{
	const struct evfit_listed listed = { name, description, walk->origin, status };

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
	const struct evfit_definition *builtin;
	int result = 0;

	walk->origin = EVFIT_ORIGIN_BUILTIN;
	for (size_t i = 0; !result && (builtin = definition_builtin(i)); i++)
		result = offer(builtin->name, builtin->description, walk);
	return result;
}

static int offer_alias(const char *alias, void *argument)
{
	struct walk *walk = argument;
	const struct event *event;
	char name[EVFIT_NAME_MAX + 1];

	snprintf(name, sizeof(name), "%s/%s/", walk->pmu->id.name, alias);
	return offer(name, event_resolve(name, &event) == EVFIT_OK ? event->description : name,
		     walk);
}

static int list_sysfs(struct walk *walk)
{
	int result = 0;

	walk->origin = EVFIT_ORIGIN_SYSFS;
	for (size_t i = 0; !result && (walk->pmu = pmu_at(i)); i++)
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

int evfit_list(const struct evfit_options *options, bool all, evfit_visitor *visit, void *argument)
{
	static int (*const sources[])(struct walk *) = { list_generic, list_builtin, list_sysfs,
							 list_libpfm };
	struct walk walk = { .all = all, .visit = visit, .argument = argument };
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
