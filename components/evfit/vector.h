/* SPDX-License-Identifier: BSD-3-Clause */
/* What the two components' vectors share: both have the same type of set. */
#ifndef EVFIT_VECTOR_H
#define EVFIT_VECTOR_H

#include "names.h"
#include "overflow.h"

/* All state belongs to the sets. */
static inline int thread_needs_nothing(hwd_context_t *context)
{
	(void)context;
	return PAPI_OK;
}

/* clang-format off */
#define VECTOR_OF_SETS \
	.size = { .context = sizeof(int), .control_state = sizeof(struct control), \
		  .reg_value = 1, .reg_alloc = 1 }, \
	.shutdown_thread = thread_needs_nothing, \
	.allocate_registers = control_adopt, \
	.update_control_state = control_update, \
	.cleanup_eventset = control_cleanup, \
	.start = control_start, \
	.stop = control_stop, \
	.read = control_read, \
	.reset = control_reset, \
	.write = control_write, \
	.set_overflow = overflow_set, \
	.set_profile = overflow_set_profile, \
	.stop_profiling = overflow_stop_profiling, \
	.dispatch_timer = overflow_dispatch, \
	.ntv_code_to_name = names_spell, \
	.ntv_code_to_info = names_describe
/* clang-format on */

#endif
