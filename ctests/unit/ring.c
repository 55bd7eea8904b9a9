// SPDX-License-Identifier: BSD-3-Clause
// Reading records from a ring, with the test in the kernel's place.
#include "ring/ring.h"
#include "unit.h"

enum {
	WORDS = 32
};

static struct perf_event_mmap_page page;
static uint64_t data[WORDS];
static uint64_t scratch[8];
static struct ring ring = { .page = &page,
			    .data = (const unsigned char *)data,
			    .size = sizeof(data) };

static void start_at(uint64_t position)
{
	page.data_head = page.data_tail = ring.tail = ring.end = position;
}

static void put_word(const void *word)
{
	memcpy(&data[page.data_head / 8 % WORDS], word, 8);
	page.data_head += 8;
}

// A record of `words` words after its header, which count up from its type.
static void put_record(uint32_t type, uint32_t words)
{
	put_word(&(struct perf_event_header){ .type = type, .size = (uint16_t)(8 + 8 * words) });
	for (uint64_t word = type; word < type + words; word++)
		put_word(&word);
}

static const struct perf_event_header *next(void)
{
	return ring_next(&ring, scratch, sizeof(scratch));
}

static void assert_record(const struct perf_event_header *record, uint32_t type, uint32_t words)
{
	assert_non_null(record);
	assert_int_equal(record->type, type);
	assert_int_equal(record->size, 8 + 8 * words);
	for (uint32_t i = 0; i < words; i++)
		assert_int_equal(((const uint64_t *)(const void *)(record + 1))[i], type + i);
}

static void records_survive_wrapping_round(void)
{
	uint32_t written = 0;
	uint32_t read = 0;

	start_at(UINT64_MAX - 4095); // the positions wrap round too
	for (int round = 0; round < 2000; round++) {
		for (uint32_t batch = random_below(5); batch > 0; batch--, written++)
			put_record(written, written % 8);
		assert_int_equal(ring_begin(&ring), read < written);
		for (; read < written; read++)
			assert_record(next(), read, read % 8);
		assert_null(next());
		ring_release(&ring);
		assert_int_equal(page.data_tail, page.data_head);
	}
}

static void a_drain_stops_at_the_head_that_it_saw(void)
{
	put_record(1, 2);
	assert_true(ring_begin(&ring));
	put_record(2, 2);
	assert_record(next(), 1, 2);
	assert_null(next());
	assert_int_equal(page.data_tail, 0);
	ring_release(&ring);
	assert_int_equal(page.data_tail, 24);
	assert_true(ring_begin(&ring));
	assert_record(next(), 2, 2);
}

static void a_long_record_that_wraps_is_cut_to_the_scratch(void)
{
	start_at(sizeof(data) - 16);
	put_record(5, 20);
	put_record(6, 1);
	ring_begin(&ring);
	assert_record(next(), 5, ARRAY_SIZE(scratch) - 1);
	assert_record(next(), 6, 1);
}

static void a_corrupt_size_ends_only_this_drain(void)
{
	static const uint16_t sizes[] = { 0, 4, 12, 32, 0xfff8 };

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		put_word(&(struct perf_event_header){ .size = sizes[i] });
		put_record(1, 1);
		ring_begin(&ring);
		assert_null(next());
		assert_null(next());
		put_record(2, 1);
		ring_begin(&ring);
		assert_record(next(), 2, 1);
	}
}

static const struct test_case cases[] = {
	TEST(records_survive_wrapping_round, AS_CALLER),
	TEST(a_drain_stops_at_the_head_that_it_saw, AS_CALLER),
	TEST(a_long_record_that_wraps_is_cut_to_the_scratch, AS_CALLER),
	TEST(a_corrupt_size_ends_only_this_drain, AS_CALLER),
};

TEST_MAIN(cases)
