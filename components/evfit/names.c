/* SPDX-License-Identifier: BSD-3-Clause */
/* The CPU component's native events: lookup, enumeration and descriptions. */
#include "names.h"

#include <stdlib.h>
#include <string.h>

#include "event/memory_names.h"
#include "natives.h"
#include "refusals.h"

static _Thread_local int last_refusal = PAPI_ENOEVNT;
static _Thread_local const char *last_name; /* core gives each component the same pointer */

static struct native *first_listed;
static int listed_domain; /* 0 until the listing is made */

/* These tell of the moment and not of the event, so the add will report them if they last. */
static bool may_pass(int status)
{
	return status == EVFIT_ECONFLICT || status == EVFIT_EDESCRIPTORS;
}

int names_admit(int component, const char *name, int status, unsigned int *code)
{
	const struct native *native;

	last_name = component == CPU_COMPONENT ? name : NULL;
	if (status != EVFIT_OK && !may_pass(status)) {
		evfit_log_refusal();
		last_refusal = refused(name, status);
		return last_refusal;
	}
	native = native_intern(component, name);
	last_refusal = native ? PAPI_ENOEVNT : PAPI_ENOMEM;
	if (!native)
		return PAPI_ENOMEM;
	*code = native->code;
	return PAPI_OK;
}

/* PAPI_query_event asks the component nothing that an add does not, so the probe belongs here. */
int names_lookup(const char *name, unsigned int *code)
{
	const struct evfit_options options = default_options();

	if (is_memory_event(name))
		return PAPI_ENOEVNT; /* core asks the memory component next */
	return names_admit(CPU_COMPONENT, name, evfit_check(name, &options), code);
}

int names_last_refusal(void)
{
	return last_refusal;
}

bool names_was_refused(const char *name)
{
	return name == last_name;
}

int names_spell(unsigned int code, char *name, int size)
{
	const struct native *native = native_of(code);

	if (!native)
		return PAPI_ENOEVNT;
	/* Core copies the name over itself with two terminators. */
	snprintf(name, (size_t)size - 1, "%s", native->name);
	return PAPI_OK;
}

struct chain {
	struct native **link;
	int length;
};

static int chain_event(const struct evfit_listed *event, void *argument)
{
	struct chain *chain = argument;
	struct native *native = native_intern(CPU_COMPONENT, event->name);

	if (!native)
		return EVFIT_ENOMEM;
	if (native->next_listed || chain->link == &native->next_listed)
		return 0; /* a table has the name twice */
	*chain->link = native;
	chain->link = &native->next_listed;
	chain->length++;
	return 0;
}

static void forget_listing(void)
{
	struct native *native;

	for (unsigned int code = 0; (native = native_of(code)); code++) {
		native->next_listed = NULL;
		native->next_qualifier = NULL;
		native->knows_qualifiers = false;
	}
	first_listed = NULL;
	listed_domain = 0;
}

static int make_listing(void)
{
	PAPI_component_info_t *info = &_perf_event_vector.cmp_info;
	const struct evfit_options options = default_options();
	struct chain chain = { &first_listed, 0 };
	int status;

	if (listed_domain == info->default_domain)
		return PAPI_OK;
	forget_listing();
	status = evfit_list(&options, false, chain_event, &chain);
	if (status != EVFIT_OK)
		return papi_code(status);
	evfit_clear_refusal();
	listed_domain = info->default_domain;
	info->num_native_events = chain.length;
	return PAPI_OK;
}

static int chain_qualifier(const struct evfit_listed *event, void *argument)
{
	struct chain *chain = argument;
	struct native *native = native_intern(CPU_COMPONENT, event->name);

	if (!native)
		return EVFIT_ENOMEM;
	if (native->next_qualifier || chain->link == &native->next_qualifier)
		return 0;
	if (!native->qualifier_text)
		native->qualifier_text = strdup(event->description);
	native->knows_qualifiers = true;
	*chain->link = native;
	chain->link = &native->next_qualifier;
	return 0;
}

static struct native *next_qualifier(struct native *native)
{
	const struct evfit_options options = default_options();
	struct chain chain = { &native->next_qualifier, 0 };

	if (!native->knows_qualifiers)
		evfit_list_qualifiers(native->name, &options, chain_qualifier, &chain);
	native->knows_qualifiers = true;
	return native->next_qualifier;
}

static int enumerate(unsigned int *code, int modifier)
{
	struct native *native = native_of(*code);
	const int status = modifier == PAPI_NTV_ENUM_UMASKS ? PAPI_OK : make_listing();

	if (status != PAPI_OK)
		return status;
	if (modifier == PAPI_ENUM_FIRST)
		native = first_listed;
	else if (native && modifier == PAPI_ENUM_EVENTS)
		native = native->next_listed;
	else if (native && modifier == PAPI_NTV_ENUM_UMASKS)
		native = next_qualifier(native);
	else
		native = NULL;
	if (!native)
		return PAPI_ENOEVNT;
	*code = native->code;
	_papi_hwi_set_papi_event_string(native->name); /* or core makes a second code for it */
	return PAPI_OK;
}

int names_enumerate(unsigned int *code, int modifier)
{
	int result;

	component_lock(LISTING_LOCK);
	result = enumerate(code, modifier);
	component_unlock(LISTING_LOCK);
	return result;
}

static void print_remarks(FILE *out, const struct evfit_remark *remark)
{
	for (; remark; remark = remark->next)
		fprintf(out, "; %s", remark->reason);
}

static void print_description(FILE *out, const struct evfit_decision *decision)
{
	fputs(decision->description[0] ? decision->description : decision->name, out);
	if (decision->formula)
		fprintf(out, "; %s", decision->formula);
	if (decision->scale != 1)
		fprintf(out, "; multiply by %.10g%s%s", decision->scale,
			decision->unit ? " for " : "", decision->unit ? decision->unit : "");
	print_remarks(out, decision->moves);
	print_remarks(out, decision->notes);
}

int names_describe(unsigned int code, PAPI_event_info_t *info)
{
	const struct evfit_options options = default_options();
	const struct native *native = native_of(code);
	struct evfit_decision *decision = NULL;
	FILE *out;

	if (!native)
		return PAPI_ENOEVNT;
	snprintf(info->symbol, sizeof(info->symbol), "%s", native->name);
	out = fmemopen(info->long_descr, sizeof(info->long_descr) - 1, "w");
	if (!out)
		return PAPI_ENOMEM;
	/* papi_native_avail looks for a qualifier's text after "masks:". */
	if (native->qualifier_text)
		fprintf(out, "%s, masks:%s", native->name, native->qualifier_text);
	else if (evfit_explain(native->name, &options, &decision) == EVFIT_OK)
		print_description(out, decision);
	else
		fputs(evfit_last_error(), out);
	fclose(out);
	if (decision && decision->unit && decision->scale == 1)
		snprintf(info->units, sizeof(info->units), "%s", decision->unit);
	snprintf(info->short_descr, sizeof(info->short_descr), "%.*s",
		 (int)sizeof(info->short_descr) - 1,
		 decision ? decision->description : native->name);
	evfit_decision_free(decision);
	return PAPI_OK;
}

static void add_pmu_name(const char *name)
{
	char **names = _perf_event_vector.cmp_info.pmu_names;
	size_t i = 0;

	while (i < PAPI_PMU_MAX && names[i] && strcmp(names[i], name) != 0)
		i++;
	if (i < PAPI_PMU_MAX)
		names[i] = (char *)name;
}

void names_start(void)
{
	PAPI_component_info_t *info = &_perf_event_vector.cmp_info;
	const struct evfit_table *table;
	const struct evfit_pmu *pmu;

	forget_listing();
	/* Core passes "pmu::name" on only for a PMU in this list. */
	memset(info->pmu_names, 0, sizeof(info->pmu_names));
	/* The true number takes a probe of every event, so the first enumeration finds it. */
	info->num_native_events = 0;
	for (size_t i = 0; (table = evfit_table(i)); i++) {
		add_pmu_name(table->name);
		info->num_native_events += (int)table->events;
	}
	add_pmu_name("perf");
	for (size_t i = 0; (pmu = evfit_pmu(i)); i++)
		if (strncmp(pmu->name, "uncore_", strlen("uncore_")) != 0)
			add_pmu_name(pmu->name);
}
