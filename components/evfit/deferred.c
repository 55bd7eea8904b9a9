/* SPDX-License-Identifier: BSD-3-Clause */
/* Starts PAPI's file-reading components at their first use, so that they cost other programs
 * nothing. */
#include "deferred.h"

#include <fnmatch.h>
#include <string.h>

#include "component.h"

#include <threads.h>

/* A value of cmp_info.disabled. Core then leaves the component out, of threads and shutdown too. */
#define NOT_STARTED 2

/* Each scans sysfs or /proc when it starts, and can do without init_thread (stealtime, by a patch).
 */
static const struct deferrable {
	const char *name;
	const char *events; /* a pattern, since core also takes them without "name:::" */
} deferrables[] = {
	{ "coretemp", "hwmon*_input" },
	{ "infiniband", "*_+([0-9])?(_ext):*" },
	{ "io", "@([rw]char|sysc[rw]|@(read|write|cancelled_write)_bytes)" },
	{ "lustre", "*_@(llread|llwrite|wrong_readahead)" },
	{ "net", "*:[rt]x:*" },
	{ "powercap", "*:ZONE[0-9]*" },
	{ "powercap_ppc", "@(MIN|MAX|CURRENT)_POWER" },
	{ "rapl", "*:PACKAGE[0-9]*" },
	{ "sensors_ppc", "*:occ=*" },
	{ "stealtime", "@(TOTAL|CPU+([0-9]))" },
	{ "topdown", "TOPDOWN_*_PERC" },
};

static const struct deferrable *find_deferrable(int component)
{
	for (size_t i = 0; i < sizeof(deferrables) / sizeof(deferrables[0]); i++) {
		if (strcmp(_papi_hwd[component]->cmp_info.name, deferrables[i].name) == 0)
			return &deferrables[i];
	}
	return NULL;
}

bool evfit_hook_defer_component(int component)
{
	if (!find_deferrable(component))
		return false;
	_papi_hwd[component]->cmp_info.disabled = NOT_STARTED;
	return true;
}

bool evfit_hook_is_deferred(int component)
{
	return component >= 0 && component < papi_num_components &&
	       __atomic_load_n(&_papi_hwd[component]->cmp_info.disabled, __ATOMIC_ACQUIRE) ==
		       NOT_STARTED;
}

void evfit_hook_start_component(int component)
{
	if (!evfit_hook_is_deferred(component) || PAPI_is_initialized() == PAPI_NOT_INITED)
		return;
	_papi_hwi_lock(GLOBAL_LOCK);
	if (evfit_hook_is_deferred(component)) {
		papi_vector_t *vector = _papi_hwd[component];

		__atomic_store_n(&vector->cmp_info.disabled, vector->init_component(component),
				 __ATOMIC_RELEASE);
	}
	_papi_hwi_unlock(GLOBAL_LOCK);
}

static bool may_own(const struct deferrable *component, const char *event)
{
	const size_t length = strlen(component->name);

	if (strstr(event, "::"))
		return strncmp(event, component->name, length) == 0 && event[length] == ':';
	return fnmatch(component->events, event, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

void start_components_for(const char *event)
{
	for (int component = 0; component < papi_num_components; component++) {
		if (evfit_hook_is_deferred(component) && may_own(find_deferrable(component), event))
			evfit_hook_start_component(component);
	}
}
