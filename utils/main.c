/* SPDX-License-Identifier: BSD-3-Clause */
/* The evfit command: picks the subcommand. */
#include <config.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "child.h"
#include "commands.h"
#include "message.h"

static const struct subcommand {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
} subcommands[] = {
	{ "doctor", command_doctor,
	  "show what you can measure here, and how to mend what you cannot" },
	{ "list", command_list, "list the events that work here" },
	{ "explain", command_explain, "show how events open, or why they do not" },
	{ "stat", command_stat, "count the events of a command" },
	{ "run", command_run, "run a PAPI program on evfit" },
	{ "mem", command_mem, "find which data objects a command touches" },
	{ "report", command_report, "show memory samples and run reports, over all ranks" },
	{ NULL, NULL, NULL },
};

static void print_help(FILE *out)
{
	fputs("Usage: evfit SUBCOMMAND [OPTION]... [ARGUMENT]...\n"
	      "Fits each perf event to this kernel, CPU and user, and says what it did.\n\n",
	      out);
	for (const struct subcommand *each = subcommands; each->name; each++)
		fprintf(out, "  %-9s %s\n", each->name, each->summary);
	fputs("\n"
	      "  -h, --help     show this help\n"
	      "  -V, --version  show the versions of evfit and of its PAPI\n\n"
	      "'evfit SUBCOMMAND --help' shows a subcommand's options. See also evfit(1).\n",
	      out);
}

static int dispatch(int argc, char **argv)
{
	static const struct option options[] = {
		{ "help", no_argument, NULL, 'h' },
		{ "version", no_argument, NULL, 'V' },
		{ 0 },
	};

	switch (next_option(argc, argv, "+:hV", options)) {
	case 'h':
		print_help(stdout);
		return STATUS_OK;
	case 'V':
		puts("evfit " EVFIT_VERSION " (PAPI " EVFIT_PAPI_VERSION ")");
		return STATUS_OK;
	case '?':
		return STATUS_USAGE;
	}
	if (optind == argc) {
		print_help(stderr);
		return STATUS_USAGE;
	}
	argc -= optind;
	argv += optind;
	for (const struct subcommand *each = subcommands; each->name; each++) {
		if (strcmp(argv[0], each->name) == 0) {
			name_subcommand(each->name);
			optind = 0; /* makes getopt start afresh */
			return each->run(argc, argv);
		}
	}
	return usage_error("unknown subcommand '%s'", argv[0]);
}

int main(int argc, char **argv)
{
	int status = dispatch(argc, argv);

	if (fflush(stdout) != 0 || ferror(stdout))
		return failure("cannot write the output: %s", strerror(errno));
	child_imitate_end(status);
	return status;
}
