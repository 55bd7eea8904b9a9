/* SPDX-License-Identifier: BSD-3-Clause */
/* Appends records to a sample file. */
#include "writer.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

void writer_start(struct writer *writer, int fd)
{
	writer->fd = fd;
	writer->error = 0;
	memcpy(writer->buffer, FORMAT_MAGIC, FORMAT_MAGIC_SIZE);
	writer->buffer[FORMAT_MAGIC_SIZE] = FORMAT_VERSION;
	writer->used = FORMAT_MAGIC_SIZE + 1;
}

void writer_flush(struct writer *writer)
{
	for (size_t done = 0; done < writer->used && !writer->error;) {
		const ssize_t written =
			write(writer->fd, writer->buffer + done, writer->used - done);

		if (written > 0)
			done += (size_t)written;
		else if (written == 0 || errno != EINTR)
			writer->error = written ? errno : ENOSPC;
	}
	writer->used = 0;
}

void writer_put(struct writer *writer, const struct record *record)
{
	if (sizeof(writer->buffer) - writer->used < RECORD_HEAD_SIZE + RECORD_MAX)
		writer_flush(writer);
	writer->used += encode_record(record, writer->buffer + writer->used);
}

void writer_note(struct writer *writer, const char *text)
{
	writer_put(writer, &(struct record){ RECORD_NOTE, .note = text });
}

int writer_finish(struct writer *writer)
{
	writer_flush(writer);
	if (close(writer->fd) != 0 && !writer->error)
		writer->error = errno;
	return writer->error;
}
