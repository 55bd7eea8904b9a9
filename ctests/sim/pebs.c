// SPDX-License-Identifier: BSD-3-Clause
// What PEBS demands of a sampler: an auxiliary leader, and a flush before the last drain.
#include <evfit.h>

#include "support/machine.h"

enum {
	SAMPLES = 100
};

/* mem-loads counts 2070 for each page fault, so this is one sample in ten faults. */
static struct evfit_sampler *load_sampler(const char *machine)
{
	struct evfit_sampler *sampler;

	on_machine(machine);
	if (evfit_sampler_new("MEM_LOADS:period=20700", NULL, &sampler) != EVFIT_OK)
		test_fail("%s", evfit_last_error());
	return sampler;
}

static int drain(struct evfit_sampler *sampler)
{
	static struct evfit_sample samples[2 * SAMPLES];

	return evfit_sampler_drain(sampler, samples, ARRAY_SIZE(samples), sizeof(samples[0]));
}

static void batched_records_reach_the_last_drain(void)
{
	struct evfit_sampler *sampler = load_sampler(test_data());

	assert_int_equal(evfit_sampler_start(sampler), EVFIT_OK);
	touch_pages(PAGES);
	assert_int_equal(drain(sampler), 0);
	assert_int_equal(evfit_sampler_stop(sampler), EVFIT_OK);
	assert_between(drain(sampler), SAMPLES, SAMPLES + STRAY_FAULTS);
	evfit_sampler_free(sampler);
}

static void mem_loads_aux_leads_where_it_exists(void)
{
	struct evfit_sampler *sampler = load_sampler("alder-lake");

	assert_log(held("pmu=cpu_core config=0x8203 group=-1") == 1);
	assert_log(held("pmu=cpu_core config=0x1cd") == 1 && !held("config=0x1cd group=-1"));
	assert_log(held("pmu=cpu_atom") == 1 && held("pmu=cpu_atom config=0x5d0 group=-1"));
	evfit_sampler_free(sampler);
}

static const struct test_case cases[] = {
	{ "skylake_is_flushed", batched_records_reach_the_last_drain,
	  .data = "skylake pebs_batches=1" },
	{ "sapphire_rapids_is_flushed", batched_records_reach_the_last_drain,
	  .data = "sapphire-rapids pebs_batches=1" },
	TEST(mem_loads_aux_leads_where_it_exists, AS_CALLER),
};

TEST_MAIN(cases)
