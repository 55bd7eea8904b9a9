// SPDX-License-Identifier: BSD-3-Clause
// libpfm4's own encoding of a name.
#include "libpfm_oracle.h"

#include <perfmon/pfmlib_perf_event.h>

bool oracle_encode(const char *name, struct oracle_attr *encoded)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	pfm_perf_encode_arg_t argument = { .attr = &attr, .size = sizeof(argument) };

	if (pfm_initialize() != PFM_SUCCESS ||
	    pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT_EXT,
				      &argument) != PFM_SUCCESS)
		return false;
	*encoded = (struct oracle_attr){
		.type = attr.type,
		.config = attr.config,
		.config1 = attr.config1,
		.sample_period = attr.sample_period,
		.freq = attr.freq,
		.exclude_user = attr.exclude_user,
		.exclude_kernel = attr.exclude_kernel,
		.exclude_host = attr.exclude_host,
		.exclude_guest = attr.exclude_guest,
	};
	return true;
}
