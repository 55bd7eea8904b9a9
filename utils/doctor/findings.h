/* SPDX-License-Identifier: BSD-3-Clause */
/* All that evfit doctor finds out. */
#ifndef UTILS_DOCTOR_FINDINGS_H
#define UTILS_DOCTOR_FINDINGS_H

#include <sys/utsname.h>

#include "diagnosis.h"
#include "words.h"

struct findings {
	struct utsname system;
	struct evfit_settings settings;
	struct evfit_abilities abilities;
	uint32_t domains; /* 0 if nothing can be counted */
	bool hardware;	  /* there is a core PMU, and something can be counted */
	int presets, working_presets;
	struct evfit_sampler *sampler;
	const struct evfit_sample_source *memory; /* the sampler's; NULL if there is none */
	struct words system_papis;
	struct problem *problems;
};

struct findings examine(void);
void free_findings(struct findings *findings);
/* The names of the s390 counter sets that this partition may use. */
struct words authorised_sets(void);

#endif
