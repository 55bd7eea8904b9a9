// SPDX-License-Identifier: BSD-3-Clause
// A libFuzzer target: a ring full of records that no kernel would write.
#include "ring_records.h"

#include "access/access.h"
#include "fuzz.h"
#include "ring/ring.h"
#include "sample/decode.h"
#include "sample/family.h"

enum {
	RING_BYTES = 8192
};

static bool check_sample(const struct perf_event_header *record, uint64_t sample_type)
{
	const struct sample_format format = { sample_type, 1, EVFIT_SOURCE_IBS, 0 };
	struct evfit_sample sample;
	struct thread_state state;

	decode_id(record);
	decode_lost(record);
	if (decode_thread_state(record, 5, &state))
		require(state.stack + state.stack_size <= (const uint8_t *)record + record->size);
	if (!decode_sample(record, &format, &sample))
		return false;
	require(sample.ip != 0 && sample.latency != 0 && sample.page_size != 0);
	require(sample.level <= EVFIT_LEVEL_BEYOND_L3 && sample.tlb <= EVFIT_TLB_MISS);
	require(sample.access <= EVFIT_ACCESS_STORE);
	return true;
}

static bool check_task(const struct perf_event_header *record, struct family *family)
{
	struct evfit_task_record task;

	if (!decode_task(record, &task))
		return false;
	require(strlen(task.name) < record->size);
	family_note(family, &task);
	return true;
}

size_t decode_as_ring(const uint8_t *bytes, size_t size)
{
	static const uint64_t sample_types[] = { 0, SAMPLE_TIME, SAMPLE_FAULT, SAMPLE_HARDWARE };
	static struct family family;

	if (size < 2 || size - 2 > RING_BYTES)
		return 0;

	const uint64_t sample_type = sample_types[bytes[0] % 4];
	const size_t scratch_size = RECORD_WORDS * 8UL;
	const uint64_t start = RING_BYTES - 8U * bytes[1];
	struct perf_event_mmap_page page = { .data_head = start + (size - 2) / 8 * 8 };
	// On the heap and no larger than need be, so that a sanitizer sees any overrun.
	unsigned char *data = calloc(1, RING_BYTES);
	uint64_t *scratch = malloc(scratch_size);
	struct ring ring = { .page = &page, .data = data, .size = RING_BYTES, .tail = start };
	const struct perf_event_header *record = NULL;
	size_t decoded = 0;

	require(data && scratch);
	for (size_t i = 2; i < size; i++)
		data[(start + i - 2) % RING_BYTES] = bytes[i];
	family.count = 0;
	ring_begin(&ring);
	while ((record = ring_next(&ring, scratch, scratch_size)))
		decoded += sample_type ? check_sample(record, sample_type)
				       : check_task(record, &family);
	require(ring.tail == page.data_head);
	free(scratch);
	free(data);
	return decoded;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	decode_as_ring(bytes, size);
	return 0;
}
