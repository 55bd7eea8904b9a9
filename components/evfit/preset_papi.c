/* SPDX-License-Identifier: BSD-3-Clause */
/* PAPI's own table of presets, which its build turns into a string. */
#include <papi_events_table.h>

#include "preset_tables.h"

const char *papi_preset_table(void)
{
	return papi_events_table;
}
