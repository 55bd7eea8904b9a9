/* SPDX-License-Identifier: BSD-3-Clause */
/* Names for formulas over other events: the built-in ones, and those of evfit_define(). */
#include "event/definition.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/process.h"
#include "base/text.h"
#include "event/formula.h"

struct stored_definition {
	struct evfit_definition definition;
	struct stored_definition *next;
	const char *terms[]; /* the texts follow */
};

#define BUCKETS 256

static struct stored_definition *buckets[BUCKETS];

static struct stored_definition **bucket_of(const char *name)
{
	return &buckets[text_hash(name) % BUCKETS];
}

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

static const struct evfit_definition builtins[] = {
	[SMI_COUNT] = { .name = "SMI_COUNT",
			.description = "System-management interrupts",
			.terms = smi_count_terms,
			.term_count = ARRAY_SIZE(smi_count_terms) },
	[SMI_CYCLES] = { .name = "SMI_CYCLES",
			 .description = "Cycles spent in system-management mode",
			 .postfix = "N0|N1|-|N2|?|",
			 .terms = smi_cycles_terms,
			 .term_count = ARRAY_SIZE(smi_cycles_terms) },
};

const struct evfit_definition *definition_builtin(size_t index)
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

static int refuse_undefined(const struct evfit_definition *definition)
{
	if (definition->note)
		return evfit_refuse(EVFIT_EUNKNOWN, "correct its definition", "%s",
				    definition->note);
	if (evfit_require_core_pmu() != EVFIT_OK)
		return evfit_last_refusal()->status;
	return evfit_refuse(EVFIT_EUNKNOWN,
			    "choose a native event from `evfit list`, or define the preset in "
			    "PAPI_CSV_EVENT_FILE",
			    "no table says how to count this on this CPU");
}

int definition_find(const char *name, const struct evfit_definition **definition)
{
	const struct stored_definition *entry;

	library_lock();
	entry = *bucket_of(name);
	while (entry && !text_equal(name, entry->definition.name))
		entry = entry->next;
	library_unlock();
	*definition = entry ? &entry->definition : NULL;
	for (size_t i = 0; !entry && i < ARRAY_SIZE(builtins); i++)
		if (text_equal(name, builtins[i].name))
			*definition = &builtins[i];
	if (*definition == &builtins[SMI_CYCLES])
		return require_freeze_on_smi();
	return entry && entry->definition.term_count == 0 ? refuse_undefined(*definition)
							  : EVFIT_OK;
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

static struct stored_definition *copy_definition(const struct evfit_definition *from)
{
	size_t size = text_size(from->name) + text_size(from->description) +
		      text_size(from->postfix) + text_size(from->note);
	struct stored_definition *entry;
	char *space;

	for (size_t i = 0; i < from->term_count; i++)
		size += sizeof(entry->terms[0]) + text_size(from->terms[i]);
	entry = malloc(sizeof(*entry) + size);
	if (!entry)
		return NULL;
	space = (char *)&entry->terms[from->term_count];
	entry->definition = *from;
	entry->definition.name = copy_text(&space, from->name);
	entry->definition.description = copy_text(&space, from->description);
	entry->definition.postfix = copy_text(&space, from->postfix);
	entry->definition.note = copy_text(&space, from->note);
	entry->definition.terms = entry->terms;
	for (size_t i = 0; i < from->term_count; i++)
		entry->terms[i] = copy_text(&space, from->terms[i]);
	return entry;
}

int evfit_define(const struct evfit_definition *definition)
{
	struct stored_definition *entry;
	struct formula formula;

	if (definition->term_count > EVFIT_TERMS_MAX)
		return evfit_refuse(EVFIT_EINVALID, "split the formula",
				    "the formula has more than %d events", EVFIT_TERMS_MAX);
	if (definition->postfix &&
	    formula_parse(definition->postfix, definition->term_count, &formula) != EVFIT_OK)
		return EVFIT_EINVALID;
	entry = copy_definition(definition);
	if (!entry)
		return refuse_memory();
	/* The newest comes first, and so hides an older one that a reader may still hold. */
	library_lock();
	entry->next = *bucket_of(definition->name);
	*bucket_of(definition->name) = entry;
	library_unlock();
	return EVFIT_OK;
}

void evfit_forget_definitions(void)
{
	library_lock();
	for (size_t i = 0; i < BUCKETS; i++) {
		while (buckets[i]) {
			struct stored_definition *entry = buckets[i];

			buckets[i] = entry->next;
			free(entry);
		}
	}
	library_unlock();
}
