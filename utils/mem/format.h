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
	FORMAT_VERSION = 2,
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
	RECORD_SOURCE,
	RECORD_MACHINE,
	RECORD_REGION,
	RECORD_TYPE,
	RECORD_FIELD,
	RECORD_LAYOUT,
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

enum sample_flag {
	SAMPLE_INEXACT = 1 << 0,   /* the address tells only the object */
	SAMPLE_CONTENDED = 1 << 1, /* hardware found the line modified in another core's cache */
	SAMPLE_REFAULT = 1 << 2,   /* a fault on a page that was there already */
	SAMPLE_UPDATE = 1 << 3,	   /* a load of what the code then stores to */
};

/* The source of version 1's faults on pages that evfit had re-armed. */
enum {
	SOURCE_REARMED = 2
};

/* A number that may be missing is stored as its successor, so that missing is 0. */
#define MISSING UINT64_MAX

struct run_record {
	uint64_t started; /* nanoseconds since 1970 */
	uint64_t job;	  /* the same for the ranks of one launch */
	uint64_t rank;	  /* may be missing */
	uint64_t pid;
	const char *evfit, *host, *command;
	const char *source, *sight; /* of the first source */
};

/* Each further source. */
struct source_record {
	const char *description;
	const char *sight; /* what it can and cannot see */
};

struct machine_record {
	uint64_t cache_line; /* in bytes */
	uint64_t nodes;
};

/* Places, objects and types are numbered from 0, in the order of their records. */
struct place_record {
	uint64_t address; /* within the module */
	uint64_t line;
	const char *function, *file, *module;
	const char *text;   /* of the line; one of the line's places is enough */
	const char *callee; /* a function such as memcpy, which ran for a call on this line */
};

struct object_record {
	uint64_t kind;
	uint64_t serial; /* tells apart objects that are otherwise equal */
	uint64_t site;	 /* the place that allocated it; may be missing */
	const char *name, *module;
	const char *callers; /* of the site, one a line */
	const char *variable;
	uint64_t stack; /* a hash of the whole call stack, the same in all ranks; 0 if none */
};

struct size_record {
	uint64_t object, size;
};

struct type_record {
	uint64_t size;
	uint64_t signature; /* a hash of its fields, which tells types of one name apart */
	const char *name;
};

/* Of the latest type, in order of offset. */
struct field_record {
	uint64_t offset, size;
	const char *name;
};

/* The object is an array of this type, from this offset on. The last such record holds. */
struct layout_record {
	uint64_t object, type, offset;
};

struct sample_record {
	uint64_t time; /* nanoseconds since the start */
	uint64_t object, offset, place;
	uint64_t source, access, level, tlb;
	uint64_t latency, ip, address, cpu, page_size; /* may be missing */
	uint64_t pid, tid, period;
	uint64_t flags, size;
	uint64_t region; /* 0 for none, else from 1 in the order of their records */
	uint64_t thread; /* within its process, from 0 as they were created; may be missing */
	uint64_t node, cpu_node; /* of the page and of the CPU; may be missing */
};

/* Since the start. */
struct loss_record {
	uint64_t lost, throttled;
	uint64_t lost_changes; /* mappings, forks, execs and exits */
};

struct end_record {
	uint64_t duration, status;
	uint64_t user_time, kernel_time; /* nanoseconds of CPU time; may be missing */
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
		struct source_record source;
		struct machine_record machine;
		const char *region;
		struct type_record data_type;
		struct field_record field;
		struct layout_record layout;
	};
};

/*
 * Needs RECORD_HEAD_SIZE + RECORD_MAX bytes, and returns how many it used. Long texts are cut, and
 * NULL is an empty one.
 */
size_t encode_record(const struct record *record, uint8_t *bytes);
/* From the body of a record of `record->type`. Its texts point into `bytes`. */
bool decode_record(struct record *record, const uint8_t *bytes, size_t size);
/* Faster, and gives only the members up to `access`. */
bool skim_sample(struct record *record, const uint8_t *bytes, size_t size);

#endif
