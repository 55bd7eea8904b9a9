/* SPDX-License-Identifier: BSD-3-Clause */
/* The second component, evfit. */
#include "names.h"

static int init_component(int index)
{
	_evfit_vector.cmp_info.CmpIdx = index;
	return PAPI_OK;
}

papi_vector_t _evfit_vector = {
	.cmp_info = {
		.name = "evfit",
		.short_name = "evfit",
		.description = "Memory sampling",
		.version = EVFIT_VERSION,
	},
	.size = { .context = sizeof(int), .control_state = 1, .reg_value = 1, .reg_alloc = 1 },
	.init_component = init_component,
	.init_thread = thread_needs_nothing,
	.shutdown_thread = thread_needs_nothing,
	.ntv_name_to_code = names_repeat_refusal,
};
