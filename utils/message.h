/* SPDX-License-Identifier: BSD-3-Clause */
/* Errors and warnings, on standard error, under the subcommand's name. */
#ifndef UTILS_MESSAGE_H
#define UTILS_MESSAGE_H

#include <getopt.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

void name_subcommand(const char *name);

void warning(const char *format, ...) PRINTF_LIKE(1);
/* These two return STATUS_FAILED. The second prints libevfit's last cause and fix. */
int failure(const char *format, ...) PRINTF_LIKE(1);
int refused(const char *subject);
/* Adds where to find help, and returns STATUS_USAGE. */
int usage_error(const char *format, ...) PRINTF_LIKE(1);

/*
 * getopt_long() with evfit's messages: after '?' the caller returns STATUS_USAGE. `letters`
 * begins with ":", or with "+:" where the options end at the first word that is none.
 */
int next_option(int argc, char **argv, const char *letters, const struct option *options);

/* Returns the allocation, or ends the program if it failed. */
void *must(void *allocation) __attribute__((returns_nonnull));
/* Allocates the result. */
char *format_text(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));

#endif
