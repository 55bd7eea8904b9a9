/* SPDX-License-Identifier: BSD-3-Clause */
/* The CPU component: it takes the seat, and the name, of PAPI's stock perf_event. */
#include <string.h>

#include "accounts.h"
#include "presets.h"
#include "refusals.h"
#include "vector.h"

/* As in the stock component. Core allocates this many entries for every set. */
#define EVENTS_MAX 384
/* Where counters are unlimited. Core caps overflowing events by it, so it cannot be 0. */
#define OVERFLOWS_MAX 64
#define INTEL_FIXED_COUNTERS 3

/* From papi_libpfm4_events.h, which would bring in libpfm4's copy of the kernel's header. */
int _papi_libpfm4_init(papi_vector_t *vector);

static PAPI_component_info_t *const info = &_perf_event_vector.cmp_info;

/* The uncore component terminates libpfm4 when it is the last user, so be one for good. */
static void hold_libpfm(void)
{
	static bool held;

	held = held || _papi_libpfm4_init(&_perf_event_vector) == PAPI_OK;
}

static const struct evfit_table *main_table(void)
{
	const struct evfit_table *table;

	for (size_t i = 0; (table = evfit_table(i)); i++)
		if (table->main)
			break;
	return table;
}

static int hardware_counters(void)
{
	const struct evfit_table *table = main_table();
	uint32_t counters;

	if (evfit_core_pmu_count() == 0 || evfit_cpu()->vendor == EVFIT_VENDOR_S390)
		return OVERFLOWS_MAX;
	if (table && table->counters > 1)
		return (int)table->counters - evfit_settings().watchdog_counters;
	counters = evfit_probe_abilities().counters;
	if (counters && evfit_cpu()->vendor == EVFIT_VENDOR_INTEL)
		counters += INTEL_FIXED_COUNTERS;
	return counters ? (int)counters : OVERFLOWS_MAX;
}

/* Core knows nothing of s390, and leaves Arm's model to the component. */
static void complete_hardware_info(void)
{
	PAPI_hw_info_t *hardware = &_papi_hwi_system_info.hw_info;
	const struct evfit_cpu *cpu;

	if (hardware->model_string[0] && evfit_core_pmu_count() == 0)
		return;
	cpu = evfit_cpu();
	if (!hardware->model_string[0] || cpu->vendor == EVFIT_VENDOR_S390)
		snprintf(hardware->model_string, sizeof(hardware->model_string), "%s", cpu->name);
	if (cpu->vendor != EVFIT_VENDOR_S390)
		return;
	snprintf(hardware->vendor_string, sizeof(hardware->vendor_string), "IBM");
	hardware->vendor = PAPI_VENDOR_IBM;
	hardware->model = (int)cpu->machine_type;
	hardware->cpu_max_mhz = hardware->cpu_min_mhz = hardware->clock_mhz = (int)cpu->mhz;
	hardware->mhz = (float)cpu->mhz;
}

static int disable(int status)
{
	PAPI_component_info_t *const components[] = { info, &_evfit_vector.cmp_info };

	for (size_t i = 0; i < 2; i++) {
		snprintf(components[i]->disabled_reason, sizeof(info->disabled_reason), "%s",
			 evfit_last_error());
		components[i]->disabled = papi_code(status);
	}
	evfit_log_refusal();
	return refused("perf_event", status);
}

/* A forked child calls this again, with no shutdown between. */
static int init_component(int index)
{
	int result;

	info->CmpIdx = index;
	info->hardware_intr_sig = OVERFLOW_SIGNAL;
	overflow_forget_signal();
	accounts_init();
	refusals_start();
	evfit_forget_probes();
	complete_hardware_info();
	result = evfit_permitted_domains();
	if (result < 0)
		return disable(result);
	hold_libpfm();
	info->available_domains = domain_to_papi((uint32_t)result);
	info->default_domain = domain_to_papi(evfit_default_domain());
	/* Core may have initialised the memory component already. */
	_evfit_vector.cmp_info.available_domains = info->available_domains;
	_evfit_vector.cmp_info.default_domain = info->default_domain;
	info->default_granularity = PAPI_GRN_THR;
	info->num_cntrs = hardware_counters();
	info->fast_counter_read = evfit_may_read_fast();
	snprintf(info->description, sizeof(info->description),
		 "Linux perf_event CPU counters, by evfit%s",
		 evfit_core_pmu_count() ? "" : " (no hardware PMU: software events only)");
	natives_replay();
	names_start();
	result = presets_load();
	return result < 0 ? disable(result) : PAPI_OK;
}

static int shutdown_component(void)
{
	overflow_forget_signal();
	controls_publish();
	controls_stop();
	presets_clear(true);
	return PAPI_OK;
}

papi_vector_t _perf_event_vector = {
	.cmp_info = {
		/* Core and PAPI's tools compare against these two. */
		.name = "perf_event",
		.short_name = "perf",
		.description = "Linux perf_event CPU counters, by evfit",
		.version = "evfit " EVFIT_VERSION,
		.num_mpx_cntrs = EVENTS_MAX,
		.default_domain = PAPI_DOM_USER,
		.available_domains = PAPI_DOM_USER,
		.default_granularity = PAPI_GRN_THR,
		.available_granularities = PAPI_GRN_THR | PAPI_GRN_SYS,
		.hardware_intr = 1,
		.kernel_profile = 1,
		.kernel_multiplex = 1,
		.attach = 1,
		.attach_must_ptrace = 1, /* PAPI's own tests stop their children by it */
		.cpu = 1,
		.inherit = 1,
		.cntr_umasks = 1,
	},
	VECTOR_OF_SETS,
	.init_component = init_component,
	.shutdown_component = shutdown_component,
	.init_control_state = control_init,
	.set_domain = control_set_domain,
	.ctl = control_option,
	.ntv_name_to_code = names_lookup,
	.ntv_enum_events = names_enumerate,
};
