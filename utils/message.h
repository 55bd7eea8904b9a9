/* SPDX-License-Identifier: BSD-3-Clause */
/* Errors and warnings, on standard error, under the subcommand's name. */
#ifndef UTILS_MESSAGE_H
#define UTILS_MESSAGE_H

#include <evfit.h>
#include <getopt.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

void name_subcommand(const char *name);

void warning(const char *format, ...) PRINTF_LIKE(1);
/* These three return STATUS_FAILED. refused() gives the cause and fix of the last refusal. */
int failure(const char *format, ...) PRINTF_LIKE(1);
int refused(const char *subject);
int report_refusal(const char *subject, const struct evfit_refusal *refusal);
/* Adds where to find help, and returns STATUS_USAGE. */
int usage_error(const char *format, ...) PRINTF_LIKE(1);

/*
 * getopt_long() with evfit's messages: after '?' the caller returns STATUS_USAGE. `letters`
 * begins with ":", or with "+:" where the options end at the first word that is none.
 */
int next_option(int argc, char **argv, const char *letters, const struct option *options);
/* For an option that is none of the subcommand's own: prints `help` if it is -h. */
int help_or_usage(int option, const char *help);

enum {
	OPTION_JSON = 0x100 /* beyond all letters */
};

/* Returns the allocation, or ends the program if it failed. */
void *must(void *allocation) __attribute__((returns_nonnull));
/* Allocates the result. */
char *format_text(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));

#endif
