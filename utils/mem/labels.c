/* SPDX-License-Identifier: BSD-3-Clause */
/* How places, sizes, times and ranks are written for people. */
#include "labels.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "message.h"
#include "terminal.h"

PRINTF_LIKE(1) static struct label label(const char *format, ...)
{
	struct label result;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(result.text, sizeof(result.text), format, arguments);
	va_end(arguments);
	return result;
}

char *place_label(const struct place_record *place)
{
	const char *module = basename(place->module);

	if (*place->file && place->line)
		return format_text("%s (%s:%" PRIu64 ")",
				   *place->function ? place->function : module,
				   basename(place->file), place->line);
	if (*place->function)
		return format_text("%s (%s)", place->function, module);
	if (*module)
		return format_text("%s+%#" PRIx64, module, place->address);
	return format_text("code outside any file");
}

const char *kind_label(enum object_kind kind)
{
	static const char *const labels[OBJECT_KINDS] = {
		"unknown", "global", "heap", "stack", "file", "anonymous",
	};

	return labels[kind];
}

struct label count_label(uint64_t count)
{
	return label("%s", group_digits(count > INT64_MAX ? INT64_MAX : (int64_t)count).text);
}

struct label size_label(uint64_t bytes)
{
	static const char *const units[] = { "B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB" };
	double value = (double)bytes;
	size_t unit = 0;

	for (; value >= 1024; unit++)
		value /= 1024;
	return label("%.*g %s", value >= 999.5 ? 4 : 3, value, units[unit]);
}

struct label duration_label(uint64_t nanoseconds)
{
	const double seconds = (double)nanoseconds / 1e9;

	if (nanoseconds && seconds < 0.9995)
		return label("%.3g ms", 1000 * seconds);
	return seconds < 100 ? label("%.3g s", seconds) : label("%.0f s", seconds);
}

struct label date_label(uint64_t nanoseconds)
{
	const time_t seconds = (time_t)(nanoseconds / 1000000000);
	struct label result = { "" };
	struct tm parts;

	if (localtime_r(&seconds, &parts))
		strftime(result.text, sizeof(result.text), "%F %T", &parts);
	return result;
}

struct label rank_label(const struct run_record *run)
{
	return run->rank == MISSING ? label("pid %" PRIu64, run->pid)
				    : label("rank %" PRIu64, run->rank);
}
