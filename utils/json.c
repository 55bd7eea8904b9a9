/* SPDX-License-Identifier: BSD-3-Clause */
/* Writes a versioned JSON report, one member or element a line. */
#include "json.h"

#include <evfit_private.h>
#include <inttypes.h>
#include <math.h>

static void new_line(const struct json *json)
{
	fprintf(json->out, "\n%*s", 2 * json->depth, "");
}

static FILE *start_value(struct json *json, const char *key)
{
	if (!json->empty)
		fputc(',', json->out);
	json->empty = false;
	new_line(json);
	if (key)
		fprintf(json->out, "\"%s\": ", key);
	return json->out;
}

struct json json_begin(FILE *out, const char *format, int version)
{
	struct json json = { .out = out, .depth = 1, .empty = true };

	fputc('{', out);
	json_string(&json, "format", format);
	json_integer(&json, "version", version);
	return json;
}

void json_end(struct json *json)
{
	json_close(json, '}');
	fputc('\n', json->out);
}

void json_open(struct json *json, const char *key, char bracket)
{
	fputc(bracket, start_value(json, key));
	json->depth++;
	json->empty = true;
}

void json_close(struct json *json, char bracket)
{
	json->depth--;
	if (!json->empty)
		new_line(json);
	json->empty = false;
	fputc(bracket, json->out);
}

void json_null(struct json *json, const char *key)
{
	fputs("null", start_value(json, key));
}

void json_boolean(struct json *json, const char *key, bool value)
{
	fputs(value ? "true" : "false", start_value(json, key));
}

void json_integer(struct json *json, const char *key, int64_t value)
{
	fprintf(start_value(json, key), "%" PRId64, value);
}

void json_number(struct json *json, const char *key, double value)
{
	if (isfinite(value))
		fprintf(start_value(json, key), "%.15g", value);
	else
		json_null(json, key);
}

void json_string(struct json *json, const char *key, const char *value)
{
	evfit_json_string(start_value(json, key), value);
}

void json_refusal(struct json *json, const char *key, const struct evfit_refusal *refusal)
{
	if (refusal->status == EVFIT_OK) {
		json_null(json, key);
		return;
	}
	json_open(json, key, '{');
	evfit_json_refusal(start_value(json, NULL), refusal);
	json_close(json, '}');
}

void json_decision(struct json *json, const struct evfit_decision *decision)
{
	evfit_json_decision(start_value(json, NULL), decision);
}

void json_words(struct json *json, const char *key, const struct words *words)
{
	json_open(json, key, '[');
	for (size_t i = 0; i < words->count; i++)
		json_string(json, NULL, words->word[i]);
	json_close(json, ']');
}
