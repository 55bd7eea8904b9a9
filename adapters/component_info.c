/* SPDX-License-Identifier: BSD-3-Clause */
/* Copies of each component's PAPI_component_info_t, in the program's layout. */
#include "component_info.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "version.h"

#define MAX_COMPONENTS 64 /* PAPI has fewer than 40 */

/* These three runs of members have been the same in every version. */
struct texts {
	char name_to_kernel_version[512];
};

struct numbers {
	int index_to_component_type[11];
};

struct features {
	int reserved[8];
	unsigned int bit_fields;
};

struct info_5_1 {
	struct texts texts;
	char disabled_reason[128];
	int disabled;
	struct numbers numbers;
	struct features features;
};

struct info_5_4 {
	struct texts texts;
	char disabled_reason[128];
	int disabled;
	struct numbers numbers;
	char *pmu_names[40];
	struct features features;
};

struct info_7_0 {
	struct texts texts;
	char disabled_reason[1024];
	int disabled;
	int initialized;
	struct numbers numbers;
	char *pmu_names[80];
	struct features features;
};

#define CORE_OFFSET(member) offsetof(PAPI_component_info_t, member)

static_assert(CORE_OFFSET(disabled_reason) == sizeof(struct texts), "core's texts");
static_assert(CORE_OFFSET(component_type) - CORE_OFFSET(CmpIdx) == 10 * sizeof(int),
	      "core's numbers");
static_assert(PAPI_PMU_MAX >= 80 && PAPI_HUGE_STR_LEN >= 1024, "core's arrays");

/* What each version's own papi.h gives on x86-64, aarch64 and s390x. */
#ifdef __LP64__
static_assert(sizeof(struct info_5_1) == 724, "PAPI 5.1 to 5.3");
static_assert(offsetof(struct info_5_1, features) == 688, "PAPI 5.1 to 5.3");
static_assert(sizeof(struct info_5_4) == 1048, "PAPI 5.4 to 6.0");
static_assert(offsetof(struct info_5_4, disabled) == 640, "PAPI 5.4 to 6.0");
static_assert(offsetof(struct info_5_4, numbers) == 644, "PAPI 5.4 to 6.0");
static_assert(offsetof(struct info_5_4, pmu_names) == 688, "PAPI 5.4 to 6.0");
static_assert(sizeof(struct info_7_0) == 2272, "PAPI 7.0 and 7.1");
static_assert(offsetof(struct info_7_0, disabled) == 1536, "PAPI 7.0 and 7.1");
static_assert(offsetof(struct info_7_0, numbers) == 1544, "PAPI 7.0 and 7.1");
static_assert(offsetof(struct info_7_0, pmu_names) == 1592, "PAPI 7.0 and 7.1");
static_assert(sizeof(PAPI_component_info_t) ==
		      (PAPI_VER_CURRENT >= MINOR_VERSION(7, 2) ? 3296 : 2272),
	      "this PAPI has a new layout: add it to enum abi");
#endif

union info {
	struct info_5_1 v5_1;
	struct info_5_4 v5_4;
	struct info_7_0 v7_0;
};

static union info copies[MAX_COMPONENTS];
static const PAPI_component_info_t *_Atomic originals[MAX_COMPONENTS];

#define COPY_COMMON_MEMBERS(to, from)                                                 \
	do {                                                                          \
		memcpy(&(to)->texts, from, sizeof((to)->texts));                      \
		memcpy((to)->disabled_reason, (from)->disabled_reason,                \
		       sizeof((to)->disabled_reason) - 1);                            \
		(to)->disabled = (from)->disabled;                                    \
		memcpy(&(to)->numbers, (const char *)(from) + CORE_OFFSET(CmpIdx),    \
		       sizeof((to)->numbers));                                        \
		memcpy(&(to)->features, (const char *)(from) + CORE_OFFSET(reserved), \
		       sizeof((to)->features));                                       \
	} while (0)

static void refresh(int component)
{
	const PAPI_component_info_t *original = originals[component];
	union info copy;

	memset(&copy, 0, sizeof(copy));
	if (program_abi() == ABI_5_1) {
		COPY_COMMON_MEMBERS(&copy.v5_1, original);
	} else if (program_abi() == ABI_5_4) {
		COPY_COMMON_MEMBERS(&copy.v5_4, original);
		memcpy(copy.v5_4.pmu_names, original->pmu_names, sizeof(copy.v5_4.pmu_names));
	} else {
		COPY_COMMON_MEMBERS(&copy.v7_0, original);
		copy.v7_0.initialized = original->initialized;
		memcpy(copy.v7_0.pmu_names, original->pmu_names, sizeof(copy.v7_0.pmu_names));
	}
	/* Other threads may be reading it. */
	if (memcmp((char *)&copies[component], (char *)&copy, sizeof(copy)) != 0)
		memcpy(&copies[component], &copy, sizeof(copy));
}

void refresh_component_infos(void)
{
	for (int component = 0; component < MAX_COMPONENTS; component++) {
		if (originals[component])
			refresh(component);
	}
}

const PAPI_component_info_t *PAPI_get_component_info(int component)
{
	const PAPI_component_info_t *original = evfit_core_calls.get_component_info(component);
	int code = PAPI_NATIVE_MASK;

	if (!original || program_abi() == CORE_ABI)
		return original;
	if (component >= MAX_COMPONENTS)
		return NULL;
	/* Before 7.0 no component waited for its first use, so this one would seem disabled. */
	if (original->disabled == PAPI_EDELAY_INIT && program_abi() < ABI_7_0)
		evfit_core_calls.enum_cmp_event(&code, PAPI_ENUM_FIRST, component);
	originals[component] = original;
	refresh(component);
	return (const PAPI_component_info_t *)&copies[component];
}

int PAPI_get_cmp_opt(int option, PAPI_option_t *value, int component)
{
	const int result = evfit_core_calls.get_cmp_opt(option, value, component);

	if (option == PAPI_COMPONENTINFO && result == PAPI_OK)
		value->cmp_info = (PAPI_component_info_t *)PAPI_get_component_info(component);
	return result;
}
