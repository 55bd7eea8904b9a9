// SPDX-License-Identifier: BSD-3-Clause
// The sample file: its exact bytes, and what the reader makes of cut, damaged and newer ones.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "mem/report/reader.h"
#include "support.h"

// Written from doc/formats.md. Octal escapes end by themselves.
#define HEAD "evfitmem\001"
#define RUN                    \
	"\001\016\000"         \
	"\254\002\000\000\007" \
	"v\0h\0c\0s\0"         \
	"\0"
#define PLACE          \
	"\003\006\000" \
	"\020\052"     \
	"f\0"          \
	"\0"           \
	"\0"
#define OBJECT         \
	"\004\007\000" \
	"\001\000\000" \
	"o\0"          \
	"\0"           \
	"\0"
#define SAMPLE(object) \
	"\006\020\000" \
	"\011" object "\000\000\000\000\000\000\000\000\000\000\000\000\000\000"
#define END            \
	"\010\002\000" \
	"\011\000"
#define BYTES(text) text, sizeof(text) - 1

static uint8_t encoded[RECORD_HEAD_SIZE + RECORD_MAX];
static char problem[256];

static int records_in(const char *bytes, size_t size)
{
	const char *path = write_test_file("samples", "");
	const int fd = open(path, O_WRONLY);
	struct record record;
	int count = 0;

	assert_int_equal(write(fd, bytes, size), size);
	close(fd);

	struct reader *reader = reader_open(path);

	while (reader_next(reader, &record))
		count++;
	snprintf(problem, sizeof(problem), "%s", reader->problem);
	reader_close(reader);
	return count;
}

static void bytes_are_the_same_on_every_machine(void)
{
	const struct record run = { RECORD_RUN,
				    .run = { 300, 0, MISSING, 7, "v", "h", "c", "s", "" } };

	assert_int_equal(encode_record(&run, encoded), sizeof(RUN) - 1);
	assert_memory_equal(encoded, RUN, sizeof(RUN) - 1);
}

static void numbers_of_every_width_survive(void)
{
	for (int round = 0; round < 2000; round++) {
		struct record in = { .type = RECORD_SAMPLE }, out = in;
		uint64_t numbers[sizeof(in.sample) / sizeof(uint64_t)];

		for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
			numbers[i] =
				(random_below(4) ? random_u64() : UINT64_MAX) >> random_below(64);
		memcpy(&in.sample, numbers, sizeof(numbers));

		const size_t size = encode_record(&in, encoded) - RECORD_HEAD_SIZE;

		assert_false(decode_record(&out, encoded + RECORD_HEAD_SIZE, size - 1));
		assert_true(decode_record(&out, encoded + RECORD_HEAD_SIZE, size));
		assert_memory_equal(&in.sample, &out.sample, sizeof(in.sample));
	}
}

static void long_texts_are_cut_to_fit(void)
{
	static char text[2 * RECORD_MAX];
	const struct record in = { RECORD_RUN,
				   .run = { 0, 0, 0, 0, text, text, text, text, text } };
	struct record out = { .type = RECORD_RUN };

	memset(text, 'x', sizeof(text) - 1);
	assert_true(decode_record(&out, encoded + RECORD_HEAD_SIZE,
				  encode_record(&in, encoded) - RECORD_HEAD_SIZE));
	assert_int_equal(strlen(out.run.sight), TEXT_MAX);
}

static void every_cut_keeps_the_whole_records(void)
{
	static const char file[] = HEAD RUN PLACE OBJECT SAMPLE("\000") END;
	static const size_t ends[] = { sizeof(HEAD RUN), sizeof(HEAD RUN PLACE),
				       sizeof(HEAD RUN PLACE OBJECT),
				       sizeof(file) - sizeof(END) + 1 };

	for (size_t size = 1, whole = 0; size < sizeof(file) - 1; size++) {
		whole += whole < ARRAY_SIZE(ends) && size == ends[whole] - 1;
		assert_int_equal(records_in(file, size), whole);
		assert_contains(problem, "truncated");
	}
	assert_int_equal(records_in(BYTES(file)), 5);
	assert_string_equal(problem, "");
}

static void damage_ends_the_reading(void)
{
	assert_int_equal(records_in(BYTES(HEAD RUN PLACE OBJECT SAMPLE("\001") END)), 3);
	assert_string_equal(problem, "damaged at byte 45");
	assert_int_equal(records_in(BYTES(HEAD RUN OBJECT SAMPLE("\000") END)), 2);
	assert_int_equal(records_in(BYTES(HEAD PLACE RUN)), 0);
	assert_int_equal(records_in(BYTES(HEAD RUN RUN)), 1);
	assert_int_equal(records_in(BYTES(HEAD RUN END PLACE)), 2);
	// What a crashed file system leaves.
	assert_int_equal(records_in(BYTES(HEAD RUN "\0\0\0\0\0\0\0\0")), 1);
	assert_string_equal(problem, "damaged at byte 26");
}

static void additions_are_passed_over(void)
{
	assert_int_equal(records_in(BYTES(HEAD RUN "\177\002\000ab"
						   "\010\005\000\011\000\000\000\077")),
			 2);
	assert_string_equal(problem, "");
	assert_int_equal(records_in(BYTES("evfitmem\003" RUN END)), 0);
	assert_contains(problem, "format version 3");
}

static void an_added_number_may_be_absent(void)
{
	struct record record = { RECORD_LOSS, .loss = { .lost_changes = 9 } };

	assert_true(decode_record(&record, (const uint8_t *)"\005\006\007", 2));
	assert_memory_equal(&record.loss, (&(struct loss_record){ 5, 6, 0 }), sizeof(record.loss));
	assert_true(decode_record(&record, (const uint8_t *)"\005\006\007", 3));
	assert_int_equal(record.loss.lost_changes, 7);
	assert_false(decode_record(&record, (const uint8_t *)"\005\006\207", 3));
}

static const struct test_case cases[] = {
	TEST(bytes_are_the_same_on_every_machine, AS_CALLER),
	TEST(numbers_of_every_width_survive, AS_CALLER),
	TEST(long_texts_are_cut_to_fit, AS_CALLER),
	TEST(every_cut_keeps_the_whole_records, AS_CALLER),
	TEST(damage_ends_the_reading, AS_CALLER),
	TEST(additions_are_passed_over, AS_CALLER),
	TEST(an_added_number_may_be_absent, AS_CALLER),
};

TEST_MAIN(cases)
