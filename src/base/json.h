/* SPDX-License-Identifier: BSD-3-Clause */
/* Writes JSON. It is valid UTF-8 whatever the bytes, and the same in every locale. */
#ifndef EVFIT_BASE_JSON_H
#define EVFIT_BASE_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct json {
	FILE *out;
	int depth;
	int line_depth; /* from this depth on, values share a line; 0 if none do */
	bool empty;	/* the innermost object or array */
};

/* Opens the outermost object, with its "format" and "version". json_end() closes it. */
struct json json_begin(FILE *out, const char *format, int version);
void json_end(struct json *json);
/* For values or members on one line with nothing around them, which json_raw() can take later. */
struct json json_fragment(FILE *out);

/* In an array, `key` is NULL. A bracket is '{' or '[', and then its mate. */
void json_open(struct json *json, const char *key, char bracket);
/* The same, but all that it holds stands on one line. */
void json_open_line(struct json *json, const char *key, char bracket);
void json_close(struct json *json, char bracket);

void json_null(struct json *json, const char *key);
void json_boolean(struct json *json, const char *key, bool value);
void json_integer(struct json *json, const char *key, int64_t value);
void json_unsigned(struct json *json, const char *key, uint64_t value);
/* A string such as "0x1cd", since many readers keep only 53 bits of a number. */
void json_hex(struct json *json, const char *key, uint64_t value);
/* Gives null for what is not finite. */
void json_number(struct json *json, const char *key, double value);
/* Gives null for NULL. Bytes that are not UTF-8 become U+FFFD. */
void json_string(struct json *json, const char *key, const char *value);
void json_strings(struct json *json, const char *key, char *const *values, size_t count);
/* Text that is JSON already: a value, or with no key in an object some members. */
void json_raw(struct json *json, const char *key, const char *text);

/* The length of the UTF-8 character at `text`, or 0 if there is none. */
size_t utf8_length(const unsigned char *text);

#endif
