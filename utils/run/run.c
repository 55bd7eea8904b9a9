/* SPDX-License-Identifier: BSD-3-Clause */
/* evfit run: puts a program that was built for stock PAPI on evfit. */
#include <config.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "child.h"
#include "commands.h"
#include "launch.h"
#include "message.h"
#include "reporting.h"

static const char help[] =
	"Usage: evfit run [OPTION]... [--] COMMAND [ARGUMENT]...\n"
	"Runs COMMAND, and all that it starts, on evfit's libpapi instead of stock PAPI's. This "
	"build\n"
	"stands in for PAPI " EVFIT_SERVED_PAPIS ".\n\n"
	"      --report=DIR    have each process write what it really measured, and its regions, "
	"to\n"
	"                      a file in DIR, for 'evfit report DIR'\n"
	"  -M, --metrics=LIST  give each region these metrics or groups, such as topdown,flops\n"
	"  -e, --events=LIST   count these events in each region, beside the program's own\n"
	"      --team          let a region that the main thread opens alone count all threads\n"
	"  -h, --help          show this help\n\n"
	"Exits with COMMAND's status. A program that evfit cannot serve runs as it did, with a "
	"warning.\n\n"
	"Example: mpirun -n 64 evfit run -M topdown --report reports -- ./solver input.dat\n";

enum {
	RUN_COMMAND = -1
};

/* Returns RUN_COMMAND or an exit status. */
static int parse_options(const char **directory, struct region_request *regions, int argc,
			 char **argv)
{
	static const struct option options[] = {
		{ "report", required_argument, NULL, 'r' },
		{ "metrics", required_argument, NULL, 'M' },
		{ "events", required_argument, NULL, 'e' },
		{ "team", no_argument, NULL, 't' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};

	for (int option; (option = next_option(argc, argv, "+:M:e:h", options)) != -1;) {
		if (option == 'r')
			*directory = optarg;
		else if (option == 'M')
			words_intern(&regions->metrics, optarg);
		else if (option == 'e')
			words_intern(&regions->events, optarg);
		else if (option == 't')
			regions->team = true;
		else
			return help_or_usage(option, help);
	}
	if (*directory && !**directory)
		return usage_error("--report needs a directory");
	if (!*directory && asks_for_regions(regions))
		return usage_error("-M, -e and --team need --report DIR, for the results");
	return optind < argc ? RUN_COMMAND : usage_error("give a command to run");
}

int command_run(int argc, char **argv)
{
	struct region_request regions = { 0 };
	const char *directory = NULL;
	int status = parse_options(&directory, &regions, argc, argv);
	struct timespec now;

	if (status == RUN_COMMAND && directory && request_reports(directory, &regions) != STATUS_OK)
		status = STATUS_FAILED;
	region_request_free(&regions);
	if (status != RUN_COMMAND)
		return status;
	/* Under evfit mem, the reports belong to its run. */
	if (getenv("EVFIT_REPORT") && !getenv("EVFIT_RUN_STARTED") &&
	    clock_gettime(CLOCK_REALTIME, &now) == 0)
		name_run((uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec);
	if (put_on_evfit(argv + optind) != STATUS_OK)
		return STATUS_FAILED;
	execvp(argv[optind], argv + optind);
	return exec_failure(argv[optind], errno);
}
