/* SPDX-License-Identifier: BSD-3-Clause */
/* How places, sizes, times and ranks are written for people. */
#ifndef MEM_LABELS_H
#define MEM_LABELS_H

#include "format.h"

struct label {
	char text[48];
};

/* As "sweep (arrays.c:12)", or what is known of that. The caller frees it. */
char *place_label(const struct place_record *place);
/* A C++ name, or a place's label, without template arguments and parameters. The caller frees it.
 */
char *short_name(const char *name);
struct label format_label(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *kind_label(enum object_kind kind);
struct label count_label(uint64_t count);
struct label size_label(uint64_t bytes);
struct label duration_label(uint64_t nanoseconds);
/* In local time. */
struct label date_label(uint64_t nanoseconds);
/* As "rank 3", or "pid 1234" without one. */
struct label rank_label(const struct run_record *run);

#endif
