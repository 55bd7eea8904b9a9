// SPDX-License-Identifier: BSD-3-Clause
// The memory events on each machine: the source that is chosen, and the attributes that are sent.
#include <string.h>
#include <unistd.h>

#include "../support/samples.h"
#include "support/machine.h"

struct choice {
	const char *machine;
	const char *name;
	uint32_t flags;
	enum evfit_source source;
	const char *holds[4]; // each is in the log's line for exactly one open event
	int refusal;
	const char *says; // in the refusal, or else in the decision
};

#define CHOICE(title, ...)                                                         \
	{                                                                          \
		.name = (title), .run = run_choice, .data = &(const struct choice) \
		{                                                                  \
			__VA_ARGS__                                                \
		}                                                                  \
	}

static void run_choice(void)
{
	const struct choice *choice = test_data();
	const struct evfit_options options = { .size = sizeof(options), .flags = choice->flags };
	struct evfit_sampler *sampler = NULL;
	int events = 0;

	on_machine(choice->machine);
	if (choice->source == EVFIT_SOURCE_TIME)
		require_time_samples();
	assert_evfit(evfit_sampler_new(choice->name, &options, &sampler), choice->refusal);
	assert_contains(sampler ? explanation_of(sampler) : evfit_last_error(),
			choice->says ? choice->says : "");
	if (sampler)
		assert_int_equal(evfit_sampler_source(sampler)->source, choice->source);
	for (; events < (int)ARRAY_SIZE(choice->holds) && choice->holds[events]; events++)
		assert_log(held(choice->holds[events]) == 1);
	assert_log(held("open") == events);
	evfit_sampler_free(sampler);
	assert_log(held("open") == 0);
}

static void each_cpu_gets_its_own_core_type(void)
{
	const int cpus = (int)sysconf(_SC_NPROCESSORS_ONLN);

	on_machine("alder-lake");

	struct evfit_sampler *sampler = started_sampler("MEM_LOADS", EVFIT_INHERIT);

	assert_log(held("pmu=cpu_core config=0x8203 cpu=0 inherit=1") == 1);
	assert_log(held("pmu=cpu_core config=0x1cd cpu=0 inherit=1") == 1);
	assert_log(held("pmu=cpu_atom config=0x5d0 inherit=1") == cpus - 1);
	assert_log(held("open") == cpus + 1);
	evfit_sampler_free(sampler);
}

static void ibs_opens_on_each_cpu_where_it_cannot_follow_a_task(void)
{
	on_machine("zen3-cpu-ibs user=root");

	struct evfit_sampler *sampler = started_sampler("MEM_SAMPLES", 0);

	assert_log(held("pmu=ibs_op pid=-1") == sysconf(_SC_NPROCESSORS_ONLN));
	assert_contains(explanation_of(sampler), "every task");
	evfit_sampler_free(sampler);
}

// The model's samples are page faults, with no operation, level or latency.
static void a_helper_starts_its_event_and_nothing_is_invented(void)
{
	struct array array = fresh_array(PAGES);

	on_machine("sapphire-rapids");

	struct evfit_sampler *sampler = started_sampler("MEM_LOADS:period=20700", 0);

	store_to_pages(array.start, PAGES);
	drain_into(sampler, &array, 1);
	assert_near(array.samples, PAGES * SIM_RAW(0x1cd) / 20700, 1);
	assert_true(array.last.source == EVFIT_SOURCE_PEBS && array.last.period == 20700);
	assert_true(array.last.access == EVFIT_ACCESS_LOAD && !array.last.level);
	assert_int_equal(array.last.latency, EVFIT_UNKNOWN_32);
	evfit_sampler_free(sampler);
}

static void ibs_ops_that_touch_no_memory_are_discarded(void)
{
	on_machine("zen5");

	struct evfit_sampler *sampler = started_sampler("MEM_SAMPLES:period=48000", 0);

	touch_pages(PAGES);
	assert_int_equal(drain_into(sampler, NULL, 0), 0);
	assert_near(totals_of(sampler).discarded, PAGES * SIM_INSTRUCTIONS / 48000, 1);
	assert_contains(explanation_of(sampler), "samples were discarded");
	evfit_sampler_free(sampler);
}

static void assert_invalid_and_not_lost(struct evfit_sampler *sampler, uint64_t invalid)
{
	assert_near(totals_of(sampler).invalid, invalid, 1);
	assert_int_equal(totals_of(sampler).lost, 0);
	assert_contains(explanation_of(sampler), "could not be used");
	assert_null(strstr(explanation_of(sampler), "drain more often"));
	evfit_sampler_free(sampler);
}

static void pebs_collisions_are_not_blamed_on_the_reader(void)
{
	on_machine("skylake pebs_batches=1 pebs_collisions=1");

	struct evfit_sampler *sampler = started_sampler("MEM_LOADS:period=20700", 0);

	touch_pages(PAGES);
	assert_evfit(evfit_sampler_stop(sampler), EVFIT_OK);
	assert_int_equal(drain_into(sampler, NULL, 0), 0);
	assert_invalid_and_not_lost(sampler, PAGES * SIM_RAW(0x1cd) / 20700);
}

static void nor_are_power_s_invalid_samples(void)
{
	on_machine("power10");

	struct evfit_sampler *sampler = started_sampler("MEM_LOADS", 0);

	sim_change("invalid_samples", 70);
	assert_invalid_and_not_lost(sampler, 70);
}

static void but_its_full_ring_is(void)
{
	const struct evfit_sampler_options extras = { .size = sizeof(extras), .ring_bytes = 1 };
	struct evfit_sampler *sampler = NULL;

	on_machine("power10");
	assert_evfit(evfit_sampler_open("MEM_LOADS:period=1", NULL, &extras, &sampler), EVFIT_OK);
	assert_evfit(evfit_sampler_start(sampler), EVFIT_OK);
	touch_pages(2000);
	assert_evfit(evfit_sampler_stop(sampler), EVFIT_OK);

	const int64_t delivered = drain_into(sampler, NULL, 0);

	assert_faults(delivered + (int64_t)totals_of(sampler).lost, 2000);
	assert_contains(explanation_of(sampler), "drain more often");
	evfit_sampler_free(sampler);
}

static void an_old_kernel_s_losses_still_add_up(void)
{
	const struct evfit_sampler_options extras = { .size = sizeof(extras), .ring_bytes = 1 };
	struct evfit_sampler *sampler = NULL;

	on_machine("old-kernel");
	assert_evfit(evfit_sampler_open("MEM_FAULTS", NULL, &extras, &sampler), EVFIT_OK);
	assert_evfit(evfit_sampler_start(sampler), EVFIT_OK);
	touch_pages(2000);
	assert_evfit(evfit_sampler_stop(sampler), EVFIT_OK);

	const int64_t delivered = drain_into(sampler, NULL, 0);

	assert_between(delivered, 1, 1999);
	assert_faults(delivered + (int64_t)totals_of(sampler).lost, 2000);
	evfit_sampler_free(sampler);
}

#define PEBS .source = EVFIT_SOURCE_PEBS
#define IBS .source = EVFIT_SOURCE_IBS
#define POWER .source = EVFIT_SOURCE_POWER
#define FAULTS .source = EVFIT_SOURCE_FAULT, .holds = { "pmu=software config=0x2 period=1" }
#define TIME .source = EVFIT_SOURCE_TIME, .holds = { "pmu=software config=0x1 exclude_kernel=1" }
#define UNSUPPORTED .refusal = EVFIT_EUNSUPPORTED
#define INVALID .refusal = EVFIT_EINVALID
#define AUX "config=0x8203 group=-1"
#define LOADS "config=0x1cd config1=0x1e precise_ip=2 period=2003 exclude_kernel=1"

static const struct test_case cases[] = {
	CHOICE("skylake_loads", "skylake", "MEM_LOADS", PEBS, .holds = { LOADS " group=-1" }),
	CHOICE("skylake_stores", "skylake", "MEM_STORES", PEBS,
	       .holds = { "config=0x82d0 config1=0 precise_ip=2 period=200003" }),
	CHOICE("ldlat_replaces_the_alias_s", "skylake", "MEM_LOADS:ldlat=64:period=999", PEBS,
	       .holds = { "config1=0x40 period=999" }),
	CHOICE("precision_steps_down_to_1", "skylake cpu/caps/max_precise=1", "MEM_LOADS", PEBS,
	       .holds = { "precise_ip=1" }),
	CHOICE("no_precision_means_time", "skylake cpu/caps/max_precise=0", "MEM_SAMPLES", TIME),
	CHOICE("skylake_has_both", "skylake", "MEM_SAMPLES", PEBS,
	       .holds = { LOADS, "config=0x82d0" }),
	CHOICE("modifiers_reach_the_kernel", "skylake user=root", "evfit:::MEM_STORES:kp", PEBS,
	       .holds = { "config=0x82d0 precise_ip=1 exclude_user=1 exclude_kernel=0" }),
	CHOICE("faults_can_be_had_beside_hardware", "skylake", "MEM_FAULTS", FAULTS),
	CHOICE("sapphire_rapids_has_a_leader", "sapphire-rapids", "MEM_SAMPLES", PEBS,
	       .holds = { AUX, LOADS, "config=0x2cd precise_ip=2 group=-1" }),
	CHOICE("alder_lake_loads", "alder-lake", "MEM_LOADS", PEBS,
	       .holds = { AUX, LOADS, "pmu=cpu_atom config=0x5d0 config1=0x1e group=-1" }),
	CHOICE("alder_lake_stores", "alder-lake", "MEM_STORES", PEBS,
	       .holds = { "pmu=cpu_core config=0x2cd", "pmu=cpu_atom config=0x6d0" }),
	CHOICE("one_core_type_is_not_enough",
	       "alder-lake cpu_atom/events/mem-loads=", "MEM_SAMPLES", TIME, .says = "cpu_atom"),
	CHOICE("a_guest_has_no_pebs", "intel-guest", "MEM_LOADS", UNSUPPORTED, .says = "MEM_TIME"),
	CHOICE("a_guest_gets_time", "intel-guest", "MEM_SAMPLES", TIME, .says = "no PEBS"),
	CHOICE("zen5_filters_in_software", "zen5", "MEM_SAMPLES", IBS,
	       .holds = { "pmu=ibs_op config=0x80000 config2=0x1 exclude_kernel=1 period=262096" }),
	CHOICE("zen5_has_ldlat", "zen5", "MEM_LOADS:ldlat=256", IBS, .holds = { "config1=0x100" }),
	CHOICE("zen5_ldlat_has_steps", "zen5", "MEM_LOADS:ldlat=200", UNSUPPORTED, .says = "128"),
	CHOICE("ibs_would_round_the_period", "zen5", "MEM_LOADS:period=1001", INVALID,
	       .says = "16"),
	CHOICE("a_bad_period_does_not_change_the_source", "zen5", "MEM_SAMPLES:period=1001",
	       INVALID, .says = "16"),
	CHOICE("ibs_has_a_least_period", "zen5", "MEM_LOADS:period=128", INVALID, .says = "144"),
	CHOICE("zen3_as_root", "zen3 user=root", "MEM_STORES", IBS,
	       .holds = { "pmu=ibs_op config2=0 exclude_kernel=0 exclude_guest=0" }),
	CHOICE("zen3_has_no_ldlat", "zen3 user=root", "MEM_LOADS:ldlat=128", UNSUPPORTED,
	       .says = "no latency threshold"),
	CHOICE("zen3_is_closed_to_a_user", "zen3", "MEM_LOADS", .refusal = EVFIT_EPERMISSION,
	       .says = "MEM_TIME"),
	CHOICE("zen3_gives_a_user_time", "zen3", "MEM_SAMPLES", TIME, .says = "paranoid"),
	CHOICE("per_cpu_ibs_gives_a_user_time", "zen3-cpu-ibs paranoid=1", "MEM_SAMPLES", TIME),
	CHOICE("per_cpu_ibs_names_the_level_that_works", "zen3-cpu-ibs", "MEM_LOADS",
	       .refusal = EVFIT_EPERMISSION, .says = "perf_event_paranoid=0"),
	CHOICE("and_names_it_at_paranoid_1_too", "zen3-cpu-ibs paranoid=1", "MEM_LOADS",
	       .refusal = EVFIT_EPERMISSION, .says = "perf_event_paranoid=0"),
	CHOICE("ibs_does_not_claim_the_kernel", "zen3 user=root", "MEM_LOADS", IBS,
	       .holds = { "pmu=ibs_op" }, .says = "discards the samples from kernel mode"),
	CHOICE("power9", "power9", "MEM_SAMPLES", POWER,
	       .holds = { "config=0x34340401e0 precise_ip=0", "config=0x343c0401e0" }),
	CHOICE("power10", "power10", "MEM_STORES", POWER, .holds = { "config=0x353c0401e0" }),
	CHOICE("power8", "power9 cpu/events/mem-loads= cpu/events/mem_access=event=0x10401e0",
	       "MEM_LOADS", POWER, .holds = { "config=0x10401e0" }),
	CHOICE("power_has_no_ldlat", "power10", "MEM_LOADS:ldlat=30", UNSUPPORTED),
	CHOICE("spe_is_not_decoded", "arm-spe", "MEM_LOADS", UNSUPPORTED,
	       .says = "does not decode"),
	CHOICE("spe_gives_time", "arm-spe", "MEM_SAMPLES", TIME, .says = "Arm SPE"),
	CHOICE("s390_has_no_address", "z16", "MEM_STORES", UNSUPPORTED, .says = "no data address"),
	CHOICE("s390_gives_time", "z16", "MEM_SAMPLES", TIME),
	CHOICE("nothing_at_paranoid_3", "paranoid3", "MEM_SAMPLES", .refusal = EVFIT_EPERMISSION),
	TEST(each_cpu_gets_its_own_core_type, AS_CALLER),
	TEST(ibs_opens_on_each_cpu_where_it_cannot_follow_a_task, AS_CALLER),
	TEST(a_helper_starts_its_event_and_nothing_is_invented, AS_CALLER),
	TEST(ibs_ops_that_touch_no_memory_are_discarded, AS_CALLER),
	TEST(pebs_collisions_are_not_blamed_on_the_reader, AS_CALLER),
	TEST(nor_are_power_s_invalid_samples, AS_CALLER),
	TEST(but_its_full_ring_is, AS_CALLER),
	TEST(an_old_kernel_s_losses_still_add_up, AS_CALLER),
};

TEST_MAIN(cases)
