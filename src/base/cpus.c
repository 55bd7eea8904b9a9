/* SPDX-License-Identifier: BSD-3-Clause */
/* Lists of CPUs, and where a CPU is. */
#include "base/cpus.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

bool cpu_list_parse(const char *text, cpu_set_t *cpus)
{
	char copy[4096];
	char *rest = copy;

	CPU_ZERO(cpus);
	snprintf(copy, sizeof(copy), "%s", text);
	while (rest) {
		char *to = strsep(&rest, ",");
		const char *from = strsep(&to, "-");
		uint64_t first;
		uint64_t last;

		if (!text_to_number(from, &first) || !text_to_number(to ? to : from, &last) ||
		    first > last)
			return false;
		for (uint64_t cpu = first; cpu <= last && cpu < CPU_SETSIZE; cpu++)
			CPU_SET((size_t)cpu, cpus);
	}
	return true;
}

int32_t cpu_package(int cpu)
{
	char path[96];

	snprintf(path, sizeof(path), CPU_DIRECTORY "/cpu%d/topology/physical_package_id", cpu);
	return file_read_int(path, -1);
}
