/* SPDX-License-Identifier: BSD-3-Clause */
/* The second component, evfit: its memory events run beside the CPU component's counters. */
#include <string.h>

#include "event/memory_names.h"
#include "vector.h"

#define EVENTS_MAX 4

#define PERIOD ":period=102400", "One sample in this many events"
#define LDLAT ":ldlat=128", "Only loads that take more than this many cycles"

/* Each event, followed by its qualifiers with values that every source takes. */
static const struct listed {
	const char *name;
	const char *qualifier_text;
} listing[] = {
	{ "MEM_LOADS", NULL },	 { "MEM_LOADS" PERIOD },   { "MEM_LOADS" LDLAT },
	{ "MEM_STORES", NULL },	 { "MEM_STORES" PERIOD },  { "MEM_FAULTS", NULL },
	{ "MEM_FAULTS" PERIOD }, { "MEM_TIME", NULL },	   { "MEM_TIME" PERIOD },
	{ "MEM_SAMPLES", NULL }, { "MEM_SAMPLES" PERIOD }, { "MEM_SAMPLES" LDLAT },
};

#define LISTING_END (listing + sizeof(listing) / sizeof(listing[0]))

static PAPI_component_info_t *const info = &_evfit_vector.cmp_info;

static int check(const char *name)
{
	const struct evfit_options options = default_options();
	char prefixed[sizeof(MEMORY_PREFIX) + EVFIT_NAME_MAX + 1];

	snprintf(prefixed, sizeof(prefixed), MEMORY_PREFIX "%s", name);
	return evfit_check(is_memory_event(name) ? name : prefixed, &options);
}

static int look_up(const char *name, unsigned int *code)
{
	if (names_was_refused(name) && !is_memory_event(name))
		return names_last_refusal();
	return names_admit(info->CmpIdx, name, check(name), code);
}

static void count_events(void)
{
	int count = 0;

	for (const struct listed *entry = listing; entry < LISTING_END; entry++)
		count += !entry->qualifier_text && check(entry->name) == EVFIT_OK;
	info->num_native_events = count;
	evfit_clear_refusal();
}

static const struct listed *entry_after(unsigned int code)
{
	const struct native *native = native_of(code);

	for (const struct listed *entry = listing; native && entry < LISTING_END; entry++)
		if (strcmp(entry->name, native->name) == 0)
			return entry + 1;
	return LISTING_END;
}

static const struct listed *next_working(const struct listed *entry, bool qualifiers)
{
	for (; entry < LISTING_END && (!qualifiers || entry->qualifier_text); entry++)
		if ((qualifiers || !entry->qualifier_text) && check(entry->name) == EVFIT_OK)
			return entry;
	return NULL;
}

static int enumerate(unsigned int *code, int modifier)
{
	const struct listed *entry = NULL;

	if (modifier == PAPI_ENUM_FIRST) {
		count_events();
		entry = next_working(listing, false);
	} else if (modifier == PAPI_ENUM_EVENTS || modifier == PAPI_NTV_ENUM_UMASKS) {
		entry = next_working(entry_after(*code), modifier == PAPI_NTV_ENUM_UMASKS);
	}
	evfit_clear_refusal();

	struct native *native = entry ? native_intern(info->CmpIdx, entry->name) : NULL;

	if (!native)
		return entry ? PAPI_ENOMEM : PAPI_ENOEVNT;
	native->qualifier_text = entry->qualifier_text;
	*code = native->code;
	_papi_hwi_set_papi_event_string(native->name); /* or core makes a second code for it */
	return PAPI_OK;
}

static int init_component(int index)
{
	info->CmpIdx = index;
	info->hardware_intr_sig = OVERFLOW_SIGNAL;
	/* The three that work everywhere. Start-up probes nothing; the first enumeration does. */
	info->num_native_events = 3;
	return PAPI_OK;
}

static int init_set(hwd_control_state_t *state)
{
	((struct control *)state)->options = default_options();
	return PAPI_OK;
}

/* Core calls this only for a new set. Unless this component's default was moved, the CPU's holds.
 */
static int set_default_domain(hwd_control_state_t *state, int domain)
{
	if (domain != domain_to_papi(evfit_default_domain()))
		((struct control *)state)->options.domain = domain_from_papi(domain, true);
	return PAPI_OK;
}

static int set_option(hwd_context_t *context, int code, _papi_int_option_t *option)
{
	if (code != PAPI_MULTIPLEX)
		return control_option(context, code, option);
	return papi_code(
		evfit_refuse(EVFIT_EUNSUPPORTED, "leave the option out",
			     "samples are never scaled up, so a memory set cannot multiplex"));
}

papi_vector_t _evfit_vector = {
	.cmp_info = {
		.name = "evfit",
		.short_name = "evfit",
		.description = "Memory sampling",
		.version = EVFIT_VERSION,
		.num_cntrs = EVENTS_MAX,
		.num_mpx_cntrs = EVENTS_MAX,
		.default_granularity = PAPI_GRN_THR,
		.available_granularities = PAPI_GRN_THR,
		.hardware_intr = 1,
		.kernel_profile = 1,
		.kernel_multiplex = 1, /* so that core asks, rather than use its timer */
		.attach = 1,
		.inherit = 1,
		.cntr_umasks = 1,
	},
	VECTOR_OF_SETS,
	.init_component = init_component,
	.init_control_state = init_set,
	.set_domain = set_default_domain,
	.ctl = set_option,
	.ntv_name_to_code = look_up,
	.ntv_enum_events = enumerate,
};
