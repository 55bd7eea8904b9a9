/* SPDX-License-Identifier: BSD-3-Clause */
/* One sentence on top-down results: the largest bound, and what to run next. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "evfit_private.h"

#define FIND_THE_DATA "to find the data that it waits for", NULL
#define SEE_CODE_MISSES "to see whether its code misses the caches", "cache,tlb"
#define SEE_BRANCHES "to see how often it mispredicts", "branch"
#define SEE_VECTORS "to see how well it uses the vector units", "flops"

/* clang-format off */
static const struct bound {
	const char *metric;
	const char *parent;
	const char *words;
	const char *purpose;
	const char *next_metrics; /* NULL if the next step is to sample memory */
	bool is_cpi;
} bounds[] = {
	{ "frontend_bound", NULL, "the front end", SEE_CODE_MISSES, false },
	{ "fetch_latency", "frontend_bound", "fetch latency", SEE_CODE_MISSES, false },
	{ "fetch_bandwidth", "frontend_bound", "fetch bandwidth",
	  "to see how often it branches", "branch", false },
	{ "bad_speculation", NULL, "bad speculation", SEE_BRANCHES, false },
	{ "branch_mispredicts", "bad_speculation", "mispredicted branches", SEE_BRANCHES, false },
	{ "machine_clears", "bad_speculation", "pipeline restarts",
	  "to look for lines that threads share", NULL, false },
	{ "backend_bound", NULL, "the back end", FIND_THE_DATA, false },
	{ "memory_bound", "backend_bound", "memory", FIND_THE_DATA, false },
	{ "core_bound", "backend_bound", "execution units", SEE_VECTORS, false },
	{ "smt_contention", NULL, "the core's other thread",
	  "to see its own bounds with that thread idle", "topdown", false },
	{ "dispatch_stall_cpi", NULL, "dispatch", SEE_CODE_MISSES, true },
	{ "issue_stall_cpi", NULL, "issue", SEE_VECTORS, true },
	{ "execution_stall_cpi", NULL, "execution", FIND_THE_DATA, true },
	{ "completion_stall_cpi", NULL, "completion", SEE_VECTORS, true },
	{ "finite_cpi", NULL, "cache and TLB misses", FIND_THE_DATA, true },
	{ "est_cpi", NULL, "the work itself", "to see how many instructions it takes",
	  "cpi -e instructions", true },
};
/* clang-format on */

struct results {
	const struct evfit_metric_result *result;
	size_t count;
};

static double value_of(struct results results, const char *metric)
{
	for (size_t i = 0; i < results.count; i++)
		if (strcmp(results.result[i].name, metric) == 0)
			return results.result[i].value;
	return NAN;
}

static bool is_part_of(const struct bound *bound, const struct bound *parent)
{
	if (!parent || !bound->parent)
		return !parent && !bound->parent;
	return strcmp(bound->parent, parent->metric) == 0;
}

/* NULL unless it is larger than all that is not accounted for, which might be one bound. */
static const struct bound *largest(struct results results, const struct bound *parent, double whole)
{
	const struct bound *best = NULL;
	double best_value = 0;

	for (size_t i = 0; i < ARRAY_SIZE(bounds); i++) {
		const double value = value_of(results, bounds[i].metric);

		if (!is_part_of(&bounds[i], parent) || isnan(value))
			continue;
		whole -= value;
		if (value > best_value) {
			best = &bounds[i];
			best_value = value;
		}
	}
	return best && (best->is_cpi || best_value >= whole) ? best : NULL;
}

static void describe(struct results results, const struct bound *bound, char *text, size_t size)
{
	const double value = value_of(results, bound->metric);

	if (bound->is_cpi)
		text_append(text, size, "%s (%.2f cycles per instruction)", bound->words, value);
	else
		text_append(text, size, "%s (%.0f%% of the slots)", bound->words, value);
}

static void append_next_command(const struct bound *bound, enum evfit_measured measured, char *text,
				size_t size)
{
	if (!bound->next_metrics)
		text_append(text, size, "evfit mem -o samples");
	else if (measured == EVFIT_MEASURED_PROGRAM)
		text_append(text, size, "evfit stat -M %s", bound->next_metrics);
	else
		text_append(text, size, "evfit run -M %s --report results", bound->next_metrics);
	if (measured == EVFIT_MEASURED_TEAM_REGION)
		text_append(text, size, " --team");
}

bool evfit_metric_advice(const struct evfit_metric_result *results, size_t count,
			 const char *command, enum evfit_measured measured, char *text, size_t size)
{
	const struct results all = { results, count };
	const double retiring = value_of(all, "retiring");
	const struct bound *bound = largest(all, NULL, isnan(retiring) ? 100 : 100 - retiring);
	const struct bound *part;

	if (!bound || size == 0)
		return false;
	part = largest(all, bound, value_of(all, bound->metric));
	text[0] = '\0';
	if (retiring >= 50)
		text_append(text, size, "%.0f%% of the slots do useful work, and the", retiring);
	else
		text_append(text, size, "The");
	text_append(text, size, " largest bound is ");
	describe(all, bound, text, size);
	if (part) {
		text_append(text, size, ", mostly ");
		describe(all, part, text, size);
		bound = part;
	}
	text_append(text, size, "; %s, run `", bound->purpose);
	append_next_command(bound, measured, text, size);
	text_append(text, size, " -- %s`.", command ? command : "COMMAND");
	return true;
}
