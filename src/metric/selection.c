/* SPDX-License-Identifier: BSD-3-Clause */
/* Which metrics a list such as "topdown,ipc" names. */
#include "metric/selection.h"

#include <string.h>

#include "base/array.h"
#include "base/error.h"
#include "base/text.h"
#include "metric/expansion.h"
#include "preset/lookup.h"
#include "preset/user_files.h"

#define SEPARATORS ", \t\r\n"
#define FIX                                                                                    \
	"name the groups summary, topdown, flops, memory, cache, branch, tlb or energy, or a " \
	"metric from `evfit list --metrics`"

static int add(struct selection *selection, const struct metric_definition *metric, bool by_group)
{
	struct selected *metrics;

	for (size_t i = 0; i < selection->count; i++) {
		if (selection->metrics[i].metric.name == metric->name) {
			selection->metrics[i].by_group &= by_group;
			return EVFIT_OK;
		}
	}
	metrics = array_reserve(selection->metrics, selection->count, selection->count + 1,
				sizeof(*metrics));
	if (!metrics)
		return refuse_memory();
	metrics[selection->count++] = (struct selected){ *metric, by_group };
	selection->metrics = metrics;
	return EVFIT_OK;
}

/* NULL names every metric. It keeps `status` unless this one is named. */
static int add_if_named(struct selection *selection, const struct metric_definition *metric,
			const char *name, int status)
{
	const bool in_group = name && metric->group && text_equal(name, metric->group);

	if (status == EVFIT_ENOMEM)
		return status;
	if (name && text_equal(name, metric->name))
		return add(selection, metric, false);
	if ((!name || in_group) && metric_applies(metric))
		return add(selection, metric, in_group);
	return status;
}

static struct metric_definition as_metric(const struct definition *definition)
{
	const struct evfit_definition *shown = &definition->shown;

	return (struct metric_definition){
		.name = shown->name,
		.group = definition->group,
		.unit = shown->unit ? shown->unit : "",
		.description = shown->description ? shown->description : shown->name,
		.by_user = definition,
	};
}

static int refuse_unknown(const char *name, const struct user_files *files)
{
	const char *problem = files->unreadable[0] ? files->unreadable : files->first_fault;

	return evfit_refuse(EVFIT_EUNKNOWN, FIX, "%.100s: no such metric or group%s%s", name,
			    problem[0] ? "; it may be because of " : "", problem);
}

static int add_named(struct selection *selection, const char *name)
{
	const struct user_files *files = user_files();
	const struct metric_definition *builtin;
	const struct definition *event = NULL;
	struct metric_definition metric;
	int status = EVFIT_EUNKNOWN;

	if (!files)
		return refuse_memory();
	for (size_t i = 0; (builtin = metric_builtin(i)); i++)
		status = add_if_named(selection, builtin, name, status);
	for (const struct definition *each = files->definitions; each; each = each->next) {
		metric = as_metric(each);
		if (each->metric_formula)
			status = add_if_named(selection, &metric, name, status);
	}
	if (status != EVFIT_EUNKNOWN || !name)
		return status;
	/* As a metric, a user's event keeps its fraction. */
	if (definition_find(name, &event) != EVFIT_OK || !event || event->shown.is_preset)
		return refuse_unknown(name, files);
	metric = as_metric(event);
	return add(selection, &metric, false);
}

int selection_parse(const char *list, struct selection *selection)
{
	char *copy = list ? strdup(list) : NULL;
	char *rest = NULL;
	int status = EVFIT_OK;

	if (!list)
		return add_named(selection, NULL);
	if (!copy)
		return refuse_memory();
	for (const char *name = strtok_r(copy, SEPARATORS, &rest); name && status == EVFIT_OK;
	     name = strtok_r(NULL, SEPARATORS, &rest))
		status = add_named(selection, name);
	free(copy);
	if (status == EVFIT_OK && selection->count == 0)
		return evfit_refuse(EVFIT_EINVALID, FIX, "the list of metrics is empty");
	return status;
}
