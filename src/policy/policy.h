/* SPDX-License-Identifier: BSD-3-Clause */
/* The policy: turns a request into an open event, in the best form that the kernel takes. */
#ifndef EVFIT_POLICY_POLICY_H
#define EVFIT_POLICY_POLICY_H

#include "base/request.h"
#include "machine/pmu.h"

#define INTEL_MEM_LOADS_AUX 0x8203
#define INTEL_SLOTS 0x0400

/* An event that the PMU demands in the group before it takes this one. */
enum helper {
	HELPER_NONE,
	HELPER_MEM_LOADS_AUX,
	HELPER_SLOTS,
	HELPER_PMC4, /* POWER9's; unlike the others it need not lead */
};

/* Where the count comes from, if this user may not open the event itself. */
enum substitute_kind {
	SUBSTITUTE_NONE,
	SUBSTITUTE_SWITCH_RECORDS,
	SUBSTITUTE_SCHEDULER_STATISTICS,
};

/* A form in which a request opens. */
struct fit {
	struct perf_event_attr attr;
	const struct pmu *pmu; /* the one that serves it: IBS for AMD's precise events */
	int32_t pid;
	int32_t cpu;
	uint32_t moves; /* a bit for each rule that moved something */
	enum helper helper;
	enum substitute_kind substitute;
	bool late_cloexec;
};

/* Finds the form by trial opens, or recalls it. */
int policy_fit(const struct request *request, const struct target *target, struct fit *fit);

/*
 * Opens a form that policy_fit() gave, and returns the descriptor. With `leader` -1 the event
 * leads a group and is disabled; a member is enabled, and follows its leader. The form may change.
 */
int policy_open(const struct request *request, const struct target *target, struct fit *fit,
		int leader);

/* Where fit->helper asks for one: the helper's form, for policy_open_plain(). */
struct fit policy_helper(const struct fit *fit);
/* Whether a member of the group is as good as that helper. */
bool policy_can_help(const struct fit *member, const struct fit *fit);
/* Opens exactly this form, and returns the descriptor. */
int policy_open_plain(const struct fit *fit, int leader);

/* For an event that opens alone, but finds no counter beside the others. */
int refuse_crowded(const struct fit *fit);
/* For one that finds none although the set has no other. */
int refuse_busy(const struct fit *fit);

/* Whether it is an event of the kernel's own, with no PMU behind it. */
bool fit_is_software(const struct fit *fit);
/* Whether its config is a code of its PMU's own, and no generic one. */
bool fit_is_raw(const struct fit *fit);
bool fit_may_need_pmc4(const struct fit *fit);
bool fit_is_clock(const struct fit *fit);
/* Whether the kernel may stop it, and from Linux 6.16 its whole group, if it is sampled. */
bool fit_may_be_throttled(const struct fit *fit);
bool fit_served_by(const struct fit *fit, enum pmu_kind kind);

typedef void remark_visitor(const char *rule, const char *reason, void *argument);

void policy_each_move(const struct fit *fit, remark_visitor *visit, void *argument);
void policy_each_note(const struct request *request, const struct fit *fit, remark_visitor *visit,
		      void *argument);

/* Checks the options, fills in their defaults, and asks the kernel whether it allows the target. */
int policy_target(const struct evfit_options *options, struct target *target);

#endif
