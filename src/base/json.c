/* SPDX-License-Identifier: BSD-3-Clause */
/* Writes any bytes as a valid JSON string. */
#include "evfit_private.h"

/* The length of the UTF-8 character at `text`, or 0 if there is none. */
static size_t character_length(const unsigned char *text)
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

void evfit_json_string(FILE *out, const char *text)
{
	const unsigned char *next = (const unsigned char *)text;

	if (!text) {
		fputs("null", out);
		return;
	}
	fputc('"', out);
	while (*next) {
		const size_t length = character_length(next);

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
