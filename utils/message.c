/* SPDX-License-Identifier: BSD-3-Clause */
/* Errors and warnings, on standard error, under the subcommand's name. */
#include "message.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "terminal.h"

static char speaker[32] = "evfit";

void name_subcommand(const char *name)
{
	snprintf(speaker, sizeof(speaker), "evfit %s", name);
}

static void say(enum style style, const char *label, const char *format, va_list arguments)
{
	fflush(stdout);
	fprintf(stderr, "%s%s:%s%s ", style_on(stderr, style), speaker, label, style_off(stderr));
	vfprintf(stderr, format, arguments);
	fputc('\n', stderr);
}

void warning(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say(STYLE_WARNING, " warning:", format, arguments);
	va_end(arguments);
}

int failure(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say(STYLE_BAD, "", format, arguments);
	va_end(arguments);
	return STATUS_FAILED;
}

int report_refusal(const char *subject, const struct evfit_refusal *refusal)
{
	failure("%s: %s", subject, refusal->cause);
	if (*refusal->fix)
		print_folded(stderr, fprintf(stderr, "  fix: "), refusal->fix);
	return STATUS_FAILED;
}

int refused(const char *subject)
{
	return report_refusal(subject, evfit_last_refusal());
}

int usage_error(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say(STYLE_BAD, "", format, arguments);
	va_end(arguments);
	fprintf(stderr, "Try '%s --help'.\n", speaker);
	return STATUS_USAGE;
}

int next_option(int argc, char **argv, const char *letters, const struct option *options)
{
	int before = optind;
	int option = getopt_long(argc, argv, letters, options, NULL);

	if (option != ':' && option != '?')
		return option;

	/* Within a cluster such as -xy, optind has not moved yet. */
	const char *word = argv[optind - 1];
	bool is_long = optind > before && strncmp(word, "--", 2) == 0;

	if (option == ':')
		usage_error("option '%s' needs a value", word);
	else if (!is_long)
		usage_error("unknown option '-%c'", optopt);
	else if (optopt)
		usage_error("option '%.*s' takes no value", (int)strcspn(word, "="), word);
	else
		usage_error("unknown option '%s'", word);
	return '?';
}

int help_or_usage(int option, const char *help)
{
	if (option != 'h')
		return STATUS_USAGE;
	fputs(help, stdout);
	return STATUS_OK;
}

void *must(void *allocation)
{
	if (!allocation)
		exit(failure("out of memory"));
	return allocation;
}

char *format_text(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	int length = vasprintf(&text, format, arguments);
	va_end(arguments);
	return must(length < 0 ? NULL : text);
}
