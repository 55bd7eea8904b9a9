/* SPDX-License-Identifier: BSD-3-Clause */
/* What all of the component's files share: PAPI's codes, its domains, and the locks. */
#include "component.h"

#include <pthread.h>

#include "base/process.h"

int papi_code(int status)
{
	switch (status) {
	case EVFIT_EINVALID:
		return PAPI_EINVAL;
	case EVFIT_EUNKNOWN:
	case EVFIT_ENOPMU:
		return PAPI_ENOEVNT;
	case EVFIT_EPERMISSION:
	case EVFIT_EFILTERED:
	case EVFIT_EUNAUTHORISED:
		return PAPI_EPERM;
	case EVFIT_ECONFLICT:
	case EVFIT_ENOTCOUNTED:
		return PAPI_ECNFLCT;
	case EVFIT_EUNSUPPORTED:
		return PAPI_ENOSUPP;
	case EVFIT_EDESCRIPTORS:
		return PAPI_ECOUNT;
	case EVFIT_ELOCKED:
	case EVFIT_ENOMEM:
		return PAPI_ENOMEM;
	default:
		return status >= 0 ? PAPI_OK : PAPI_ESYS;
	}
}

static const struct {
	int papi;
	uint32_t evfit;
} domains[] = {
	{ PAPI_DOM_USER, EVFIT_DOMAIN_USER },
	{ PAPI_DOM_KERNEL, EVFIT_DOMAIN_KERNEL },
	{ PAPI_DOM_SUPERVISOR, EVFIT_DOMAIN_HYPERVISOR },
};

int domain_to_papi(uint32_t domain)
{
	int result = 0;

	for (size_t i = 0; i < sizeof(domains) / sizeof(domains[0]); i++)
		result |= domain & domains[i].evfit ? domains[i].papi : 0;
	return result;
}

uint32_t domain_from_papi(int domain, bool chose)
{
	uint32_t result = 0;

	if (!chose && domain == domain_to_papi(evfit_default_domain()))
		return evfit_default_domain();
	for (size_t i = 0; i < sizeof(domains) / sizeof(domains[0]); i++)
		result |= domain & domains[i].papi ? domains[i].evfit : 0;
	return result;
}

struct evfit_options default_options(void)
{
	return (struct evfit_options){
		.size = sizeof(struct evfit_options),
		.domain = domain_from_papi(_perf_event_vector.cmp_info.default_domain, false),
	};
}

/* PAPI's own locks do nothing before PAPI_thread_init. */
static pthread_mutex_t locks[] = { PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER,
				   PTHREAD_MUTEX_INITIALIZER };

void component_lock(enum component_lock lock)
{
	pthread_mutex_lock(&locks[lock]);
}

bool component_lock_soon(enum component_lock lock)
{
	return lock_soon(&locks[lock]);
}

void component_unlock(enum component_lock lock)
{
	pthread_mutex_unlock(&locks[lock]);
}

static void lock_all(void)
{
	component_lock(LISTING_LOCK);
	component_lock(NAMES_LOCK);
	_papi_hwd_lock(INTERNAL_LOCK);
	_papi_hwd_lock(THREADS_LOCK);
	component_lock(SETS_LOCK);
}

static void unlock_all(void)
{
	component_unlock(SETS_LOCK);
	_papi_hwd_unlock(THREADS_LOCK);
	_papi_hwd_unlock(INTERNAL_LOCK);
	component_unlock(NAMES_LOCK);
	component_unlock(LISTING_LOCK);
}

__attribute__((constructor)) static void watch_forks(void)
{
	pthread_atfork(lock_all, unlock_all, unlock_all);
}
