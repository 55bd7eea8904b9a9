/* SPDX-License-Identifier: BSD-3-Clause */
/* Describes code addresses and call sites in the terms of the program's source. */
#ifndef MEM_SITES_H
#define MEM_SITES_H

#include "processes.h"

/* The texts that these give belong to `texts` or to a module. */

struct place_record describe_code(struct table *texts, struct code code);
const struct site_description *describe_site(struct table *texts, const struct processes *processes,
					     struct call_site *site);

#endif
