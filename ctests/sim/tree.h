// SPDX-License-Identifier: BSD-3-Clause
// Where sim-run puts the simulated machine, and so where the model finds it.
#ifndef SIM_TREE_H
#define SIM_TREE_H

#define SIM_ROOT "/sys/bus/event_source"
#define SIM_DEVICES SIM_ROOT "/devices"
#define SIM_SETTINGS SIM_ROOT "/settings"

#endif
