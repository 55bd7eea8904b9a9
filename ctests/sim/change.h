// SPDX-License-Identifier: BSD-3-Clause
// The one call that the model offers to a test that is linked with it.
#ifndef SIM_CHANGE_H
#define SIM_CHANGE_H

/* Changes a numeric setting for this process, while its events count. */
void sim_change(const char *name, long value);

#endif
