/* SPDX-License-Identifier: BSD-3-Clause */
/* The command line of evfit stat. */
#include "options.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/cpus.h"
#include "base/text.h"
#include "commands.h"
#include "message.h"
#include "spelling.h"

static const char help[] =
	"Usage: evfit stat [OPTION]... [--] COMMAND [ARGUMENT]...\n"
	"   or: evfit stat [OPTION]... -p PIDS | -a | -C CPUS [[--] COMMAND [ARGUMENT]...]\n"
	"Counts COMMAND with its threads and children, in user and kernel mode where you may.\n"
	"With -p, -a or -C it counts those instead, while COMMAND runs or until interrupted.\n"
	"The report goes to standard error.\n\n"
	"  -e, --event=EVENTS         count these and not the default ones; {a,b} is a group\n"
	"  -M, --metrics=METRICS      show these metrics or groups of them, such as topdown\n"
	"      --smi-cost             show the cycles lost to system management interrupts\n"
	"  -p, --pid=PIDS             count these running processes\n"
	"  -a, --all-cpus             count everything on all CPUs\n"
	"  -C, --cpu=CPUS             count everything on these CPUs, such as 0,4-7\n"
	"      --per-thread           with -p or -a, show each thread apart\n"
	"  -r, --repeat=N             run COMMAND N times, and show the mean and its error\n"
	"  -I, --interval-print=MS    show the counts of each MS milliseconds\n"
	"  -x, --field-separator=SEP  write perf's CSV columns, with SEP between them\n"
	"      --json                 write JSON\n"
	"  -o, --output=FILE          write to FILE; each rank of a job writes FILE.rankN\n"
	"  -h, --help                 show this help\n\n"
	"Exits with COMMAND's status; or, without running it, with 1 if a name is mistyped or\n"
	"nothing can be counted.\n\n"
	"Examples: evfit stat -e PAPI_TOT_CYC,PAPI_TOT_INS,page-faults -- make\n"
	"          evfit stat -M topdown -r 5 -- ./solver\n";

enum {
	OPTION_SMI_COST = OPTION_JSON + 1,
	OPTION_PER_THREAD,
};

static int take_number(const char *text, uint64_t least, const char *what, uint64_t *number)
{
	if (text_to_number(text, number) && *number >= least && *number <= INT32_MAX)
		return STATUS_OK;
	return usage_error("'%s' is not %s", text, what);
}

/* Spaces and line ends may stand for commas, as in -p "$(pidof solver)". */
static int take_pids(struct stat_options *options)
{
	char *copy = must(strdup(options->pid_text));
	char *rest = copy;
	int status = STATUS_OK;

	options->pids = must(calloc(strlen(copy) + 1, sizeof(pid_t)));
	for (const char *word; status == STATUS_OK && (word = strsep(&rest, ", \r\n"));) {
		uint64_t pid = 0;

		if (*word == '\0')
			continue;
		status = take_number(word, 1, "a process id", &pid);
		options->pids[options->pid_count++] = (pid_t)pid;
	}
	free(copy);
	if (status == STATUS_OK && options->pid_count == 0)
		return usage_error("-p needs a process id");
	return status;
}

static int take_cpus(struct stat_options *options)
{
	char online[4096];
	cpu_set_t usable;

	if (!file_read(CPU_DIRECTORY "/online", online, sizeof(online)) ||
	    !cpu_list_parse(online, &options->cpus))
		return failure("cannot read " CPU_DIRECTORY "/online");
	if (!options->cpu_text && sysconf(_SC_NPROCESSORS_ONLN) > CPU_SETSIZE)
		return failure("-a covers at most %d CPUs; choose some of those with -C",
			       CPU_SETSIZE);
	if (!options->cpu_text)
		return STATUS_OK;
	usable = options->cpus;
	if (!cpu_list_parse(options->cpu_text, &options->cpus))
		return usage_error("'%s' is not a list of CPUs, such as 0,4-7", options->cpu_text);
	CPU_AND(&usable, &usable, &options->cpus);
	if (CPU_COUNT(&usable) == 0 || !CPU_EQUAL(&usable, &options->cpus))
		return failure("-C %s: the CPUs that are online are %s", options->cpu_text, online);
	return STATUS_OK;
}

bool counts_the_command(const struct stat_options *options)
{
	return !options->pid_text && !options->all_cpus && !options->cpu_text;
}

static int check_together(struct stat_options *options)
{
	if (options->pid_text && (options->all_cpus || options->cpu_text)) {
		warning("-p takes the place of -a and -C");
		options->all_cpus = false;
		options->cpu_text = NULL;
	}
	if (!options->command[0] && counts_the_command(options))
		return usage_error("give a command to count, or -p, -a or -C");
	if (!options->command[0] && options->repeats != 1)
		return usage_error("-r needs a command to repeat");
	if (options->per_thread && (counts_the_command(options) || options->cpu_text))
		return usage_error("--per-thread needs -p or -a, and does not go with -C");
	if (options->as_json && options->separator)
		return usage_error("choose either -x or --json");
	if (options->as_json && options->repeats == 0)
		return usage_error("--json needs an end, which -r 0 does not have");
	if (options->pid_text)
		return take_pids(options);
	if (counts_the_command(options) || options->per_thread)
		return STATUS_OK;
	return take_cpus(options);
}

static int take_option(int option, struct stat_options *options)
{
	switch (option) {
	case 'e':
		return list_events(optarg, &options->events);
	case 'r':
		return take_number(optarg, 0, "a number of runs", &options->repeats);
	case 'I':
		return take_number(optarg, 1, "a number of milliseconds", &options->interval_ms);
	case 'x':
		options->separator = strcmp(optarg, "\\t") == 0 ? "\t" : optarg;
		return *optarg ? STATUS_OK : usage_error("-x needs a separator");
	case 'M':
		words_intern(&options->metrics, optarg);
		break;
	case 'p':
		options->pid_text = optarg;
		break;
	case 'C':
		options->cpu_text = optarg;
		break;
	case 'o':
		options->path = optarg;
		break;
	default:
		options->all_cpus |= option == 'a';
		options->per_thread |= option == OPTION_PER_THREAD;
		options->smi_cost |= option == OPTION_SMI_COST;
		options->as_json |= option == OPTION_JSON;
	}
	return STATUS_OK;
}

int parse_stat_options(int argc, char **argv, struct stat_options *options)
{
	static const struct option known[] = {
		{ "event", required_argument, NULL, 'e' },
		{ "metrics", required_argument, NULL, 'M' },
		{ "smi-cost", no_argument, NULL, OPTION_SMI_COST },
		{ "pid", required_argument, NULL, 'p' },
		{ "all-cpus", no_argument, NULL, 'a' },
		{ "cpu", required_argument, NULL, 'C' },
		{ "per-thread", no_argument, NULL, OPTION_PER_THREAD },
		{ "repeat", required_argument, NULL, 'r' },
		{ "interval-print", required_argument, NULL, 'I' },
		{ "field-separator", required_argument, NULL, 'x' },
		{ "json", no_argument, NULL, OPTION_JSON },
		{ "output", required_argument, NULL, 'o' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	int status;

	*options = (struct stat_options){ .repeats = 1 };
	for (int option; (option = next_option(argc, argv, "+:e:M:p:aC:r:I:x:o:h", known)) != -1;) {
		if (option == 'h' || option == '?')
			return help_or_usage(option, help);
		status = take_option(option, options);
		if (status != STATUS_OK)
			return status;
	}
	options->command = argv + optind;
	status = check_together(options);
	options->complete = status == STATUS_OK;
	return status;
}

void free_stat_options(struct stat_options *options)
{
	event_list_free(&options->events);
	words_free(&options->metrics);
	free(options->pids);
}
