/* SPDX-License-Identifier: BSD-3-Clause */
/* IBM's metrics for the s390 CPU-measurement counter facility. */
#include "s390.h"

#include <evfit_private.h>

#include "commands.h"

/* The counters that mean the same on z13 to z17. */
enum {
	L1I_WRITES = 2,
	L1I_PENALTY_CYCLES = 3,
	L1D_WRITES = 4,
	L1D_PENALTY_CYCLES = 5,
	DTLB_WRITES = 129,
	DTLB_MISS_CYCLES = 130,
	ITLB_WRITES = 134,
	ITLB_MISS_CYCLES = 135,
	MISS_CYCLES = 143,
};

enum {
	SOURCE_COUNT = 5,
	LONGEST_SUM = 18,
};

static const struct {
	const char *name, *label;
} sources[SOURCE_COUNT] = {
	{ "l2p", "of L1 misses sourced from L2" },
	{ "l3p", "of L1 misses sourced from L3" },
	{ "l4lp", "of L1 misses sourced from local L4" },
	{ "l4rp", "of L1 misses sourced from remote L4" },
	{ "memp", "of L1 misses sourced from memory" },
};

/* A sum lists counter numbers, and ends at 0. */
static const uint8_t l1_misses[] = { L1I_WRITES, L1D_WRITES, 0 };
static const uint8_t l1_penalties[] = { L1I_PENALTY_CYCLES, L1D_PENALTY_CYCLES, 0 };
static const uint8_t tlb_misses[] = { DTLB_WRITES, ITLB_WRITES, 0 };
static const uint8_t tlb_cycles[] = { DTLB_MISS_CYCLES, ITLB_MISS_CYCLES, 0 };
static const uint8_t miss_cycles[] = { MISS_CYCLES, 0 };

/* The sums of perf's pmu-events/arch/s390/cf_zNN/transaction.json, in the order of sources[]. */
static const struct sourcing {
	uint32_t first_generation, last_generation;
	uint8_t sums[SOURCE_COUNT][LONGEST_SUM + 1];
} sourcings[] = {
	{ 13,
	  13,
	  { { 133, 136 },
	    { 144, 145, 162, 163 },
	    { 146, 147, 148, 164, 165, 166 },
	    { 149, 150, 151, 152, 153, 154, 155, 156, 157, 167, 168, 169, 170, 171, 172, 173, 174,
	      175 },
	    { 158, 159, 160, 161, 176, 177, 178, 179 } } },
	{ 14,
	  15,
	  { { 133, 136 },
	    { 144, 146, 162, 164 },
	    { 147, 149, 150, 152, 156, 158, 165, 167, 168, 170, 174 },
	    { 153, 155, 157, 171, 173, 175 },
	    { 145, 148, 151, 154, 163, 166, 169, 172 } } },
	{ 16,
	  16,
	  { { 145, 146, 169, 170 },
	    { 147, 149, 150, 151, 171, 173, 174, 175 },
	    { 148, 152, 153, 154, 160, 161, 162, 163, 164, 165, 172, 176, 177, 178 },
	    { 155, 166, 167, 168, 179 },
	    { 156, 157, 158, 159, 180, 181, 182, 183 } } },
	{ 17,
	  17,
	  { { 145, 146, 169, 170 },
	    { 147, 149, 150, 151, 171, 173, 174, 175 },
	    { 148, 152, 153, 154, 160, 161, 162, 163, 164, 165, 172, 176, 177, 178 },
	    { 155, 166, 167, 168, 179 },
	    { 156, 157, 158, 159 } } },
};

struct counter_name {
	char text[24];
};

static struct counter_name name_of(uint8_t number)
{
	struct counter_name name;

	snprintf(name.text, sizeof(name.text), "cpum_cf/event=%u/", number);
	return name;
}

/* NULL on a machine whose extended counters have an unknown meaning. */
static const struct sourcing *find_sourcing(void)
{
	uint32_t generation = evfit_cpu()->generation;

	for (size_t i = 0; i < ARRAY_SIZE(sourcings); i++) {
		if (generation >= sourcings[i].first_generation &&
		    generation <= sourcings[i].last_generation)
			return &sourcings[i];
	}
	return NULL;
}

static bool add_sum(struct measurement *measurement, const uint8_t *sum)
{
	for (; *sum; sum++) {
		struct counter *counter = add_counter(measurement, name_of(*sum).text, false);

		if (counter->slot < 0) {
			counter->shown = true;
			counter->purpose = *sum < DTLB_WRITES ? "IBM's cache and TLB metrics"
							      : "IBM's sourcing and TLB metrics";
			return false;
		}
	}
	return true;
}

void add_s390_counters(struct measurement *measurement)
{
	const uint8_t *const costs[] = { l1_penalties, miss_cycles, tlb_misses, tlb_cycles };
	const struct sourcing *sourcing = find_sourcing();
	bool counting = add_sum(measurement, l1_misses) && sourcing;

	for (size_t i = 0; counting && i < ARRAY_SIZE(costs); i++)
		counting = add_sum(measurement, costs[i]);
	for (size_t i = 0; counting && i < SOURCE_COUNT; i++)
		counting = add_sum(measurement, sourcing->sums[i]);
}

static double total(const struct measurement *measurement, const uint8_t *sum)
{
	double value = 0;

	for (; *sum; sum++)
		value += count_of(find_counter(measurement, name_of(*sum).text));
	return value;
}

static void add_ratio(struct measurement *measurement, const char *name, const char *label,
		      double value)
{
	add_metric(measurement,
		   (struct metric){ .name = name, .label = label, .value = value, .decimals = 2 });
}

static void add_share(struct measurement *measurement, const char *name, const char *label,
		      double share)
{
	const struct metric metric = {
		.name = name, .label = label, .value = 100 * share, .decimals = 2, .percent = true
	};

	add_metric(measurement, metric);
}

/* A counter that is missing makes its metrics NAN, which drops them. */
void derive_s390_metrics(struct measurement *measurement)
{
	const struct sourcing *sourcing = find_sourcing();
	double cycles = count_of(find_counter(measurement, "cycles"));
	double instructions = count_of(find_counter(measurement, "instructions"));
	double misses = total(measurement, l1_misses);
	double waiting = total(measurement, miss_cycles);
	/* Misses overlap, so IBM scales the TLB's cycles as the L1 penalties scale to the wait. */
	double tlb = total(measurement, tlb_cycles) * waiting / total(measurement, l1_penalties);

	add_ratio(measurement, "cpi", "cycles per instruction (CPI)", cycles / instructions);
	add_ratio(measurement, "finite_cpi", "CPI from cache and TLB misses",
		  waiting / instructions);
	add_ratio(measurement, "est_cpi", "CPI with no such miss (estimated)",
		  (cycles - waiting) / instructions);
	add_ratio(measurement, "l1mp", "L1 misses per 100 instructions",
		  100 * misses / instructions);
	add_ratio(measurement, "scpl1m", "cycles per L1 miss (estimated)", waiting / misses);
	for (size_t i = 0; sourcing && i < SOURCE_COUNT; i++)
		add_share(measurement, sources[i].name, sources[i].label,
			  total(measurement, sourcing->sums[i]) / misses);
	add_share(measurement, "tlb_percent", "of cycles in TLB misses (estimated)", tlb / cycles);
	add_ratio(measurement, "tlb_miss", "cycles per TLB miss (estimated)",
		  tlb / total(measurement, tlb_misses));
}
