/* SPDX-License-Identifier: BSD-3-Clause */
/* Which metrics a list such as "topdown,ipc" names. */
#include "metric/selection.h"

#include <string.h>

#include "base/array.h"
#include "base/error.h"
#include "base/text.h"
#include "metric/expansion.h"

#define SEPARATORS ", \t\r\n"
#define FIX                                                                                    \
	"name the groups summary, topdown, flops, memory, cache, branch, tlb or energy, or a " \
	"metric from `evfit list --metrics`"

static int add(struct selection *selection, const struct metric_definition *metric, bool by_group)
{
	struct selected *metrics;

	for (size_t i = 0; i < selection->count; i++) {
		if (selection->metrics[i].metric == metric) {
			selection->metrics[i].by_group &= by_group;
			return EVFIT_OK;
		}
	}
	metrics = array_reserve(selection->metrics, selection->count, selection->count + 1,
				sizeof(*metrics));
	if (!metrics)
		return refuse_memory();
	metrics[selection->count++] = (struct selected){ metric, by_group };
	selection->metrics = metrics;
	return EVFIT_OK;
}

/* NULL stands for every metric. */
static int add_named(struct selection *selection, const char *name)
{
	const struct metric_definition *metric;
	int status = EVFIT_EUNKNOWN;

	for (size_t i = 0; status != EVFIT_ENOMEM && (metric = metric_builtin(i)); i++) {
		const bool in_group = name && metric->group && text_equal(name, metric->group);

		if (name && text_equal(name, metric->name))
			status = add(selection, metric, false);
		else if ((!name || in_group) && metric_applies(metric))
			status = add(selection, metric, in_group);
	}
	if (status == EVFIT_EUNKNOWN)
		return evfit_refuse(EVFIT_EUNKNOWN, FIX, "%.100s: no such metric or group", name);
	return status;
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
