/* SPDX-License-Identifier: BSD-3-Clause */
/* Small helpers for text, numbers and the one-line files of sysfs and procfs. */
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The last two are a no-break space and a byte-order mark, which no editor shows. */
static const char *const spaces[] = {
	" ", "\t", "\r", "\n", "\v", "\f", "\xc2\xa0", "\xef\xbb\xbf"
};

static int lower(char c)
{
	return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static size_t space_length(const char *text)
{
	if (*text > ' ' && *text < 0x7f)
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(spaces); i++)
		if (text_after(text, spaces[i]))
			return strlen(spaces[i]);
	return 0;
}

static void trim_end(char *text)
{
	char *end = text;

	while (*text) {
		const size_t space = space_length(text);

		text += space ? space : 1;
		end = space ? end : text;
	}
	*end = '\0';
}

char *text_trim(char *text)
{
	trim_end(text);
	while (space_length(text))
		text += space_length(text);
	return text;
}

const char *text_after(const char *text, const char *prefix)
{
	for (; *prefix; prefix++, text++)
		if (lower(*text) != lower(*prefix))
			return NULL;
	return text;
}

bool text_equal(const char *a, const char *b)
{
	const char *rest = text_after(a, b);

	return rest && *rest == '\0';
}

uint32_t text_hash(const char *text)
{
	uint32_t hash = 2166136261U;

	for (; *text; text++)
		hash = (hash ^ (unsigned char)lower(*text)) * 16777619U;
	return hash;
}

void text_append(char *text, size_t size, const char *format, ...)
{
	const size_t length = strlen(text);
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text + length, size - length, format, arguments);
	va_end(arguments);
}

/* Unlike strtoull, it takes no sign, no space and no overflow. */
static bool digits_to_number(const char *text, uint64_t base, uint64_t *number)
{
	static const char digits[] = "0123456789abcdef";
	uint64_t value = 0;

	if (*text == '\0')
		return false;
	for (; *text; text++) {
		const char *digit = memchr(digits, lower(*text), (size_t)base);

		if (!digit || __builtin_mul_overflow(value, base, &value) ||
		    __builtin_add_overflow(value, (uint64_t)(digit - digits), &value))
			return false;
	}
	*number = value;
	return true;
}

bool text_to_number(const char *text, uint64_t *number)
{
	return text_after(text, "0x") ? text_to_hex(text, number)
				      : digits_to_number(text, 10, number);
}

bool text_to_hex(const char *text, uint64_t *number)
{
	const char *digits = text_after(text, "0x");

	return digits_to_number(digits ? digits : text, 16, number);
}

double text_to_real(const char *text)
{
	const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
	const double number = strtod_l(text, NULL, plain);

	freelocale(plain);
	return number;
}

void text_append_real(char *text, size_t size, double number)
{
	const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
	const locale_t before = uselocale(plain);

	text_append(text, size, "%.15g", number);
	uselocale(before);
	freelocale(plain);
}

bool file_read(const char *path, char *text, size_t size)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t length;
	int error;

	if (fd < 0)
		return false;
	length = read(fd, text, size - 1);
	error = errno;
	close(fd);
	errno = error;
	if (length < 0)
		return false;
	text[length] = '\0';
	trim_end(text);
	return true;
}

int32_t file_read_int(const char *path, int32_t otherwise)
{
	char text[32];
	uint64_t size;

	if (!file_read(path, text, sizeof(text)) ||
	    !text_to_number(text + (text[0] == '-'), &size) || size > INT32_MAX)
		return otherwise;
	return text[0] == '-' ? -(int32_t)size : (int32_t)size;
}

bool directory_find(const char *directory, const char *name, char *found, size_t size)
{
	char path[PATH_MAX];
	const struct dirent *entry;
	size_t matches = 0;
	DIR *listing;

	if (name[0] == '\0' || name[0] == '.' || strchr(name, '/') || strlen(name) >= size)
		return false;
	snprintf(path, sizeof(path), "%s/%s", directory, name);
	if (access(path, F_OK) == 0) {
		snprintf(found, size, "%s", name);
		return true;
	}
	listing = opendir(directory);
	if (!listing)
		return false;
	while ((entry = readdir(listing)))
		if (text_equal(entry->d_name, name) && matches++ == 0)
			memcpy(found, entry->d_name, strlen(name) + 1);
	closedir(listing);
	return matches == 1;
}
