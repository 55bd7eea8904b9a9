/* SPDX-License-Identifier: BSD-3-Clause */
/* Small helpers for text, numbers and the one-line files of sysfs and procfs. */
#ifndef EVFIT_BASE_TEXT_H
#define EVFIT_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/* Cuts white space off both ends, in place. */
char *text_trim(char *text);
/* Compares as ASCII in any letter case, whatever the locale. */
bool text_equal(const char *a, const char *b);
/* What follows `prefix`, in any letter case, or NULL. */
const char *text_after(const char *text, const char *prefix);
/* The same for texts that text_equal() takes for equal. */
uint32_t text_hash(const char *text);
/* Appends, and cuts to fit. */
void text_append(char *text, size_t size, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* The whole text as a decimal number, or a hexadecimal one after 0x. */
bool text_to_number(const char *text, uint64_t *number);
/* The whole text as hexadecimal, with or without 0x. */
bool text_to_hex(const char *text, uint64_t *number);

/* These two use a decimal point, whatever the program's locale. */
double text_to_real(const char *text);
void text_append_real(char *text, size_t size, double number);

/* Reads the start of a file, without the white space at its end. On failure errno says why. */
bool file_read(const char *path, char *text, size_t size);
int32_t file_read_int(const char *path, int32_t otherwise);
/* Finds the entry of a directory that is `name` in any letter case; an exact one comes first. */
bool directory_find(const char *directory, const char *name, char *found, size_t size);

#endif
