/* SPDX-License-Identifier: BSD-3-Clause */
/* The second component, evfit: its memory events run beside the CPU component's counters. */
#include <string.h>
#include <strings.h>

#include "memory_set.h"
#include "names.h"
#include "overflow.h"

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
	const struct evfit_sampler_options least = { .size = sizeof(least), .ring_bytes = 1 };
	struct evfit_sampler *sampler = NULL;
	const int status = evfit_sampler_open(name, &options, &least, &sampler);

	evfit_sampler_free(sampler);
	return status;
}

int memory_explain_name(const char *name, struct evfit_decision **decision)
{
	const struct evfit_options options = default_options();
	struct evfit_sampler *sampler = NULL;
	int status = evfit_sampler_new(name, &options, &sampler);

	if (status == EVFIT_OK)
		status = evfit_sampler_explain(sampler, decision);
	evfit_sampler_free(sampler);
	return status;
}

static bool is_memory_event(const char *name)
{
	const size_t length = strcspn(name, ":");

	for (const struct listed *entry = listing; entry < LISTING_END; entry++)
		if (strncasecmp(entry->name, name, length) == 0 && entry->name[length] == '\0')
			return true;
	return false;
}

static int look_up(const char *name, unsigned int *code)
{
	if (names_was_refused(name) && !is_memory_event(name))
		return names_repeat_refusal(name, code);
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
	if (entry->qualifier_text && !native->qualifier_text)
		native->qualifier_text = strdup(entry->qualifier_text);
	*code = native->code;
	_papi_hwi_set_papi_event_string(native->name); /* or core makes a second code for it */
	return PAPI_OK;
}

static int init_component(int index)
{
	info->CmpIdx = index;
	memory_abandon();
	info->hardware_intr_sig = OVERFLOW_SIGNAL;
	/* The three that work everywhere. Start-up probes nothing; the first enumeration does. */
	info->num_native_events = 3;
	return PAPI_OK;
}

papi_vector_t _evfit_vector = {
	.cmp_info = {
		.name = "evfit",
		.short_name = "evfit",
		.description = "Memory sampling",
		.version = EVFIT_VERSION,
		.num_cntrs = MEMORY_EVENTS_MAX,
		.num_mpx_cntrs = MEMORY_EVENTS_MAX,
		.default_granularity = PAPI_GRN_THR,
		.available_granularities = PAPI_GRN_THR,
		.hardware_intr = 1,
		.kernel_multiplex = 1, /* so that core asks, rather than use its timer */
		.attach = 1,
		.inherit = 1,
		.cntr_umasks = 1,
	},
	.size = {
		.context = sizeof(int),
		.control_state = sizeof(struct memory_set),
		.reg_value = 1,
		.reg_alloc = 1,
	},
	.init_component = init_component,
	.shutdown_component = memory_abandon,
	.init_thread = thread_needs_nothing,
	.shutdown_thread = thread_needs_nothing,

	.init_control_state = memory_init,
	.set_domain = memory_set_domain,
	.allocate_registers = memory_adopt,
	.update_control_state = memory_update,
	.cleanup_eventset = memory_cleanup,
	.ctl = memory_option,

	.start = memory_start,
	.stop = memory_stop,
	.read = memory_read,
	.reset = memory_reset,
	.write = control_write,

	.set_overflow = memory_set_overflow,
	.dispatch_timer = overflow_dispatch,

	.ntv_name_to_code = look_up,
	.ntv_code_to_name = names_spell,
	.ntv_code_to_info = names_describe,
	.ntv_enum_events = enumerate,
};
