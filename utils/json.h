/* SPDX-License-Identifier: BSD-3-Clause */
/* Writes a versioned JSON report, one member or element a line. */
#ifndef UTILS_JSON_H
#define UTILS_JSON_H

#include <evfit.h>
#include <stdio.h>

#include "words.h"

struct json {
	FILE *out;
	int depth;
	bool empty; /* the innermost object or array */
};

/* Opens the outermost object, with its "format" and "version". json_end() closes it. */
struct json json_begin(FILE *out, const char *format, int version);
void json_end(struct json *json);

/* In an array, `key` is NULL. A bracket is '{' or '[', and then its mate. */
void json_open(struct json *json, const char *key, char bracket);
void json_close(struct json *json, char bracket);

void json_null(struct json *json, const char *key);
void json_boolean(struct json *json, const char *key, bool value);
void json_integer(struct json *json, const char *key, int64_t value);
void json_words(struct json *json, const char *key, const struct words *words);
/* These three give null for what is not finite, for NULL, and for EVFIT_OK. */
void json_number(struct json *json, const char *key, double value);
void json_string(struct json *json, const char *key, const char *value);
void json_refusal(struct json *json, const char *key, const struct evfit_refusal *refusal);
/* Adds the decision's members to the open object. */
void json_decision(struct json *json, const struct evfit_decision *decision);

#endif
