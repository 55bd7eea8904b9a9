/* SPDX-License-Identifier: BSD-3-Clause */
/* The records of a sample file, and their encoding. doc/formats.md describes both. */
#ifndef MEM_FORMAT_H
#define MEM_FORMAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FORMAT_MAGIC "evfitmem"

enum {
	FORMAT_MAGIC_SIZE = sizeof(FORMAT_MAGIC) - 1,
	FORMAT_VERSION = 1,
	TEXT_MAX = 8191,
	RECORD_MAX = 65535,
	/* The type, then the size in two bytes. */
	RECORD_HEAD_SIZE = 3,
};

/* Files hold the values of these enums, and of evfit.h's: add only at the end. */
enum record_type {
	RECORD_RUN = 1,
	RECORD_NOTE,
	RECORD_PLACE,
	RECORD_OBJECT,
	RECORD_SIZE,
	RECORD_SAMPLE,
	RECORD_LOSS,
	RECORD_END,
	RECORD_TYPES
};

enum object_kind {
	OBJECT_UNKNOWN,
	OBJECT_GLOBAL,
	OBJECT_HEAP,
	OBJECT_STACK,
	OBJECT_FILE,
	OBJECT_ANONYMOUS,
	OBJECT_KINDS
};

/* A number that may be missing is stored as its successor, so that missing is 0. */
#define MISSING UINT64_MAX

struct run_record {
	uint64_t started; /* nanoseconds since 1970 */
	uint64_t job;	  /* the same for the ranks of one launch */
	uint64_t rank;	  /* may be missing */
	uint64_t pid;
	const char *evfit, *host, *command;
	const char *source, *sight;
};

/* Places and objects are numbered from 0, in the order of their records. */
struct place_record {
	uint64_t address; /* within the module */
	uint64_t line;
	const char *function, *file, *module;
};

struct object_record {
	uint64_t kind;
	uint64_t serial; /* tells apart objects that are otherwise equal */
	uint64_t site;	 /* the place that allocated it; may be missing */
	const char *name, *module;
	const char *callers; /* of the site, one a line */
};

struct size_record {
	uint64_t object, size;
};

struct sample_record {
	uint64_t time; /* nanoseconds since the start */
	uint64_t object, offset, place;
	uint64_t source, access, level, tlb;
	uint64_t latency, ip, address, cpu, page_size; /* may be missing */
	uint64_t pid, tid, period;
};

/* Since the start. */
struct loss_record {
	uint64_t lost, throttled;
	uint64_t lost_changes; /* mappings, forks, execs and exits */
};

struct end_record {
	uint64_t duration, status;
};

struct record {
	enum record_type type;
	union {
		struct run_record run;
		const char *note;
		struct place_record place;
		struct object_record object;
		struct size_record size;
		struct sample_record sample;
		struct loss_record loss;
		struct end_record end;
	};
};

/* Needs RECORD_HEAD_SIZE + RECORD_MAX bytes, and returns how many it used. Long texts are cut. */
size_t encode_record(const struct record *record, uint8_t *bytes);
/* From the body of a record of `record->type`. Its texts point into `bytes`. */
bool decode_record(struct record *record, const uint8_t *bytes, size_t size);

#endif
