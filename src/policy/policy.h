/* SPDX-License-Identifier: BSD-3-Clause */
/* The policy: turns a request into an open event, in the best form that the kernel takes. */
#ifndef EVFIT_POLICY_POLICY_H
#define EVFIT_POLICY_POLICY_H

#include "base/request.h"
#include "machine/pmu.h"

#define INTEL_MEM_LOADS_AUX 0x8203
#define INTEL_SLOTS 0x0400

/* A group leader that the PMU demands before it takes the event. */
enum helper {
	HELPER_NONE,
	HELPER_MEM_LOADS_AUX,
	HELPER_SLOTS,
};

/* A form in which a request opens. */
struct fit {
	struct perf_event_attr attr;
	const struct pmu *pmu; /* the one that serves it: IBS for AMD's precise events */
	int32_t pid;
	int32_t cpu;
	uint32_t moves; /* a bit for each rule that moved something */
	enum helper helper;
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

/* Where fit->helper asks for one: the leader's form, for policy_open_plain(). */
struct fit policy_helper(const struct fit *fit);
/* Opens exactly this form, and returns the descriptor. */
int policy_open_plain(const struct fit *fit, int leader);

/* For an event that opens alone, but finds no counter beside the others. */
int refuse_crowded(const struct fit *fit);

/* Whether it is an event of the kernel's own, with no PMU behind it. */
bool fit_is_software(const struct fit *fit);
bool fit_is_clock(const struct fit *fit);
bool fit_served_by(const struct fit *fit, enum pmu_kind kind);

typedef void remark_visitor(const char *rule, const char *reason, void *argument);

void policy_each_move(const struct fit *fit, remark_visitor *visit, void *argument);
void policy_each_note(const struct request *request, const struct fit *fit, remark_visitor *visit,
		      void *argument);

/* Checks the options, fills in their defaults, and asks the kernel whether it allows the target. */
int policy_target(const struct evfit_options *options, struct target *target);

#endif
