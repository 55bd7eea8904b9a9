/* SPDX-License-Identifier: BSD-3-Clause */
/* Renders a decision as text or as JSON, and a metric's definition as JSON. */
#ifndef EVFIT_DECISION_RENDER_H
#define EVFIT_DECISION_RENDER_H

#include "base/json.h"
#include "evfit.h"

/* One kernel event as "type=0 config=0x1 exclude_kernel ...", cut to fit. */
void format_attr(const struct perf_event_attr *attr, char *text, size_t size);
/* Indented lines: the formula, each opened event, each move and note. */
void print_decision(FILE *out, const struct evfit_decision *decision);

/* Adds the decision's members, all but the coverage, to the open object. */
void json_decision(struct json *json, const struct evfit_decision *decision);
/* An object with the cause and the fix, or null for EVFIT_OK. */
void json_refusal(struct json *json, const char *key, const struct evfit_refusal *refusal);
/* Adds the members that define the metric to the open object. */
void json_metric_definition(struct json *json, const struct evfit_metric *metric);

#endif
