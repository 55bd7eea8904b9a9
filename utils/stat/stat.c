/* SPDX-License-Identifier: BSD-3-Clause */
/* evfit stat: counts an unmodified program, with its threads and children. */
#include <errno.h>
#include <evfit_private.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "catalog.h"
#include "child.h"
#include "commands.h"
#include "message.h"
#include "metrics.h"
#include "output.h"
#include "s390.h"
#include "spelling.h"
#include "suggest.h"

static const char help[] =
	"Usage: evfit stat [OPTION]... [--] COMMAND [ARGUMENT]...\n"
	"Counts COMMAND with its threads and children, in user and kernel mode where you may.\n"
	"The report goes to standard error.\n\n"
	"  -e, --event=EVENTS  count these, separated by commas, and not the default ones;\n"
	"                      may be repeated\n"
	"      --smi-cost      show the cycles lost to system management interrupts (Intel)\n"
	"  -o, --output=FILE   write the report to FILE\n"
	"      --json          write JSON\n"
	"  -h, --help          show this help\n\n"
	"Exits with COMMAND's status; or, without running it, with 1 if an event is mistyped or\n"
	"none can be counted.\n\n"
	"Example: evfit stat -e PAPI_TOT_CYC,PAPI_TOT_INS,page-faults -- make\n";

enum {
	OPTION_SMI_COST = OPTION_JSON + 1
};

struct request {
	struct words events;
	bool smi_cost;
	bool as_json;
	const char *path;
};

static bool wants_s390_metrics(const struct request *request)
{
	return !request->events.count && evfit_cpumf()->counters;
}

static void add_defaults(struct measurement *measurement, const struct request *request)
{
	static const char *const everywhere[] = {
		"context-switches", "cpu-migrations", "page-faults", "cycles", "instructions",
	};

	add_counter(measurement, "task-clock", true);
	if (request->smi_cost)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(everywhere); i++)
		add_counter(measurement, everywhere[i], true);
	if (wants_s390_metrics(request)) {
		add_s390_counters(measurement);
	} else {
		add_counter(measurement, "branches", true);
		add_counter(measurement, "branch-misses", true);
	}
}

static int report_typo(const struct counter *counter)
{
	struct words nearest = nearest_names(counter->name);

	report_refusal(counter->name, &counter->refusal);
	print_nearest(stderr, &nearest);
	words_free(&nearest);
	return STATUS_FAILED;
}

static int add_counters(struct measurement *measurement, const struct request *request)
{
	if (!request->events.count)
		add_defaults(measurement, request);
	for (size_t i = 0; i < request->events.count; i++) {
		const struct counter *counter =
			add_counter(measurement, request->events.word[i], true);

		if (is_memory_event(counter->name))
			return failure("%s gives samples, not a count; use 'evfit mem'",
				       counter->name);
		if (is_mistyped(counter->name, &counter->refusal))
			return report_typo(counter);
	}
	if (request->smi_cost)
		return add_smi_counters(measurement);
	for (const struct counter *each = measurement->counters; each; each = each->next) {
		if (each->slot >= 0)
			return STATUS_OK;
	}
	for (const struct counter *each = measurement->counters; each; each = each->next)
		report_refusal(each->name, &each->refusal);
	return STATUS_FAILED;
}

static int attach(struct measurement *measurement, const struct request *request, pid_t pid)
{
	const struct evfit_options options = {
		.size = sizeof(options),
		.pid = pid,
		.domain = EVFIT_DOMAIN_USER | EVFIT_DOMAIN_KERNEL | EVFIT_DOMAIN_HYPERVISOR |
			  EVFIT_DOMAIN_OPEN,
		.flags = EVFIT_INHERIT | EVFIT_MULTIPLEX | EVFIT_ON_EXEC,
	};

	if (catalog_open() != STATUS_OK)
		return STATUS_FAILED;
	if (evfit_permitted_domains() < 0 || evfit_set_new(&options, &measurement->set) != EVFIT_OK)
		return refused("nothing can be counted");
	if (add_counters(measurement, request) != STATUS_OK)
		return STATUS_FAILED;
	return evfit_set_start(measurement->set) == EVFIT_OK ? STATUS_OK : refused("cannot start");
}

/* Before the command runs, so that no run is wasted, yet without emptying the file. */
static FILE *open_report(const char *path)
{
	int descriptor = path ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666)
			      : fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);

	if (descriptor >= 0)
		return must(fdopen(descriptor, "w"));
	failure("cannot write %s: %s", path ? path : "the report", strerror(errno));
	return NULL;
}

static int write_report(FILE *out, const struct measurement *measurement,
			const struct request *request)
{
	/* A pipe or a device has no length to cut. */
	if (!request->path || ftruncate(fileno(out), 0) == 0 || errno == EINVAL) {
		(request->as_json ? print_stat_json : print_stat_text)(out, measurement);
		if (fflush(out) == 0 && !ferror(out))
			return STATUS_OK;
	}
	return failure("cannot write the report: %s", strerror(errno));
}

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static int run_and_report(struct measurement *measurement, const struct request *request,
			  struct child *child, FILE *out)
{
	double start = now();
	int status = child_release(child);

	if (status != STATUS_OK)
		return status;
	measurement->exit_status = child_wait(child, &measurement->usage);
	measurement->seconds = now() - start;
	status = collect_counts(measurement);
	if (status == STATUS_OK) {
		derive_metrics(measurement);
		if (wants_s390_metrics(request))
			derive_s390_metrics(measurement);
		status = write_report(out, measurement, request);
	}
	return measurement->exit_status ? measurement->exit_status : status;
}

static int count_command(const struct request *request, char **command)
{
	struct measurement measurement = { .command = command };
	struct child child;
	FILE *out = NULL;
	int status = child_spawn(&child, command);

	if (status != STATUS_OK)
		return status;
	if (attach(&measurement, request, child.pid) == STATUS_OK)
		out = open_report(request->path);
	if (out) {
		status = run_and_report(&measurement, request, &child, out);
		fclose(out);
	} else {
		child_abandon(&child);
		status = STATUS_FAILED;
	}
	free_measurement(&measurement);
	return status;
}

static int parse_and_count(int argc, char **argv, struct request *request)
{
	static const struct option options[] = {
		{ "event", required_argument, NULL, 'e' },
		{ "output", required_argument, NULL, 'o' },
		{ "smi-cost", no_argument, NULL, OPTION_SMI_COST },
		{ "json", no_argument, NULL, OPTION_JSON },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};

	for (int option; (option = next_option(argc, argv, "+:e:o:h", options)) != -1;) {
		switch (option) {
		case 'e':
			if (split_events(optarg, &request->events) != STATUS_OK)
				return STATUS_USAGE;
			break;
		case 'o':
			request->path = optarg;
			break;
		case OPTION_SMI_COST:
			request->smi_cost = true;
			break;
		case OPTION_JSON:
			request->as_json = true;
			break;
		default:
			return help_or_usage(option, help);
		}
	}
	if (optind == argc)
		return usage_error("give a command to count");
	return count_command(request, argv + optind);
}

int command_stat(int argc, char **argv)
{
	struct request request = { 0 };
	int status = parse_and_count(argc, argv, &request);

	words_free(&request.events);
	return status;
}
