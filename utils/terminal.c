/* SPDX-License-Identifier: BSD-3-Clause */
/* Text for people: colour, line width and long numbers. */
#include "terminal.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
	NARROWEST_FOLD = 30
};

static bool has_colour(FILE *out)
{
	const char *refusal = getenv("NO_COLOR");
	const char *terminal = getenv("TERM");

	if ((refusal && *refusal) || !terminal || strcmp(terminal, "dumb") == 0)
		return false;
	return isatty(fileno(out));
}

const char *style_on(FILE *out, enum style style)
{
	static const char *const codes[] = {
		[STYLE_HEADING] = "\033[1m",  [STYLE_FAINT] = "\033[2m",  [STYLE_GOOD] = "\033[32m",
		[STYLE_WARNING] = "\033[33m", [STYLE_BAD] = "\033[1;31m",
	};

	return has_colour(out) ? codes[style] : "";
}

const char *style_off(FILE *out)
{
	return has_colour(out) ? "\033[0m" : "";
}

int terminal_width(FILE *out)
{
	struct winsize size;

	return ioctl(fileno(out), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

void print_folded(FILE *out, int column, const char *text)
{
	int room = terminal_width(out) - column - 1;

	while (room >= NARROWEST_FOLD && strlen(text) > (size_t)room) {
		const char *gap = memrchr(text, ' ', (size_t)room + 1);

		if (!gap)
			break;
		fprintf(out, "%.*s\n%*s", (int)(gap - text), text, column, "");
		text = gap + 1;
	}
	fprintf(out, "%s\n", text);
}

struct digits group_digits(int64_t number)
{
	struct digits grouped = { 0 };
	char plain[24];
	int length = snprintf(plain, sizeof(plain), "%" PRId64, number);
	char *next = grouped.text;

	for (int i = 0; i < length; i++) {
		if (i > (number < 0) && (length - i) % 3 == 0)
			*next++ = ',';
		*next++ = plain[i];
	}
	return grouped;
}
