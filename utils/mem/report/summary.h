/* SPDX-License-Identifier: BSD-3-Clause */
/* The sentences that open a report. */
#ifndef MEM_SUMMARY_H
#define MEM_SUMMARY_H

#include "profile.h"

/* The caller frees these. How much was sampled, and when: */
char *describe_sampling(const struct profile *profile);
/* Where the time goes, one sentence a line; empty without a ranking. */
char *describe_finding(const struct profile *profile);
/* What the table leaves out after its first rows. */
char *describe_rest(const struct profile *profile, size_t shown);

#endif
