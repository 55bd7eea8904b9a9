/* SPDX-License-Identifier: BSD-3-Clause */
/* Core's own versions of the calls that the adapters for older PAPIs replace. */
#include "core_calls.h"

/* -Bsymbolic-functions binds these here, though an adapter has the same names and comes first. */
const struct core_calls evfit_core_calls = {
	.library_init = PAPI_library_init,
	.shutdown = PAPI_shutdown,
	.enum_event = PAPI_enum_event,
	.enum_cmp_event = PAPI_enum_cmp_event,
	.get_event_info = PAPI_get_event_info,
	.get_component_info = PAPI_get_component_info,
	.get_opt = PAPI_get_opt,
	.get_cmp_opt = PAPI_get_cmp_opt,
	.ipc = PAPI_ipc,
	.epc = PAPI_epc,
};
