/* SPDX-License-Identifier: BSD-3-Clause */
/* Renders a decision as text or as JSON, and a metric's definition as JSON. */
#include "decision/render.h"

#include <inttypes.h>
#include <linux/perf_event.h>

#include "base/text.h"

#define FIELDS_MAX 24

struct attr_field {
	const char *name;
	uint64_t value;
	enum {
		NUMBER,
		HEX,
		FLAG
	} style;
};

static size_t attr_fields(const struct perf_event_attr *attr, struct attr_field *fields)
{
	const bool breakpoint = attr->type == PERF_TYPE_BREAKPOINT;
	const struct attr_field all[] = {
		{ "type", attr->type, NUMBER },
		{ "config", attr->config, HEX },
		{ breakpoint ? "bp_addr" : "config1", attr->config1, HEX },
		{ breakpoint ? "bp_len" : "config2", attr->config2, HEX },
		{ "bp_type", attr->bp_type, NUMBER },
		{ "precise_ip", attr->precise_ip, NUMBER },
		{ attr->freq ? "sample_freq" : "sample_period", attr->sample_period, NUMBER },
		{ "exclude_user", attr->exclude_user, FLAG },
		{ "exclude_kernel", attr->exclude_kernel, FLAG },
		{ "exclude_hv", attr->exclude_hv, FLAG },
		{ "exclude_host", attr->exclude_host, FLAG },
		{ "exclude_guest", attr->exclude_guest, FLAG },
		{ "exclude_idle", attr->exclude_idle, FLAG },
		{ "inherit", attr->inherit, FLAG },
		{ "pinned", attr->pinned, FLAG },
		{ "exclusive", attr->exclusive, FLAG },
	};

	_Static_assert(ARRAY_SIZE(all) <= FIELDS_MAX, "the caller's array holds them all");
	for (size_t i = 0; i < ARRAY_SIZE(all); i++)
		fields[i] = all[i];
	return ARRAY_SIZE(all);
}

void format_attr(const struct perf_event_attr *attr, char *text, size_t size)
{
	struct attr_field fields[FIELDS_MAX];
	const size_t count = attr_fields(attr, fields);

	text[0] = '\0';
	for (size_t i = 0; i < count; i++) {
		if (fields[i].value == 0 && i >= 2) /* the type and the config always show */
			continue;
		text_append(text, size, "%s%s", i ? " " : "", fields[i].name);
		if (fields[i].style == HEX)
			text_append(text, size, "=0x%" PRIx64, fields[i].value);
		else if (fields[i].style == NUMBER)
			text_append(text, size, "=%" PRIu64, fields[i].value);
	}
}

static void print_remarks(FILE *out, const char *label, const struct evfit_remark *remark)
{
	for (; remark; remark = remark->next)
		fprintf(out, "  %-7s %s [%s]\n", label, remark->reason, remark->rule);
}

void print_decision(FILE *out, const struct evfit_decision *decision)
{
	char attr[512];

	if (decision->formula)
		fprintf(out, "  formula %s\n", decision->formula);
	for (const struct evfit_opened *opened = decision->opened; opened; opened = opened->next) {
		format_attr(opened->attr, attr, sizeof(attr));
		fprintf(out, "  %-7s %s on %s: %s", opened->helper ? "leader" : "opened",
			opened->term, opened->pmu, attr);
		if (opened->cpu >= 0)
			fprintf(out, " cpu=%" PRId32, opened->cpu);
		fputc('\n', out);
	}
	print_remarks(out, "moved", decision->moves);
	print_remarks(out, "note", decision->notes);
}

static void json_opened(struct json *json, const struct evfit_opened *opened)
{
	struct attr_field fields[FIELDS_MAX];
	const size_t count = attr_fields(opened->attr, fields);

	json_open_line(json, NULL, '{');
	json_string(json, "term", opened->term);
	json_string(json, "pmu", opened->pmu);
	json_integer(json, "cpu", opened->cpu);
	json_boolean(json, "helper", opened->helper);
	for (size_t i = 0; i < count; i++) {
		if (fields[i].style == HEX)
			json_hex(json, fields[i].name, fields[i].value);
		else if (fields[i].style == NUMBER)
			json_unsigned(json, fields[i].name, fields[i].value);
		else
			json_boolean(json, fields[i].name, fields[i].value);
	}
	json_close(json, '}');
}

static void json_remarks(struct json *json, const char *key, const struct evfit_remark *remark)
{
	json_open(json, key, '[');
	for (; remark; remark = remark->next) {
		json_open_line(json, NULL, '{');
		json_string(json, "rule", remark->rule);
		json_string(json, "reason", remark->reason);
		json_close(json, '}');
	}
	json_close(json, ']');
}

void json_decision(struct json *json, const struct evfit_decision *decision)
{
	json_string(json, "name", decision->name);
	json_string(json, "description", decision->description);
	json_string(json, "formula", decision->formula);
	json_open(json, "opened", '[');
	for (const struct evfit_opened *opened = decision->opened; opened; opened = opened->next)
		json_opened(json, opened);
	json_close(json, ']');
	json_remarks(json, "moves", decision->moves);
	json_remarks(json, "notes", decision->notes);
}

void json_refusal(struct json *json, const char *key, const struct evfit_refusal *refusal)
{
	if (refusal->status == EVFIT_OK) {
		json_null(json, key);
		return;
	}
	json_open_line(json, key, '{');
	json_string(json, "cause", refusal->cause);
	json_string(json, "fix", refusal->fix);
	json_close(json, '}');
}

void json_metric_definition(struct json *json, const struct evfit_metric *metric)
{
	json_string(json, "name", metric->name);
	json_string(json, "group", metric->group);
	json_string(json, "parent", metric->parent);
	json_string(json, "core_type", metric->core_type);
	json_string(json, "description", metric->description);
	json_string(json, "unit", metric->unit);
	json_string(json, "formula", metric->formula);
	json_string(json, "note", metric->note);
	json_boolean(json, "whole_socket", metric->whole_socket);
	json_refusal(json, "refusal", &metric->refusal);
}
