/* SPDX-License-Identifier: BSD-3-Clause */
/* Where the report of evfit stat goes, and what its three formats share. */
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/rank.h"
#include "commands.h"
#include "derived.h"
#include "message.h"

static bool is_stream(const char *path)
{
	struct stat status;

	if (!path || strncmp(path, "/dev/std", strlen("/dev/std")) == 0)
		return true;
	return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static const struct format *format_of(const struct stat_options *options)
{
	if (options->as_json)
		return &stat_json;
	return options->separator ? &stat_csv : &stat_text;
}

int output_open(struct output *output, const struct stat_options *options)
{
	/* A report goes out in one write, so that those of several ranks do not mix. */
	static char buffer[1 << 16];
	char *path = options->path ? must(strdup(options->path)) : NULL;
	int descriptor;

	*output = (struct output){ .options = options,
				   .format = format_of(options),
				   .replaces_file = !is_stream(path),
				   .rank = job_has_other_ranks() ? job_rank() : -1 };
	gethostname(output->host, sizeof(output->host) - 1);
	if (output->rank >= 0 && !output->replaces_file) {
		snprintf(output->mark, sizeof(output->mark), "rank%ld", output->rank);
	} else if (output->rank >= 0) {
		free(path);
		path = format_text("%s.rank%ld", options->path, output->rank);
	}
	descriptor = path ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)
			  : fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
	if (descriptor < 0)
		failure("cannot write %s: %s", path ? path : "the report", strerror(errno));
	free(path);
	if (descriptor < 0)
		return STATUS_FAILED;
	output->file = must(fdopen(descriptor, "w"));
	setvbuf(output->file, buffer, _IOFBF, sizeof(buffer));
	return STATUS_OK;
}

static int write_failure(void)
{
	return failure("cannot write the report: %s", strerror(errno));
}

static bool begin_writing(struct output *output)
{
	const bool replaces = output->replaces_file;

	output->replaces_file = false;
	return !replaces || ftruncate(fileno(output->file), 0) == 0;
}

static int end_writing(const struct output *output)
{
	return fflush(output->file) == 0 && !ferror(output->file) ? STATUS_OK : write_failure();
}

int output_interval(struct output *output, const struct results *results, double time)
{
	if (!begin_writing(output))
		return write_failure();
	output->format->interval(output, results, time);
	output->intervals++;
	/* Half an object is of no use to a reader. */
	return output->options->as_json ? STATUS_OK : end_writing(output);
}

int output_total(struct output *output, const struct results *results, int exit_status)
{
	if (!begin_writing(output))
		return write_failure();
	output->format->total(output, results, exit_status);
	words_free(&output->notes);
	return end_writing(output);
}

void output_close(struct output *output)
{
	if (output->file)
		fclose(output->file);
	words_free(&output->notes);
}

bool shows_counter(const struct output *output, const struct results *results, size_t scope,
		   size_t counter)
{
	const struct cell *cell = &results_row(results, scope)[counter];

	/* As in perf: most threads of a machine sleep. */
	if (output->options->all_cpus && output->options->per_thread && !(cell_count(cell) > 0))
		return is_refused(&results->counters->list[counter]) && scope == 0;
	return cell->belongs && !results->counters->list[counter].hidden;
}

bool shows_metric(const struct results *results, size_t scope, const struct evfit_metric *metric,
		  double value)
{
	if (isfinite(value))
		return true;
	if (results->counters->default_metrics)
		return false;
	return results->targets->scopes.count == 1 || (!metric->formula && scope == 0);
}

const char *unit_of(const struct counter *counter, double *factor)
{
	const struct evfit_decision *decision = counter->decision;

	*factor = decision ? decision->scale : 1;
	if (is_clock(counter)) {
		*factor = 1e-6;
		return "msec";
	}
	return decision && decision->unit ? decision->unit : "";
}

char *refusal_text(const struct evfit_refusal *refusal)
{
	return format_text("%s. Fix: %s", refusal->cause, refusal->fix);
}

const char *why_not_counted(const struct output *output, const struct counter *counter,
			    const struct cell *cell)
{
	if (counter->on_other_rank)
		return ON_OTHER_RANK;
	if (cell->enabled.value > 0)
		return "it was never on a counter";
	if (CPU_COUNT(&output->options->cpus))
		return "these CPUs do not have it";
	if (counts_the_command(output->options) && !output->options->interval_ms)
		return "counting never began; the kernel ends it for a set-user-ID program";
	return "the task did not run in that time";
}
