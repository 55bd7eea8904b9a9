/* SPDX-License-Identifier: BSD-3-Clause */
/* Shows how metrics are defined here, for list and explain. */
#ifndef UTILS_METRIC_VIEW_H
#define UTILS_METRIC_VIEW_H

#include <evfit.h>

#include "base/json.h"

/* Both allocate: the name with the core type, and the description with the unit and group. */
char *metric_title(const struct evfit_metric *metric);
char *metric_summary(const struct evfit_metric *metric);

/* Each metric with its formula or refusal, and then the events to count. */
void print_metric_plan(const struct evfit_metrics *metrics);

/* These write members of the open object. */
void json_metric_events(struct json *json, const char *key, const struct evfit_metrics *metrics);
void json_metric_plan(struct json *json, const struct evfit_metrics *metrics);

#endif
