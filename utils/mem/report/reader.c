/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads a sample file record by record, as far as it is sound. */
#include "reader.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "message.h"

/* Keeps the first problem, and returns false. */
PRINTF_LIKE(2) static bool stop(struct reader *reader, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	if (!*reader->problem)
		vsnprintf(reader->problem, sizeof(reader->problem), format, arguments);
	va_end(arguments);
	return false;
}

static bool refill(struct reader *reader, size_t size)
{
	while (reader->end - reader->start < size) {
		reader->end -= reader->start;
		memmove(reader->buffer, reader->buffer + reader->start, reader->end);
		reader->start = 0;

		const ssize_t got = read(reader->fd, reader->buffer + reader->end,
					 sizeof(reader->buffer) - reader->end);

		if (got > 0)
			reader->end += (size_t)got;
		else if (got == 0)
			return false;
		else if (errno != EINTR)
			return stop(reader, "cannot be read: %s", strerror(errno));
	}
	return true;
}

/* Whether `size` bytes are buffered. */
static bool fill(struct reader *reader, size_t size)
{
	return reader->end - reader->start >= size || refill(reader, size);
}

static void consume(struct reader *reader, size_t size)
{
	reader->start += size;
	reader->position += size;
}

int open_input(const char *path, const char **problem)
{
	struct stat status;
	int fd = -1;

	if (stat(path, &status) == 0) {
		*problem = "not a regular file";
		if (!S_ISREG(status.st_mode))
			return -1;
		fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	}
	*problem = strerror(errno);
	return fd;
}

static void read_magic(struct reader *reader)
{
	const bool whole = fill(reader, FORMAT_MAGIC_SIZE + 1);
	const int version = whole ? reader->buffer[FORMAT_MAGIC_SIZE] : 0;

	if (memcmp(reader->buffer, FORMAT_MAGIC, whole ? FORMAT_MAGIC_SIZE : reader->end) != 0)
		stop(reader, "not a file of evfit's");
	else if (!whole)
		stop(reader, reader->end ? "truncated within its header" : "empty");
	else if (version < 1 || version > FORMAT_VERSION)
		stop(reader, "format version %d, and this evfit reads up to %d: use a newer one",
		     version, FORMAT_VERSION);
	else
		consume(reader, FORMAT_MAGIC_SIZE + 1);
}

struct reader *reader_open(const char *path)
{
	struct reader *reader = must(malloc(sizeof(*reader)));
	const char *problem;

	memset(reader, 0, offsetof(struct reader, buffer));
	reader->fd = open_input(path, &problem);
	if (reader->fd < 0)
		stop(reader, "%s", problem);
	else
		read_magic(reader);
	return reader;
}

static bool accept_record(struct reader *reader, const struct record *record)
{
	if (reader->has_ended || reader->has_started == (record->type == RECORD_RUN))
		return false;
	reader->has_started = true;
	switch (record->type) {
	case RECORD_PLACE:
		reader->places++;
		return true;
	case RECORD_OBJECT:
		reader->objects++;
		return record->object.site == MISSING || record->object.site < reader->places;
	case RECORD_SIZE:
		return record->size.object < reader->objects;
	case RECORD_SAMPLE:
		return record->sample.object < reader->objects &&
		       record->sample.place < reader->places &&
		       record->sample.region <= reader->regions;
	case RECORD_REGION:
		reader->regions++;
		return true;
	case RECORD_TYPE:
		reader->types++;
		return record->data_type.size > 0;
	case RECORD_FIELD:
		return reader->types > 0;
	case RECORD_LAYOUT:
		return record->layout.object < reader->objects &&
		       record->layout.type < reader->types;
	case RECORD_END:
		reader->has_ended = true;
		return true;
	default:
		return true;
	}
}

static bool decode(const struct reader *reader, struct record *record, size_t size)
{
	const uint8_t *body = reader->buffer + reader->start + RECORD_HEAD_SIZE;

	if (record->type == RECORD_SAMPLE && reader->skims)
		return skim_sample(record, body, size);
	return record->type && decode_record(record, body, size);
}

static bool reach_end(struct reader *reader)
{
	if (reader->has_ended && reader->start == reader->end)
		return false;
	return stop(reader,
		    "truncated after byte %" PRIu64 " (killed, out of space, or still running)",
		    reader->position);
}

bool reader_next(struct reader *reader, struct record *record)
{
	while (!*reader->problem) {
		if (!fill(reader, RECORD_HEAD_SIZE))
			return reach_end(reader);

		const uint8_t *head = reader->buffer + reader->start;
		const uint8_t type = head[0];
		const size_t size = head[1] | (size_t)head[2] << 8;

		if (!fill(reader, RECORD_HEAD_SIZE + size))
			return reach_end(reader);
		if (type >= RECORD_TYPES) {
			/* A later release's addition. */
			consume(reader, RECORD_HEAD_SIZE + size);
			continue;
		}
		record->type = type;
		if (!decode(reader, record, size) || !accept_record(reader, record))
			return stop(reader, "damaged at byte %" PRIu64, reader->position);
		consume(reader, RECORD_HEAD_SIZE + size);
		return true;
	}
	return false;
}

void reader_close(struct reader *reader)
{
	if (reader->fd >= 0)
		close(reader->fd);
	free(reader);
}
