/* SPDX-License-Identifier: BSD-3-Clause */
/* What keeps this user from measuring on this machine, and how to mend it. */
#ifndef UTILS_DOCTOR_DIAGNOSIS_H
#define UTILS_DOCTOR_DIAGNOSIS_H

#include <evfit.h>

/* The bits of an s390 partition's authorisation. */
struct counter_set {
	uint32_t bit;
	const char *name;
	const char *needed_for; /* NULL if none of evfit's presets and metrics needs it */
};

/* Ends with a bit of 0. */
extern const struct counter_set counter_sets[];

struct problem {
	struct problem *next;
	const char *id; /* a stable short name */
	const char *summary;
	struct evfit_refusal refusal;
};

/* The gravest first; NULL if there is none. `memory` is NULL if memory cannot be sampled. */
struct problem *diagnose(const struct evfit_sample_source *memory);
void free_problems(struct problem *problems);

#endif
