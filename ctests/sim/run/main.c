// SPDX-License-Identifier: BSD-3-Clause
// sim-run: runs a command on a simulated machine.
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "description.h"
#include "enter.h"

enum {
	SKIPPED = 77, /* automake's status for a test that cannot run here */
	NOT_FOUND = 127
};

static void prepend(const char *variable, const char *item)
{
	const char *old = getenv(variable);
	char *value;

	if (asprintf(&value, "%s%s%s", item, old ? ":" : "", old ? old : "") < 0 ||
	    setenv(variable, value, 1))
		err(SIM_FAILED, "%s", variable);
	free(value);
}

int main(int argc, char **argv)
{
	int dashes = 2;

	while (dashes < argc && strcmp(argv[dashes], "--") != 0)
		dashes++;
	if (dashes + 1 >= argc)
		errx(SIM_FAILED,
		     "usage: sim-run MACHINE [SETTING=VALUE]... -- COMMAND [ARGUMENT]...\n"
		     "The machines are in " SIM_MACHINES ", the settings in parts/linux.");
	if (!enter_machine(argv + 1, dashes - 1))
		err(SKIPPED, "this host allows no private mount namespace");

	prepend("LD_PRELOAD", SIM_MODEL);
	prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
	/*
	 * A statically linked libpfm4 is out of the model's reach. Hide the host's CPU from it: no
	 * name but perf and perf_raw is free of these letters.
	 */
	setenv("LIBPFM_DISABLED_PMUS", "b,c,d,h,i,k,l,m,n,o,s,t,u,v,x", 1);
	execvp(argv[dashes + 1], &argv[dashes + 1]);
	err(NOT_FOUND, "%s", argv[dashes + 1]);
}
