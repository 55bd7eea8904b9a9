/* SPDX-License-Identifier: BSD-3-Clause */
/* Appends records to a sample file. */
#ifndef MEM_WRITER_H
#define MEM_WRITER_H

#include "mem/format.h"

struct writer {
	int fd;
	int error; /* of the first write that failed; nothing is written after it */
	size_t used;
	uint8_t buffer[4 * RECORD_MAX];
};

void writer_start(struct writer *writer, int fd);
void writer_put(struct writer *writer, const struct record *record);
void writer_note(struct writer *writer, const char *text);
void writer_flush(struct writer *writer);
/* Closes the file, and returns 0 or the first error. */
int writer_finish(struct writer *writer);

#endif
