/* SPDX-License-Identifier: BSD-3-Clause */
/* perf's spelling pmu/alias,term=value/, for one PMU or a family, and terms on a named event. */
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "event/draft.h"
#include "machine/pmu_family.h"
#include "machine/pmu_terms.h"

int split_terms(char *text, struct terms *terms)
{
	const char *problem = terms_split(text, terms);

	if (problem)
		return evfit_refuse(EVFIT_EINVALID, "write pmu/term=value,term=value/", "%s",
				    problem);
	return EVFIT_OK;
}

static int refuse_term(const struct pmu *pmu, const struct term *term)
{
	char fix[PMU_PATH_MAX];

	if (!pmu)
		return evfit_refuse(EVFIT_EINVALID, "use only the terms name, period and freq",
				    "this event has no term '%.60s'", term->name);
	snprintf(fix, sizeof(fix), "see events/ and format/ in " PMU_DIRECTORY "/%s", pmu->id.name);
	return evfit_refuse(term->value ? EVFIT_EINVALID : EVFIT_EUNKNOWN, fix,
			    "the PMU %s has no %s '%.60s'", pmu->id.name,
			    term->value ? "term" : "event or term", term->name);
}

static int term_number(const struct term *term, uint64_t *value)
{
	*value = 1;
	if (!term->value || text_to_number(term->value, value))
		return EVFIT_OK;
	if (strcmp(term->value, "?") == 0)
		return evfit_refuse(EVFIT_EINVALID, "add that term between the slashes",
				    "this event needs a value for the term '%.60s'", term->name);
	return evfit_refuse(EVFIT_EINVALID, "give a decimal number, or 0x and a hexadecimal one",
			    "the term '%.60s' needs a number, not '%.60s'", term->name,
			    term->value);
}

/* As in perf, the terms' bits are joined, so their order does not matter. */
static int store_field(const struct term *term, struct request *part)
{
	struct perf_event_attr bits = { .config = 0 };
	struct field field;
	uint64_t value;

	if (!part->pmu || !pmu_field(part->pmu, term->name, &field))
		return refuse_term(part->pmu, term);
	if (!term->value && __builtin_popcountll(field.mask) > 1)
		return evfit_refuse(EVFIT_EINVALID, "write term=value",
				    "the term '%.60s' needs a value", term->name);
	if (term_number(term, &value) != EVFIT_OK)
		return EVFIT_EINVALID;
	if (!field_store(&field, value, &bits))
		return evfit_refuse(EVFIT_EINVALID, "give a smaller value",
				    "the term '%.60s' has %d bits, too few for %.60s", term->name,
				    __builtin_popcountll(field.mask), term->value);
	part->attr.config |= bits.config;
	part->attr.config1 |= bits.config1;
	part->attr.config2 |= bits.config2;
	return EVFIT_OK;
}

static int store_term(const struct term *term, struct draft *draft, struct request *part)
{
	/* These shape only perf's own output. */
	if (text_equal(term->name, "percore") ||
	    (term->value &&
	     (text_equal(term->name, "name") || text_equal(term->name, "metric-id"))))
		return EVFIT_OK;
	if (text_equal(term->name, "period"))
		return term_number(term, &draft->modifiers.period);
	if (text_equal(term->name, "freq"))
		return term_number(term, &draft->modifiers.frequency);
	return store_field(term, part);
}

static int store_terms(const struct terms *terms, struct draft *draft, struct request *part)
{
	int status = EVFIT_OK;

	for (size_t i = 0; status == EVFIT_OK && i < terms->count; i++)
		status = store_term(&terms->list[i], draft, part);
	return status;
}

/* Such an event's config is a number in a list, so a field would turn it into another event. */
static bool is_numbered(const struct request *part)
{
	return part->attr.type != PERF_TYPE_RAW && part->attr.type < PERF_TYPE_MAX;
}

/* A field that the user gives replaces the named event's own. */
static int clear_fields(const struct terms *terms, struct request *part)
{
	for (size_t i = 0; part->pmu && i < terms->count; i++) {
		struct field field;

		if (!pmu_field(part->pmu, terms->list[i].name, &field))
			continue;
		if (is_numbered(part) &&
		    (field.word == 0 || part->attr.type == PERF_TYPE_BREAKPOINT))
			return evfit_refuse(EVFIT_EINVALID,
					    "give the event by its code or its name in sysfs",
					    "a generic event has no field for the term '%.60s'",
					    terms->list[i].name);
		field_store(&field, 0, &part->attr);
	}
	return EVFIT_OK;
}

int apply_terms(const struct terms *terms, struct draft *draft, size_t first)
{
	int status = EVFIT_OK;

	for (size_t i = first; status == EVFIT_OK && i < draft->part_count; i++) {
		status = clear_fields(terms, &draft->parts[i]);
		if (status == EVFIT_OK)
			status = store_terms(terms, draft, &draft->parts[i]);
	}
	return status;
}

/* Leaves out the alias's terms that the user gives too. */
static int add_alias(const struct pmu *pmu, struct alias *alias, const struct terms *given,
		     struct draft *draft)
{
	struct request *part;
	struct terms terms;
	int status;

	if (draft->part_count > 0 &&
	    (draft->scale != alias->scale || strcmp(draft->unit, alias->unit) != 0))
		return evfit_refuse(EVFIT_EINVALID, "name one PMU",
				    "%s and %s count it in different units",
				    draft->parts[0].pmu->id.name, pmu->id.name);
	if (draft->part_count == 0)
		snprintf(draft->description, sizeof(draft->description),
			 "The kernel's name for %s/%s/", pmu->id.name, alias->terms);
	snprintf(draft->unit, sizeof(draft->unit), "%s", alias->unit);
	draft->scale = alias->scale;
	part = draft_add(draft, pmu->id.type, 0);
	part->pmu = pmu;
	part->gauge = alias->snapshot;
	status = split_terms(alias->terms, &terms);
	for (size_t i = 0; status == EVFIT_OK && i < terms.count; i++)
		if (!terms_find(given, terms.list[i].name))
			status = store_term(&terms.list[i], draft, part);
	return status;
}

/* What a term calls the whole event, as in cpu/cycles/ and cpu/event=cycles/; or NULL. */
static const char *event_named_by(const struct pmu *pmu, const struct term *term)
{
	struct field field;
	uint64_t number;

	if (!term->value)
		return pmu_field(pmu, term->name, &field) ? NULL : term->name;
	if (text_equal(term->name, "event") && !text_to_number(term->value, &number))
		return term->value;
	return NULL;
}

/* Returns 1, or 0 if the PMU has no event of this name, or a refusal. */
static int add_named(const struct pmu *pmu, const char *name, struct terms others,
		     struct draft *draft)
{
	const size_t first = draft->part_count;
	struct alias alias;
	int status;

	if (pmu_alias(pmu, name, &alias)) {
		status = add_alias(pmu, &alias, &others, draft);
		if (status == EVFIT_OK)
			status = store_terms(&others, draft, &draft->parts[first]);
	} else if (pmu->id.core && find_raw(name, pmu, draft)) {
		status = store_terms(&others, draft, &draft->parts[first]);
	} else if (pmu->id.core &&
		   (find_generic(name, pmu, draft) || find_native(name, pmu, draft) > 0)) {
		status = apply_terms(&others, draft, first);
	} else {
		return 0;
	}
	return status == EVFIT_OK ? 1 : status;
}

static struct terms without(const struct terms *terms, size_t index)
{
	struct terms others = *terms;

	others.list[index] = others.list[--others.count];
	return others;
}

static int add_on_pmu(const struct pmu *pmu, const struct terms *terms, struct draft *draft)
{
	struct request *part;

	for (size_t i = 0; i < terms->count; i++) {
		const char *name = event_named_by(pmu, &terms->list[i]);
		const int found = name ? add_named(pmu, name, without(terms, i), draft) : 0;

		if (found != 0)
			return found < 0 ? found : EVFIT_OK;
	}
	if (draft->part_count == 0)
		snprintf(draft->description, sizeof(draft->description), "An event of the PMU %s",
			 pmu->id.name);
	part = draft_add(draft, pmu->id.type, 0);
	part->pmu = pmu;
	return store_terms(terms, draft, part);
}

static int refuse_too_many(void)
{
	return evfit_refuse(EVFIT_EINVALID, "name fewer PMUs", "the name covers more than %d PMUs",
			    DRAFT_PARTS_MAX);
}

/* As in perf, a pattern passes over the PMUs that lack the event. */
static int find_in_family(const char *family, const struct terms *terms, struct draft *draft)
{
	const struct pmu *pmu;
	int status = 0;

	for (size_t i = 0; (pmu = pmu_at(i)); i++) {
		const size_t before = draft->part_count;

		if (!pmu_matches(pmu, family))
			continue;
		if (before == DRAFT_PARTS_MAX)
			return refuse_too_many();
		status = add_on_pmu(pmu, terms, draft);
		if (status == EVFIT_EUNKNOWN)
			draft->part_count = before;
		else if (status != EVFIT_OK)
			return status;
	}
	return draft->part_count > 0 ? 1 : status;
}

int find_on_pmu(const char *pmu_name, const struct terms *terms, struct draft *draft)
{
	const struct pmu *pmu = pmu_find(pmu_name);
	int status;

	if (!pmu)
		return find_in_family(pmu_name, terms, draft);
	status = add_on_pmu(pmu, terms, draft);
	return status == EVFIT_OK ? 1 : status;
}

int refuse_pmu(const char *name)
{
	char fix[320] = "use one of";
	const struct pmu *pmu;

	if ((text_after(name, "cpu") || text_after(name, "armv") || text_after(name, "ibs_")) &&
	    evfit_require_core_pmu() != EVFIT_OK)
		return EVFIT_ENOPMU;
	for (size_t i = 0; (pmu = pmu_at(i)); i++)
		if (pmu_leads_family(pmu))
			text_append(fix, sizeof(fix), "%s %.*s", i ? "," : "",
				    (int)pmu_family_length(pmu), pmu->id.name);
	return evfit_refuse(EVFIT_ENOPMU, pmu_count() ? fix : "mount sysfs on /sys",
			    "this machine has no PMU or event called '%.60s'", name);
}

/* An alias with no PMU before it: on each core type that has it, else on the one family that does.
 */
int find_alias(const char *name, const struct terms *terms, struct draft *draft)
{
	const struct pmu *pmu;
	struct alias alias;
	int status = EVFIT_OK;

	for (size_t i = 0; status >= 0 && (pmu = pmu_core(i)); i++)
		if (pmu_alias(pmu, name, &alias))
			status = add_named(pmu, name, *terms, draft);
	if (status != 0)
		return status;
	for (size_t i = 0; status >= 0 && (pmu = pmu_at(i)); i++) {
		if (!pmu_alias(pmu, name, &alias))
			continue;
		if (draft->part_count == DRAFT_PARTS_MAX)
			return refuse_too_many();
		if (draft->part_count > 0 && !pmu_same_family(draft->parts[0].pmu, pmu))
			return evfit_refuse(EVFIT_EINVALID, "write it as pmu/name/",
					    "both %s and %s have an event of this name",
					    draft->parts[0].pmu->id.name, pmu->id.name);
		status = add_named(pmu, name, *terms, draft);
	}
	return status;
}
