// SPDX-License-Identifier: BSD-3-Clause
// A machine description: the settings and files that make up a simulated machine.
#ifndef SIM_DESCRIPTION_H
#define SIM_DESCRIPTION_H

/* Each of these reports a mistake and exits with this status. */
enum {
	SIM_FAILED = 125
};

void description_load(const char *machine);
void description_define(const char *key, const char *value);
/* Applies KEY=VALUE from the command line. A setting must exist already, so a typo is caught. */
void description_override(const char *assignment);
void description_write_tree(void);

#endif
