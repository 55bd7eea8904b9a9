/* SPDX-License-Identifier: BSD-3-Clause */
/* perf's spelling pmu/alias,term=value/modifiers. A colon may stand for the comma. */
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "event/draft.h"
#include "machine/pmu_terms.h"

#define TERMS_MAX 32

struct term {
	const char *name;
	const char *value; /* NULL for a bare name */
};

struct terms {
	struct term list[TERMS_MAX];
	size_t count;
};

static const struct term *find_term(const struct terms *terms, const char *name)
{
	for (size_t i = 0; i < terms->count; i++)
		if (text_equal(terms->list[i].name, name))
			return &terms->list[i];
	return NULL;
}

static int split_terms(char *text, struct terms *terms)
{
	char *rest = text_trim(text);

	terms->count = 0;
	if (*rest == '\0')
		return EVFIT_OK;
	while (rest) {
		char *value = strsep(&rest, ",:");
		const char *name = text_trim(strsep(&value, "="));

		if (*name == '\0' || terms->count == TERMS_MAX)
			return evfit_refuse(EVFIT_EINVALID, "write pmu/term=value,term=value/",
					    "a term is empty, or there are more than %d",
					    TERMS_MAX);
		if (find_term(terms, name))
			return evfit_refuse(EVFIT_EINVALID, "give each term once",
					    "the term '%.60s' stands twice", name);
		terms->list[terms->count++] =
			(struct term){ name, value ? text_trim(value) : NULL };
	}
	return EVFIT_OK;
}

static int refuse_term(const struct pmu *pmu, const struct term *term)
{
	char fix[PMU_PATH_MAX];

	snprintf(fix, sizeof(fix), "see events/ and format/ in " PMU_DIRECTORY "/%s", pmu->id.name);
	return evfit_refuse(term->value ? EVFIT_EINVALID : EVFIT_EUNKNOWN, fix,
			    "the PMU %s has no %s '%.60s'", pmu->id.name,
			    term->value ? "term" : "event or term", term->name);
}

static int store_term(const struct pmu *pmu, const struct term *term, struct draft *draft)
{
	struct perf_event_attr *attr = &draft->parts[draft->part_count - 1].attr;
	struct field field;
	uint64_t value = 1;

	if (text_equal(term->name, "name") && term->value)
		return EVFIT_OK; /* perf's label for its own output */
	if (term->value && !text_to_number(term->value, &value))
		return evfit_refuse(
			EVFIT_EINVALID, "give a decimal number, or 0x and a hexadecimal one",
			"the term '%.60s' needs a number, not '%.60s'", term->name, term->value);
	if (term->value && value && text_equal(term->name, "period"))
		draft->modifiers.period = value;
	else if (term->value && value && text_equal(term->name, "freq"))
		draft->modifiers.frequency = value;
	else if (!pmu_field(pmu, term->name, &field))
		return refuse_term(pmu, term);
	else if (attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE)
		return evfit_refuse(
			EVFIT_EINVALID, "give the event by its code or its name in sysfs",
			"a generic event has no field for the term '%.60s'", term->name);
	else if (!field_store(&field, value, attr))
		return evfit_refuse(EVFIT_EINVALID, "give a smaller value",
				    "the term '%.60s' has %d bits, too few for %.60s", term->name,
				    __builtin_popcountll(field.mask), term->value);
	return EVFIT_OK;
}

/* A term that the user gives replaces the alias's own. */
static int add_alias(const struct pmu *pmu, struct alias *alias, const struct terms *given,
		     struct draft *draft)
{
	struct terms terms;
	int status;

	snprintf(draft->description, sizeof(draft->description), "The kernel's name for %s/%s/",
		 pmu->id.name, alias->terms);
	snprintf(draft->unit, sizeof(draft->unit), "%s", alias->unit);
	draft->scale = alias->scale;
	draft_add(draft, pmu->id.type, 0)->pmu = pmu;
	status = split_terms(alias->terms, &terms);
	for (size_t i = 0; status == EVFIT_OK && i < terms.count; i++)
		if (!find_term(given, terms.list[i].name))
			status = store_term(pmu, &terms.list[i], draft);
	return status;
}

/* Starts the event from the one term, if any, that names a whole event; that term is `base`. */
static int add_base(const struct pmu *pmu, const struct terms *terms, struct draft *draft,
		    const struct term **base)
{
	for (size_t i = 0; i < terms->count; i++) {
		const struct term *term = &terms->list[i];
		struct alias alias;
		struct field field;

		*base = term;
		if (term->value || pmu_field(pmu, term->name, &field))
			continue;
		if (pmu_alias(pmu, term->name, &alias))
			return add_alias(pmu, &alias, terms, draft);
		if (pmu->id.core &&
		    (find_generic(term->name, pmu, draft) || find_raw(term->name, pmu, draft)))
			return EVFIT_OK;
	}
	*base = NULL;
	snprintf(draft->description, sizeof(draft->description), "An event of the PMU %s",
		 pmu->id.name);
	draft_add(draft, pmu->id.type, 0)->pmu = pmu;
	return EVFIT_OK;
}

static int refuse_pmu(const char *name)
{
	char fix[320] = "use one of";
	const struct pmu *pmu;

	if ((text_after(name, "cpu") || text_after(name, "armv") || text_after(name, "ibs_")) &&
	    evfit_require_core_pmu() != EVFIT_OK)
		return EVFIT_ENOPMU;
	for (size_t i = 0; (pmu = pmu_at(i)); i++)
		if (!text_after(pmu->id.name, "uncore_"))
			text_append(fix, sizeof(fix), "%s %s", i ? "," : "", pmu->id.name);
	return evfit_refuse(EVFIT_ENOPMU, pmu_count() ? fix : "mount sysfs on /sys",
			    "this machine has no PMU called '%.60s'", name);
}

int parse_pmu_event(char *text, struct draft *draft)
{
	const char *pmu_name = text_trim(strsep(&text, "/"));
	char *inside = strsep(&text, "/");
	const struct pmu *pmu = pmu_find(pmu_name);
	const struct term *base = NULL;
	struct terms terms;
	int status;

	if (!text || strchr(text, '/') || *pmu_name == '\0')
		return evfit_refuse(
			EVFIT_EINVALID,
			"write pmu/term=value/; where a tool splits at commas, separate "
			"the terms with colons",
			"the name needs a PMU and exactly two slashes");
	if (!pmu)
		return refuse_pmu(pmu_name);
	status = split_terms(inside, &terms);
	if (status == EVFIT_OK)
		status = add_base(pmu, &terms, draft, &base);
	for (size_t i = 0; status == EVFIT_OK && i < terms.count; i++)
		if (&terms.list[i] != base)
			status = store_term(pmu, &terms.list[i], draft);
	if (status != EVFIT_OK || *text == '\0')
		return status;
	return modifiers_take_all(&draft->modifiers, text + (*text == ':'));
}

static int add_alias_of(const struct pmu *pmu, const char *name, struct draft *draft)
{
	static const struct terms none;
	struct alias alias;

	return pmu_alias(pmu, name, &alias) ? add_alias(pmu, &alias, &none, draft) : EVFIT_OK;
}

/* An alias with no PMU before it: on each core type that has it, else on the one PMU that does. */
int find_alias(const char *name, struct draft *draft)
{
	const struct pmu *pmu;
	int status = EVFIT_OK;
	bool on_core;

	for (size_t i = 0; status == EVFIT_OK && (pmu = pmu_core(i)); i++)
		status = add_alias_of(pmu, name, draft);
	on_core = draft->part_count > 0;
	for (size_t i = 0; status == EVFIT_OK && !on_core && (pmu = pmu_at(i)); i++) {
		status = add_alias_of(pmu, name, draft);
		if (draft->part_count > 1)
			return evfit_refuse(EVFIT_EINVALID, "write it as pmu/name/",
					    "both %s and %s have an event of this name",
					    draft->parts[0].pmu->id.name, pmu->id.name);
	}
	return status == EVFIT_OK ? draft->part_count > 0 : status;
}
