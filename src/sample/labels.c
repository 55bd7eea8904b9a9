/* SPDX-License-Identifier: BSD-3-Clause */
/* The stable names of a sample's enumerated values. */
#include "base/text.h"
#include "evfit.h"

#define LABEL(names, value) label(names, ARRAY_SIZE(names), (size_t)(value))

static const char *label(const char *const *names, size_t count, size_t value)
{
	return value < count && names[value] ? names[value] : "unknown";
}

const char *evfit_source_name(enum evfit_source source)
{
	static const char *const names[] = {
		[EVFIT_SOURCE_FAULT] = "fault", [EVFIT_SOURCE_PEBS] = "pebs",
		[EVFIT_SOURCE_IBS] = "ibs",	[EVFIT_SOURCE_POWER] = "power",
		[EVFIT_SOURCE_TIME] = "time",
	};

	return LABEL(names, source);
}

const char *evfit_access_name(enum evfit_access access)
{
	static const char *const names[] = {
		[EVFIT_ACCESS_LOAD] = "load",
		[EVFIT_ACCESS_STORE] = "store",
	};

	return LABEL(names, access);
}

const char *evfit_level_name(enum evfit_level level)
{
	static const char *const names[] = {
		[EVFIT_LEVEL_L1] = "L1",
		[EVFIT_LEVEL_FILL_BUFFER] = "fill-buffer",
		[EVFIT_LEVEL_L2] = "L2",
		[EVFIT_LEVEL_L3] = "L3",
		[EVFIT_LEVEL_L4] = "L4",
		[EVFIT_LEVEL_OTHER_CACHE] = "other-cache",
		[EVFIT_LEVEL_REMOTE_CACHE] = "remote-cache",
		[EVFIT_LEVEL_RAM] = "RAM",
		[EVFIT_LEVEL_REMOTE_RAM] = "remote-RAM",
		[EVFIT_LEVEL_FAR_MEMORY] = "far-memory",
		[EVFIT_LEVEL_UNCACHED] = "uncached",
		[EVFIT_LEVEL_BEYOND_L1] = "beyond-L1",
		[EVFIT_LEVEL_BEYOND_L2] = "beyond-L2",
		[EVFIT_LEVEL_BEYOND_L3] = "beyond-L3",
	};

	return LABEL(names, level);
}

const char *evfit_tlb_name(enum evfit_tlb tlb)
{
	static const char *const names[] = {
		[EVFIT_TLB_HIT] = "hit",
		[EVFIT_TLB_MISS] = "miss",
	};

	return LABEL(names, tlb);
}
