/* SPDX-License-Identifier: BSD-3-Clause */
/* The frame of an HTML page that has no script and loads nothing, and safe text within it. */
#include "html.h"

#include "html_parts.h"
#include "text.h"

void html_begin(FILE *out, const char *title)
{
	fputs("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
	      "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
	      "<meta http-equiv=\"Content-Security-Policy\" "
	      "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
	      out);
	html_put(out, "<title>evfit: ", title, "</title>\n");
	fprintf(out, "<style>\n%s</style></head><body>\n", html_style);
}

void html_end(FILE *out)
{
	fputs("</body></html>\n", out);
}

void html_put(FILE *out, const char *before, const char *text, const char *after)
{
	fputs(before, out);
	while (*text) {
		const size_t length = printable_length(text);

		if (*text == '<')
			fputs("&lt;", out);
		else if (*text == '>')
			fputs("&gt;", out);
		else if (*text == '&')
			fputs("&amp;", out);
		else if (*text == '"')
			fputs("&quot;", out);
		else if (length)
			fwrite(text, 1, length, out);
		else
			fputs(*text == '\n' ? "\n" : "?", out);
		text += length ? length : 1;
	}
	fputs(after, out);
}

void html_number_cell(FILE *out, const char *text)
{
	html_put(out, "<td class=\"n\">", text, "</td>");
}

void html_percent_cell(FILE *out, double share)
{
	fprintf(out,
		"<td class=\"n\">%.1f%%<span class=\"bar\"><i "
		"style=\"width:%.0f%%\"></i></span></td>",
		share, share);
}
