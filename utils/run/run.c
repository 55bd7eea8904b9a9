/* SPDX-License-Identifier: BSD-3-Clause */
/* evfit run: puts a program that was built for stock PAPI on evfit. */
#include <config.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/directory.h"
#include "child.h"
#include "commands.h"
#include "launch.h"
#include "message.h"

static const char help[] =
	"Usage: evfit run [--report DIR] [--] COMMAND [ARGUMENT]...\n"
	"Runs COMMAND, and all that it starts, on evfit's libpapi instead of stock PAPI's. This "
	"build\n"
	"stands in for PAPI " EVFIT_SERVED_PAPIS ".\n\n"
	"      --report=DIR  have each process write what it really measured to a JSON file in\n"
	"                    DIR, which is created if need be\n"
	"  -h, --help        show this help\n\n"
	"Exits with COMMAND's status. A program that evfit cannot serve runs as it did, with a "
	"warning.\n\n"
	"Example: mpirun -n 64 evfit run --report reports -- ./solver input.dat\n";

static int request_report(const char *directory)
{
	const int error = make_directories(directory);
	/* Absolute, since the program may change its directory. */
	char *path = realpath(directory, NULL);
	int status = STATUS_OK;

	if (error || !path || access(path, W_OK | X_OK) != 0 ||
	    setenv("EVFIT_REPORT", path, 1) != 0)
		status = failure("cannot write reports in %s: %s", directory,
				 strerror(error ? error : errno));
	free(path);
	return status;
}

int command_run(int argc, char **argv)
{
	static const struct option options[] = {
		{ "report", required_argument, NULL, 'r' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	const char *report_directory = NULL;

	for (int option; (option = next_option(argc, argv, "+:h", options)) != -1;) {
		if (option != 'r')
			return help_or_usage(option, help);
		if (!*optarg)
			return usage_error("--report needs a directory");
		report_directory = optarg;
	}
	if (optind == argc)
		return usage_error("give a command to run");
	if (report_directory && request_report(report_directory) != STATUS_OK)
		return STATUS_FAILED;
	if (put_on_evfit(argv + optind) != STATUS_OK)
		return STATUS_FAILED;
	execvp(argv[optind], argv + optind);
	return exec_failure(argv[optind], errno);
}
