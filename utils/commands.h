/* SPDX-License-Identifier: BSD-3-Clause */
/* The subcommands of evfit. Each takes its own name as argv[0] and returns the exit status. */
#ifndef UTILS_COMMANDS_H
#define UTILS_COMMANDS_H

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/* The kernel tells user time from system time by its ticks, which may be 10 ms apart. */
#define LEAST_USER_SECONDS 0.5

enum exit_status {
	STATUS_OK = 0,
	STATUS_FAILED = 1,
	STATUS_USAGE = 2,
	/* As in the shell. */
	STATUS_CANNOT_EXECUTE = 126,
	STATUS_NOT_FOUND = 127,
	STATUS_SIGNAL_BASE = 128,
};

int command_doctor(int argc, char **argv);
int command_explain(int argc, char **argv);
int command_list(int argc, char **argv);
int command_mem(int argc, char **argv);
int command_report(int argc, char **argv);
int command_run(int argc, char **argv);
int command_stat(int argc, char **argv);

#endif
