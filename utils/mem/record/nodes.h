/* SPDX-License-Identifier: BSD-3-Clause */
/* Which NUMA node has a CPU, and which a page. */
#ifndef MEM_NODES_H
#define MEM_NODES_H

#include "mem/table.h"

struct nodes {
	uint64_t count;
	ARRAY(uint64_t) of_cpu;
};

void nodes_read(struct nodes *nodes);
/* These two give MISSING if it cannot be told, and on a machine with one node. */
uint64_t node_of_cpu(const struct nodes *nodes, uint32_t cpu);
/* Where the page is now, which the kernel tells only while the thread lives. */
uint64_t node_of_page(const struct nodes *nodes, uint32_t tid, uint64_t address);
void nodes_free(struct nodes *nodes);

#endif
