/* SPDX-License-Identifier: BSD-3-Clause */
/* Encodes and decodes records from one description of their fields. */
#include "format.h"

#include <string.h>

enum slot_type {
	NO_MORE_SLOTS,
	NUMBER,
	OPTIONAL,
	TEXT,
	/* Older files end the record here. What follows is then 0, missing or empty. */
	ADDED,
};

enum {
	MOST_SLOTS = 24,
	SLOTS_SKIMMED = 6,
};

struct slot {
	uint8_t type;
	uint8_t offset;
};

#define AT(member) offsetof(struct record, member)

/* clang-format off */
static const struct slot layouts[RECORD_TYPES][MOST_SLOTS] = {
	[RECORD_RUN] = {
		{ NUMBER, AT(run.started) }, { NUMBER, AT(run.job) }, { OPTIONAL, AT(run.rank) },
		{ NUMBER, AT(run.pid) }, { TEXT, AT(run.evfit) }, { TEXT, AT(run.host) },
		{ TEXT, AT(run.command) }, { TEXT, AT(run.source) }, { TEXT, AT(run.sight) },
	},
	[RECORD_NOTE] = { { TEXT, AT(note) } },
	[RECORD_PLACE] = {
		{ NUMBER, AT(place.address) }, { NUMBER, AT(place.line) },
		{ TEXT, AT(place.function) }, { TEXT, AT(place.file) }, { TEXT, AT(place.module) },
		{ ADDED, 0 }, { TEXT, AT(place.text) }, { TEXT, AT(place.callee) },
	},
	[RECORD_OBJECT] = {
		{ NUMBER, AT(object.kind) }, { NUMBER, AT(object.serial) },
		{ OPTIONAL, AT(object.site) }, { TEXT, AT(object.name) },
		{ TEXT, AT(object.module) }, { TEXT, AT(object.callers) },
		{ ADDED, 0 }, { TEXT, AT(object.variable) }, { NUMBER, AT(object.stack) },
	},
	[RECORD_SIZE] = { { NUMBER, AT(size.object) }, { NUMBER, AT(size.size) } },
	[RECORD_SAMPLE] = {
		{ NUMBER, AT(sample.time) }, { NUMBER, AT(sample.object) },
		{ NUMBER, AT(sample.offset) }, { NUMBER, AT(sample.place) },
		{ NUMBER, AT(sample.source) }, { NUMBER, AT(sample.access) },
		{ NUMBER, AT(sample.level) }, { NUMBER, AT(sample.tlb) },
		{ OPTIONAL, AT(sample.latency) }, { OPTIONAL, AT(sample.ip) },
		{ OPTIONAL, AT(sample.address) }, { OPTIONAL, AT(sample.cpu) },
		{ OPTIONAL, AT(sample.page_size) }, { NUMBER, AT(sample.pid) },
		{ NUMBER, AT(sample.tid) }, { NUMBER, AT(sample.period) },
		{ ADDED, 0 }, { NUMBER, AT(sample.flags) }, { NUMBER, AT(sample.size) },
		{ NUMBER, AT(sample.region) }, { OPTIONAL, AT(sample.thread) },
		{ OPTIONAL, AT(sample.node) }, { OPTIONAL, AT(sample.cpu_node) },
	},
	[RECORD_LOSS] = {
		{ NUMBER, AT(loss.lost) }, { NUMBER, AT(loss.throttled) },
		{ ADDED, 0 }, { NUMBER, AT(loss.lost_changes) },
	},
	[RECORD_END] = {
		{ NUMBER, AT(end.duration) }, { NUMBER, AT(end.status) },
		{ ADDED, 0 }, { OPTIONAL, AT(end.user_time) }, { OPTIONAL, AT(end.kernel_time) },
	},
	[RECORD_SOURCE] = { { TEXT, AT(source.description) }, { TEXT, AT(source.sight) } },
	[RECORD_MACHINE] = { { NUMBER, AT(machine.cache_line) }, { NUMBER, AT(machine.nodes) } },
	[RECORD_REGION] = { { TEXT, AT(region) } },
	[RECORD_TYPE] = {
		{ NUMBER, AT(data_type.size) }, { NUMBER, AT(data_type.signature) },
		{ TEXT, AT(data_type.name) },
	},
	[RECORD_FIELD] = {
		{ NUMBER, AT(field.offset) }, { NUMBER, AT(field.size) }, { TEXT, AT(field.name) },
	},
	[RECORD_LAYOUT] = {
		{ NUMBER, AT(layout.object) }, { NUMBER, AT(layout.type) },
		{ NUMBER, AT(layout.offset) },
	},
};
/* clang-format on */

static uint8_t *put_number(uint8_t *at, uint64_t number)
{
	for (; number >= 0x80; number >>= 7)
		*at++ = (uint8_t)(number | 0x80);
	*at++ = (uint8_t)number;
	return at;
}

static uint8_t *put_text(uint8_t *at, const char *text)
{
	if (text)
		at = mempcpy(at, text, strnlen(text, TEXT_MAX));
	*at++ = 0;
	return at;
}

size_t encode_record(const struct record *record, uint8_t *bytes)
{
	uint8_t *at = bytes + RECORD_HEAD_SIZE;

	for (const struct slot *slot = layouts[record->type]; slot->type; slot++) {
		const void *member = (const char *)record + slot->offset;

		if (slot->type == TEXT)
			at = put_text(at, *(const char *const *)member);
		else if (slot->type != ADDED)
			at = put_number(at, *(const uint64_t *)member + (slot->type == OPTIONAL));
	}
	const size_t size = (size_t)(at - bytes) - RECORD_HEAD_SIZE;

	bytes[0] = (uint8_t)record->type;
	bytes[1] = (uint8_t)size;
	bytes[2] = (uint8_t)(size >> 8);
	return RECORD_HEAD_SIZE + size;
}

/* NULL if it runs past the end or past 64 bits. */
static inline const uint8_t *get_number(const uint8_t *at, const uint8_t *end, uint64_t *number)
{
	uint64_t value = 0;

	if (at < end && *at < 0x80) {
		*number = *at;
		return at + 1;
	}
	for (int shift = 0; at < end && (shift < 63 || *at <= 1); shift += 7) {
		value |= (uint64_t)(*at & 0x7f) << shift;
		if (*at++ < 0x80) {
			*number = value;
			return at;
		}
	}
	return NULL;
}

static void leave_unknown(struct record *record, const struct slot *slot)
{
	for (; slot->type; slot++) {
		void *member = (char *)record + slot->offset;

		if (slot->type == TEXT)
			*(const char **)member = "";
		else if (slot->type != ADDED)
			*(uint64_t *)member = slot->type == OPTIONAL ? MISSING : 0;
	}
}

/* Given a constant layout, it becomes straight code. */
static inline __attribute__((always_inline)) bool decode_slots(struct record *record,
							       const struct slot *slots,
							       size_t count, const uint8_t *at,
							       size_t size)
{
	const uint8_t *end = at + size;

#pragma GCC unroll 24
	for (size_t i = 0; i < count; i++) {
		const struct slot *slot = &slots[i];
		void *member = (char *)record + slot->offset;

		if (slot->type == NO_MORE_SLOTS)
			break;
		if (slot->type <= OPTIONAL) {
			at = get_number(at, end, member);
			if (!at)
				return false;
			*(uint64_t *)member -= slot->type == OPTIONAL;
		} else if (slot->type == TEXT) {
			*(const char **)member = (const char *)at;
			at = memchr(at, 0, (size_t)(end - at));
			if (!at)
				return false;
			at++;
		} else if (at == end) {
			leave_unknown(record, slot);
			break;
		}
	}
	return true;
}

bool decode_record(struct record *record, const uint8_t *bytes, size_t size)
{
	if (record->type == RECORD_SAMPLE)
		return decode_slots(record, layouts[RECORD_SAMPLE], MOST_SLOTS, bytes, size);
	return decode_slots(record, layouts[record->type], MOST_SLOTS, bytes, size);
}

bool skim_sample(struct record *record, const uint8_t *bytes, size_t size)
{
	record->sample.region = 0;
	return decode_slots(record, layouts[RECORD_SAMPLE], SLOTS_SKIMMED, bytes, size);
}
