/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads a sample file record by record, as far as it is sound. */
#ifndef MEM_READER_H
#define MEM_READER_H

#include "mem/format.h"

struct reader {
	int fd;
	uint64_t position; /* in the file, of the next record */
	uint64_t places, objects, regions, types;
	bool skims; /* the caller may set it, if skim_sample() tells enough */
	bool has_started, has_ended;
	char problem[160]; /* empty unless the reading stopped early */
	size_t start, end;
	uint8_t buffer[4 * RECORD_MAX];
};

/* Opens a regular file without blocking on anything else. -1 sets `*problem`. */
int open_input(const char *path, const char **problem);

/* Never fails: a file that is no sample file has a problem and no records. */
struct reader *reader_open(const char *path);
/*
 * The first record is the run's, and each names only places and objects that came before it.
 * Its texts last until the next call.
 */
bool reader_next(struct reader *reader, struct record *record);
void reader_close(struct reader *reader);

#endif
