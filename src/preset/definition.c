/* SPDX-License-Identifier: BSD-3-Clause */
/* A definition: the name of a formula over other events. */
#include "preset/definition.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static const char *const smi_count_terms[] = { "msr/smi/" };

/*
 * APERF keeps running in system-management mode while the counters freeze. So cycles must cover
 * the kernel too, and be pinned, since an estimate's error would swamp the difference.
 */
static const char *const smi_cycles_terms[] = { "msr/aperf/uk", "cycles:ukh:pinned", "msr/smi/uk" };

enum {
	SMI_COUNT,
	SMI_CYCLES
};

static const struct definition builtins[] = {
	[SMI_COUNT].shown = { .size = sizeof(struct evfit_definition),
			      .name = "SMI_COUNT",
			      .description = "System-management interrupts",
			      .terms = smi_count_terms,
			      .term_count = ARRAY_SIZE(smi_count_terms) },
	[SMI_CYCLES].shown = { .size = sizeof(struct evfit_definition),
			       .name = "SMI_CYCLES",
			       .description = "Cycles spent in system-management mode",
			       .postfix = "N0|N1|-|N2|?|",
			       .terms = smi_cycles_terms,
			       .term_count = ARRAY_SIZE(smi_cycles_terms) },
};

const struct definition *definition_builtin(size_t index)
{
	return index < ARRAY_SIZE(builtins) ? &builtins[index] : NULL;
}

static int require_freeze_on_smi(void)
{
	const int32_t freeze = evfit_settings().freeze_on_smi;

	if (evfit_require_core_pmu() != EVFIT_OK)
		return evfit_last_refusal()->status;
	if (freeze == 0)
		return evfit_refuse(
			EVFIT_EUNSUPPORTED,
			"as root, echo 1 | tee /sys/bus/event_source/devices/cpu*/freeze_on_smi",
			"freeze_on_smi is 0, so cycles run on through SMIs and hide them");
	if (freeze == EVFIT_SETTING_UNKNOWN)
		return evfit_refuse(
			EVFIT_EUNSUPPORTED, "measure SMI cost on an Intel machine",
			"this PMU has no freeze_on_smi, so it cannot tell SMI cycles apart");
	return EVFIT_OK;
}

int definition_check(const struct definition *definition)
{
	if (definition == &builtins[SMI_CYCLES])
		return require_freeze_on_smi();
	if (definition->shown.term_count > 0)
		return EVFIT_OK;
	if (definition->shown.note)
		return evfit_refuse(EVFIT_EUNKNOWN,
				    definition->fix ? definition->fix : "correct its definition",
				    "%s", definition->shown.note);
	if (evfit_require_core_pmu() != EVFIT_OK)
		return evfit_last_refusal()->status;
	return evfit_refuse(EVFIT_EUNKNOWN,
			    "choose a native event from `evfit list`, or define the preset in "
			    "PAPI_CSV_EVENT_FILE",
			    "no table says how to count this on this CPU");
}

const struct definition *definition_named(const struct definition *list, const char *name)
{
	while (list && (list->metric_formula || !text_equal(name, list->shown.name)))
		list = list->next;
	return list;
}

static size_t text_size(const char *text)
{
	return text ? strlen(text) + 1 : 0;
}

static const char *copy_text(char **space, const char *text)
{
	const char *copy = text ? memcpy(*space, text, text_size(text)) : NULL;

	*space += text_size(text);
	return copy;
}

struct definition *definition_copy(const struct definition *definition)
{
	struct definition copy = *definition;
	const char **const texts[] = {
		&copy.shown.name,
		&copy.shown.description,
		&copy.shown.short_description,
		&copy.shown.postfix,
		&copy.shown.unit,
		&copy.shown.note,
		&copy.fix,
		&copy.origin,
		&copy.metric_formula,
		&copy.group,
	};
	size_t size = sizeof(copy);
	struct definition *result;
	const char **terms;
	char *space;

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		size += text_size(*texts[i]);
	for (size_t i = 0; i < copy.shown.term_count; i++)
		size += sizeof(*terms) + text_size(copy.shown.terms[i]);
	result = malloc(size);
	if (!result)
		return NULL;
	terms = (const char **)(result + 1);
	space = (char *)(terms + copy.shown.term_count);
	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		*texts[i] = copy_text(&space, *texts[i]);
	for (size_t i = 0; i < copy.shown.term_count; i++)
		terms[i] = copy_text(&space, copy.shown.terms[i]);
	copy.shown.terms = terms;
	copy.shown.size = sizeof(copy.shown);
	*result = copy;
	return result;
}
