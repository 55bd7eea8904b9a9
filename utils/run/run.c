/* SPDX-License-Identifier: BSD-3-Clause */
/* evfit run: puts a program that was built for stock PAPI on evfit. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/directory.h"
#include "child.h"
#include "commands.h"
#include "installation.h"
#include "message.h"
#include "papi_version.h"
#include "program.h"

#define PAPI_PREFIX "papi-" EVFIT_PAPI_VERSION

static const char help[] =
	"Usage: evfit run [--report DIR] [--] COMMAND [ARGUMENT]...\n"
	"Runs COMMAND, and all that it starts, on evfit's libpapi instead of stock "
	"PAPI " EVFIT_PAPI_VERSION "'s.\n\n"
	"      --report=DIR  have each process write what it really measured to a JSON file in\n"
	"                    DIR, which is created if need be\n"
	"  -h, --help        show this help\n\n"
	"Exits with COMMAND's status; or, without running it, with 1 if it is bound to another "
	"PAPI.\n\n"
	"Example: mpirun -n 64 evfit run --report reports -- ./solver input.dat\n";

#define STOCK_PAPI_MESSAGE                                                     \
	"%s has stock PAPI linked into it, where nothing can take its place\n" \
	"  fix: link it again with -L%s -lpapi"

static int check_command(char **command, const char *libdir)
{
	struct program program = inspect_program(command[0]);

	if (*program.other_papi)
		return failure(OTHER_PAPI_MESSAGE, command[0], program.other_papi);
	if (program.holds_stock_papi)
		return failure(STOCK_PAPI_MESSAGE, command[0], libdir);
	if (program.is_static && !program.holds_evfit)
		warning("%s is statically linked, so only the programs that it starts can use "
			"evfit",
			command[0]);

	/* A launcher such as mpirun may run an argument, or may not, so this is no refusal. */
	for (char **argument = command + 1; *argument; argument++) {
		if (inspect_program(*argument).holds_stock_papi)
			warning(STOCK_PAPI_MESSAGE, *argument, libdir);
	}
	return STATUS_OK;
}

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

static int preload_installed(const char *name)
{
	char *path = installed_file(name);
	int status = path ? preload(path) : STATUS_FAILED;

	free(path);
	return status;
}

/* The preload beats a DT_RPATH; the search path serves dlopen("libpapi.so"). */
static int prepare(char **command, const char *report_directory)
{
	char *libdir = installed_file(PAPI_PREFIX "/lib");
	bool ready = libdir && check_command(command, libdir) == STATUS_OK &&
		     (!report_directory || request_report(report_directory) == STATUS_OK) &&
		     prepend_path("LD_LIBRARY_PATH", libdir) == STATUS_OK &&
		     preload_installed("libevfit-run.so") == STATUS_OK &&
		     preload_installed(PAPI_PREFIX "/lib/" PAPI_SONAME) == STATUS_OK;

	free(libdir);
	return ready ? STATUS_OK : STATUS_FAILED;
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
	if (prepare(argv + optind, report_directory) != STATUS_OK)
		return STATUS_FAILED;
	execvp(argv[optind], argv + optind);
	return exec_failure(argv[optind], errno);
}
