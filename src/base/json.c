/* SPDX-License-Identifier: BSD-3-Clause */
/* Writes JSON. It is valid UTF-8 whatever the bytes, and the same in every locale. */
#include "base/json.h"

#include <inttypes.h>
#include <math.h>

#include "base/text.h"

size_t utf8_length(const unsigned char *text)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const size_t length = (size_t)__builtin_clz(~((uint32_t)text[0] << 24));
	uint32_t code = text[0] & (0x7fU >> length);

	if (text[0] < 0x80)
		return 1;
	if (length < 2 || length > 4)
		return 0;
	for (size_t i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3fU);
	}
	if (code < least[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		return 0;
	return length;
}

static void quote(FILE *out, const char *text)
{
	const unsigned char *next = (const unsigned char *)text;

	fputc('"', out);
	while (*next) {
		const size_t length = utf8_length(next);

		if (length == 0)
			fputs("\\ufffd", out);
		else if (*next == '"' || *next == '\\')
			fprintf(out, "\\%c", *next);
		else if (*next < ' ' || *next == 0x7f)
			fprintf(out, "\\u%04x", *next);
		else
			fwrite(next, 1, length, out);
		next += length ? length : 1;
	}
	fputc('"', out);
}

static void new_line(const struct json *json)
{
	fprintf(json->out, "\n%*s", 2 * json->depth, "");
}

static FILE *start_value(struct json *json, const char *key)
{
	if (!json->empty)
		fputs(json->line_depth ? ", " : ",", json->out);
	json->empty = false;
	if (!json->line_depth)
		new_line(json);
	if (key) {
		quote(json->out, key);
		fputs(": ", json->out);
	}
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

struct json json_fragment(FILE *out)
{
	return (struct json){ .out = out, .depth = 1, .line_depth = 1, .empty = true };
}

void json_open(struct json *json, const char *key, char bracket)
{
	fputc(bracket, start_value(json, key));
	json->depth++;
	json->empty = true;
}

void json_open_line(struct json *json, const char *key, char bracket)
{
	json_open(json, key, bracket);
	if (!json->line_depth)
		json->line_depth = json->depth;
}

void json_close(struct json *json, char bracket)
{
	json->depth--;
	if (!json->empty && !json->line_depth)
		new_line(json);
	if (json->depth < json->line_depth)
		json->line_depth = 0;
	json->empty = false;
	fputc(bracket, json->out);
}

void json_raw(struct json *json, const char *key, const char *text)
{
	fputs(text, start_value(json, key));
}

void json_null(struct json *json, const char *key)
{
	json_raw(json, key, "null");
}

void json_boolean(struct json *json, const char *key, bool value)
{
	json_raw(json, key, value ? "true" : "false");
}

void json_integer(struct json *json, const char *key, int64_t value)
{
	fprintf(start_value(json, key), "%" PRId64, value);
}

void json_unsigned(struct json *json, const char *key, uint64_t value)
{
	fprintf(start_value(json, key), "%" PRIu64, value);
}

void json_hex(struct json *json, const char *key, uint64_t value)
{
	fprintf(start_value(json, key), "\"0x%" PRIx64 "\"", value);
}

void json_number(struct json *json, const char *key, double value)
{
	char text[32] = "";

	if (!isfinite(value)) {
		json_null(json, key);
		return;
	}
	text_append_real(text, sizeof(text), value);
	json_raw(json, key, text);
}

void json_string(struct json *json, const char *key, const char *value)
{
	if (value)
		quote(start_value(json, key), value);
	else
		json_null(json, key);
}

void json_strings(struct json *json, const char *key, char *const *values, size_t count)
{
	json_open(json, key, '[');
	for (size_t i = 0; i < count; i++)
		json_string(json, NULL, values[i]);
	json_close(json, ']');
}
