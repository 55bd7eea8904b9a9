// SPDX-License-Identifier: BSD-3-Clause
// libpfm4's own encoding of a name. Its header clashes with the kernel's, so it has a file apart.
#ifndef CTESTS_LIBPFM_ORACLE_H
#define CTESTS_LIBPFM_ORACLE_H

#include <stdbool.h>
#include <stdint.h>

struct oracle_attr {
	uint32_t type;
	uint64_t config, config1, sample_period;
	bool freq, exclude_user, exclude_kernel, exclude_host, exclude_guest;
};

// As PAPI's stock component asks for it. False if libpfm4 refuses the name.
bool oracle_encode(const char *name, struct oracle_attr *encoded);

#endif
