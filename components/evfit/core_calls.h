/* SPDX-License-Identifier: BSD-3-Clause */
/* Core's own versions of the calls that the adapters for older PAPIs replace. */
#ifndef EVFIT_CORE_CALLS_H
#define EVFIT_CORE_CALLS_H

#include <papi.h>

struct core_calls {
	__typeof__(PAPI_library_init) *library_init;
	__typeof__(PAPI_shutdown) *shutdown;
	__typeof__(PAPI_enum_event) *enum_event;
	__typeof__(PAPI_enum_cmp_event) *enum_cmp_event;
	__typeof__(PAPI_get_event_info) *get_event_info;
	__typeof__(PAPI_get_component_info) *get_component_info;
	__typeof__(PAPI_get_opt) *get_opt;
	__typeof__(PAPI_get_cmp_opt) *get_cmp_opt;
	__typeof__(PAPI_ipc) *ipc;
	__typeof__(PAPI_epc) *epc;
};

__attribute__((visibility("default"))) extern const struct core_calls evfit_core_calls;

#endif
