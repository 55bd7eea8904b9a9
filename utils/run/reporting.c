/* SPDX-License-Identifier: BSD-3-Clause */
/* Sets the environment so that a command's processes write run reports, with their regions. */
#include "reporting.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/directory.h"
#include "base/rank.h"
#include "commands.h"
#include "event/event_list.h"
#include "message.h"

bool asks_for_regions(const struct region_request *request)
{
	return request->metrics.count || request->events.count || request->team;
}

static int set_directory(const char *directory)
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

/* The report names each metric that is missing, so only a run that will have none is warned. */
static int check_metrics(const char *list)
{
	const struct evfit_metric *metric;
	struct evfit_metrics *metrics;
	bool any = false;

	if (evfit_metrics_new(list, NULL, &metrics) != EVFIT_OK)
		return refused(list);
	for (size_t i = 0; (metric = evfit_metrics_get(metrics, i)); i++)
		any = any || metric->formula;
	metric = evfit_metrics_get(metrics, 0);
	if (!any && metric && job_rank() <= 0)
		warning("the regions will have no metric of %s: %s\n  fix: %s", list,
			metric->refusal.cause, metric->refusal.fix);
	evfit_metrics_free(metrics);
	return STATUS_OK;
}

/* An event that this node lacks must not cost the job, which may run on others too. */
static int check_events(const char *text)
{
	struct event_list list = { 0 };
	const char *problem = event_list_add(&list, text);

	for (size_t i = 0; !problem && job_rank() <= 0 && i < list.count; i++) {
		struct evfit_set *set = NULL;

		if (evfit_set_new(NULL, &set) != EVFIT_OK ||
		    evfit_set_add(set, list.entries[i].name) < 0)
			warning("the regions will lack %s\n  fix: %s", evfit_last_refusal()->cause,
				evfit_last_refusal()->fix);
		evfit_set_free(set);
	}
	event_list_free(&list);
	return problem ? failure("%s: %s", text, problem) : STATUS_OK;
}

static int set_list(const char *variable, const struct words *lists, int (*check)(const char *list))
{
	char *list = words_join(lists, ",");
	int status = lists->count ? check(list) : STATUS_OK;

	if (lists->count && status == STATUS_OK && setenv(variable, list, 1) != 0)
		status = failure("cannot set %s: %s", variable, strerror(errno));
	free(list);
	return status;
}

int request_reports(const char *directory, const struct region_request *request)
{
	if (set_list("EVFIT_REGION_METRICS", &request->metrics, check_metrics) != STATUS_OK ||
	    set_list("EVFIT_REGION_EVENTS", &request->events, check_events) != STATUS_OK)
		return STATUS_FAILED;
	if (request->team)
		setenv("EVFIT_REGION_TEAM", "1", 1);
	return set_directory(directory);
}

void region_request_free(struct region_request *request)
{
	words_free(&request->metrics);
	words_free(&request->events);
}

void name_run(uint64_t started)
{
	char text[24];

	snprintf(text, sizeof(text), "%" PRIu64, started);
	setenv("EVFIT_RUN_STARTED", text, 1);
}
