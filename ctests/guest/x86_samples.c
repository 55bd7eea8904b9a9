// SPDX-License-Identifier: BSD-3-Clause
// Hardware-style samples through the real kernel's ring, from the look-alike PMUs of rig/fakepmu.
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../support/samples.h"
#include "evfit_papi.h"
#include "guest.h"

#define PARAMETERS "/sys/module/fakepmu/parameters/"
#define S(field, value) PERF_MEM_S(field, value)
#define LOAD_FROM_RAM \
	(S(OP, LOAD) | S(LVL, HIT) | S(LVL, LOC_RAM) | S(LVLNUM, RAM) | S(TLB, L2) | S(TLB, MISS))
#define STORE_PAST_L1 (S(OP, STORE) | S(LVL, MISS) | S(LVL, L1) | S(TLB, NA))
#define NO_ACCESS (S(OP, NA) | S(LVL, NA) | S(TLB, NA))

static void set_parameter(const char *path, uint64_t value)
{
	FILE *file = fopen(path, "w");

	assert_non_null(file);
	fprintf(file, "%llu\n", (unsigned long long)value);
	assert_int_equal(fclose(file), 0);
}

static uint64_t produced(void)
{
	char *text = read_file(PARAMETERS "produced");
	const uint64_t count = strtoull(text, NULL, 10);

	free(text);
	return count;
}

static volatile long variable = 1;

static void produce(uint64_t data_source, uint64_t weight)
{
	set_parameter(PARAMETERS "addr", (uintptr_t)&variable);
	set_parameter(PARAMETERS "data_src", data_source);
	set_parameter(PARAMETERS "weight", weight);
	set_parameter(PARAMETERS "produced", 0);
}

static void produce_loads(void)
{
	produce(LOAD_FROM_RAM, UINT64_C(900) << 32 | 250);
}

static void await_samples(uint64_t count)
{
	for (const uint64_t before = produced(); produced() - before < count;)
		spin_ms(10);
}

static bool is_ibs(void)
{
	return strcmp(machine_name(), "ibs") == 0;
}

static void assert_load_from_ram(const struct evfit_sample *sample)
{
	assert_true(sample->address == (uintptr_t)&variable && sample->tid == (uint32_t)gettid());
	assert_int_equal(sample->source, is_ibs() ? EVFIT_SOURCE_IBS : EVFIT_SOURCE_PEBS);
	assert_true(sample->access == EVFIT_ACCESS_LOAD && sample->level == EVFIT_LEVEL_RAM);
	assert_true(sample->tlb == EVFIT_TLB_MISS && sample->latency == 250);
	assert_true(sample->ip < UINT64_C(1) << 47 && sample->page_size == 4096);
}

static struct evfit_sample first_sample(const char *name)
{
	struct evfit_sampler *sampler = started_sampler(name, 0);
	struct evfit_sample sample;

	while (evfit_sampler_drain(sampler, &sample, 1, sizeof(sample)) == 0)
		spin_ms(5);
	evfit_sampler_free(sampler);
	return sample;
}

static void a_load_has_address_level_latency_and_tlb(void)
{
	const struct evfit_sample sample = first_sample("MEM_LOADS");

	assert_load_from_ram(&sample);
}

static void what_a_store_lacks_is_unknown(void)
{
	produce(STORE_PAST_L1, 0);
	set_parameter(PARAMETERS "addr", 0);

	const struct evfit_sample sample = first_sample("MEM_STORES");

	assert_true(sample.access == EVFIT_ACCESS_STORE && sample.level == EVFIT_LEVEL_BEYOND_L1);
	assert_true(sample.address == EVFIT_UNKNOWN_64 && sample.latency == EVFIT_UNKNOWN_32);
	assert_int_equal(sample.tlb, EVFIT_TLB_UNKNOWN);
}

static struct evfit_sample_totals final_totals(struct evfit_sampler *sampler)
{
	assert_evfit(evfit_sampler_stop(sampler), EVFIT_OK);
	drain_into(sampler, NULL, 0);

	const struct evfit_sample_totals totals = totals_of(sampler);

	assert_int_equal(totals.delivered + totals.discarded + totals.lost, produced());
	return totals;
}

static void every_sample_is_accounted_for(void)
{
	const struct evfit_sampler_options extras = { .size = sizeof(extras), .ring_bytes = 1 };
	struct evfit_sampler *sampler = NULL;

	assert_evfit(evfit_sampler_open("MEM_LOADS", NULL, &extras, &sampler), EVFIT_OK);
	assert_evfit(evfit_sampler_start(sampler), EVFIT_OK);
	await_samples(100);
	drain_into(sampler, NULL, 0);
	await_samples(100);
	assert_true(final_totals(sampler).lost >= 80);
	evfit_sampler_free(sampler);
}

static void ibs_drops_the_operations_that_were_not_asked_for(void)
{
	static const uint64_t others[] = { NO_ACCESS, STORE_PAST_L1 };

	if (!is_ibs())
		test_skip("PEBS samples one kind of access");
	for (size_t i = 0; i < ARRAY_SIZE(others); i++) {
		produce(others[i], 0);

		struct evfit_sampler *sampler = started_sampler("MEM_LOADS", 0);

		await_samples(20);
		assert_int_equal(final_totals(sampler).delivered, 0);
		evfit_sampler_free(sampler);
	}
}

static void throttling_is_reported(void)
{
	set_kernel_setting("perf_event_max_sample_rate", 100);

	struct evfit_sampler *sampler = started_sampler("MEM_LOADS", 0);

	await_samples(50);
	set_kernel_setting("perf_event_max_sample_rate", 100000);
	assert_true(final_totals(sampler).throttled > 0);
	assert_contains(explanation_of(sampler), "throttled");
	evfit_sampler_free(sampler);
}

static void papi_hands_over_the_same_record(void)
{
	int set = PAPI_NULL;
	struct evfit_sample sample;

	init_papi();
	assert_ok(PAPI_create_eventset(&set));
	assert_ok(PAPI_add_named_event(set, "evfit:::MEM_LOADS"));
	assert_ok(PAPI_start(set));
	while (evfit_papi_samples(set, &sample, 1, sizeof(sample)) == 0)
		spin_ms(5);
	assert_ok(PAPI_stop(set, NULL));
	assert_load_from_ram(&sample);
}

static const struct test_case cases[] = {
	TEST(a_load_has_address_level_latency_and_tlb, AS_ROOT, .prepare = produce_loads),
	TEST(what_a_store_lacks_is_unknown, AS_ROOT),
	TEST(every_sample_is_accounted_for, AS_ROOT, .prepare = produce_loads),
	TEST(ibs_drops_the_operations_that_were_not_asked_for, AS_ROOT),
	TEST(throttling_is_reported, AS_ROOT, .prepare = produce_loads),
	TEST(papi_hands_over_the_same_record, AS_ROOT, .prepare = produce_loads),
};

TEST_MAIN(cases)
