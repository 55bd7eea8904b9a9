/* SPDX-License-Identifier: BSD-3-Clause */
/* evfit stat: counts an unmodified program, running processes or whole CPUs. */
#include <math.h>
#include <stdlib.h>

#include "catalog.h"
#include "commands.h"
#include "ending.h"
#include "message.h"
#include "output.h"
#include "sets.h"

struct session {
	const struct stat_options *options;
	struct counters counters;
	struct targets targets;
	struct output output;
	struct results total;
	int exit_status; /* of the command's last run */
	bool killed;
};

static double seconds_of(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static int report_interval(struct session *session, double time, double seconds)
{
	struct results results = results_new(&session->counters, &session->targets);
	int status;

	results_add(&results, false, seconds);
	status = output_interval(&session->output, &results, time);
	results_free(&results);
	return status;
}

/* Returns at the end, with the time of the last report in `reported`. */
static int report_intervals(struct session *session, const struct child *child, double start,
			    double *reported)
{
	const double period = (double)session->options->interval_ms / 1e3;
	int status = STATUS_OK;

	while (status == STATUS_OK) {
		const double next = period ? period * (floor(*reported / period) + 1) : INFINITY;
		double time;

		if (await_end(session->options, child, start + next))
			break;
		time = fmax(seconds_now() - start, next + 1e-9);
		status = read_sets(&session->targets, &session->counters);
		if (status == STATUS_OK)
			status = report_interval(session, time, time - *reported);
		*reported = time;
	}
	return status;
}

static void add_run(struct session *session, double seconds, const struct rusage *usage)
{
	struct results *total = &session->total;

	/* A run that was cut short would spoil the mean of the whole ones. */
	if (session->killed && total->seconds.samples > 0)
		return;
	results_add(total, true, seconds);
	if (counts_the_command(session->options)) {
		mean_add(&total->user_seconds, seconds_of(usage->ru_utime));
		mean_add(&total->system_seconds, seconds_of(usage->ru_stime));
	}
}

static int count_to_end(struct session *session, struct child *child, double start)
{
	struct rusage usage = { .ru_maxrss = 0 };
	double reported = 0;
	int status = report_intervals(session, child, start, &reported);
	const double seconds = seconds_now() - start;

	if (status == STATUS_OK)
		status = stop_sets(&session->targets);
	if (child) {
		session->exit_status = child_wait(child, &usage);
		session->killed = child->killed;
	}
	if (status == STATUS_OK)
		status = read_sets(&session->targets, &session->counters);
	if (status != STATUS_OK)
		return status;
	add_run(session, seconds, &usage);
	if (session->options->interval_ms)
		return report_interval(session, seconds, seconds - reported);
	return STATUS_OK;
}

static int open_and_count(struct session *session, struct child *child)
{
	int status = open_sets(&session->targets, &session->counters, child ? child->pid : 0);

	if (status == STATUS_OK && !session->output.file) {
		status = check_counters(session->options, &session->counters);
		if (status == STATUS_OK)
			status = output_open(&session->output, session->options);
	}
	if (status == STATUS_OK)
		status = start_sets(&session->targets);
	if (status != STATUS_OK) {
		if (child)
			child_abandon(child);
		return status;
	}

	const double start = seconds_now();

	if (child)
		status = child_release(child);
	return status == STATUS_OK ? count_to_end(session, child, start) : status;
}

static int run_once(struct session *session)
{
	char **command = session->options->command;
	struct rlimit limit;
	struct child child;
	int status;

	if (!command[0])
		catch_interruptions();
	else if (child_spawn(&child, command) != STATUS_OK)
		return STATUS_FAILED;
	/* Many CPUs or threads need many descriptors. The command keeps the limit that it had. */
	getrlimit(RLIMIT_NOFILE, &limit);
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
	status = open_and_count(session, command[0] ? &child : NULL);
	close_sets(&session->targets);
	setrlimit(RLIMIT_NOFILE, &limit);
	return status;
}

static int run_and_report(struct session *session, uint64_t runs)
{
	int status = STATUS_OK;

	session->total = results_new(&session->counters, &session->targets);
	for (uint64_t run = 0; run < runs && status == STATUS_OK && !session->killed; run++)
		status = run_once(session);
	if (session->total.seconds.samples > 0 &&
	    output_total(&session->output, &session->total, session->exit_status) != STATUS_OK)
		status = STATUS_FAILED;
	results_free(&session->total);
	return status;
}

static int count(struct session *session)
{
	const struct stat_options *options = session->options;
	int status;

	if (catalog_open() != STATUS_OK)
		return STATUS_FAILED;
	if (evfit_permitted_domains() < 0)
		return refused("nothing can be counted");
	status = choose_counters(options, &session->counters);
	if (status == STATUS_OK)
		status = find_targets(options, &session->counters, &session->targets);
	if (status == STATUS_OK && options->repeats)
		status = run_and_report(session, options->repeats);
	while (status == STATUS_OK && !options->repeats && !session->killed)
		status = run_and_report(session, 1);
	return session->exit_status ? session->exit_status : status;
}

int command_stat(int argc, char **argv)
{
	struct stat_options options;
	struct session session = { .options = &options };
	int status = parse_stat_options(argc, argv, &options);

	if (options.complete)
		status = count(&session);
	output_close(&session.output);
	free_targets(&session.targets);
	free_counters(&session.counters);
	free_stat_options(&options);
	return status;
}
