/* SPDX-License-Identifier: BSD-3-Clause */
/* Which NUMA node has a CPU, and which a page. */
#include "nodes.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "mem/format.h"

#define NODE_PREFIX "/sys/devices/system/node/node"

static void add_cpu(struct nodes *nodes, const char *path)
{
	const size_t cpu = strtoul(basename(path) + strlen("cpu"), NULL, 10);

	while (nodes->of_cpu.count <= cpu)
		*APPEND(&nodes->of_cpu) = MISSING;
	nodes->of_cpu.items[cpu] = strtoull(path + strlen(NODE_PREFIX), NULL, 10);
}

void nodes_read(struct nodes *nodes)
{
	glob_t found;

	*nodes = (struct nodes){ .count = 1 };
	if (glob(NODE_PREFIX "[0-9]*", GLOB_NOSORT, NULL, &found) == 0)
		nodes->count = found.gl_pathc;
	globfree(&found);
	if (nodes->count == 1)
		return;
	if (glob(NODE_PREFIX "[0-9]*/cpu[0-9]*", GLOB_NOSORT, NULL, &found) == 0) {
		for (size_t i = 0; i < found.gl_pathc; i++)
			add_cpu(nodes, found.gl_pathv[i]);
	}
	globfree(&found);
}

uint64_t node_of_cpu(const struct nodes *nodes, uint32_t cpu)
{
	return cpu < nodes->of_cpu.count ? nodes->of_cpu.items[cpu] : MISSING;
}

uint64_t node_of_page(const struct nodes *nodes, uint32_t tid, uint64_t address)
{
	const uintptr_t page = (uintptr_t)address;
	int node;

	/* Given no nodes to move to, it moves nothing. */
	if (nodes->count == 1 || syscall(SYS_move_pages, tid, 1UL, &page, NULL, &node, 0) != 0 ||
	    node < 0)
		return MISSING;
	return (uint64_t)node;
}

void nodes_free(struct nodes *nodes)
{
	free(nodes->of_cpu.items);
}
