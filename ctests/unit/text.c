// SPDX-License-Identifier: BSD-3-Clause
// Text, numbers and one-line files.
#include <errno.h>
#include <inttypes.h>

#include "base/text.h"
#include "unit.h"

static void trimming_keeps_the_inside(void)
{
	char padded[] = " \t a b\r\n";
	char blank[] = " \r\n";

	assert_string_equal(text_trim(padded), "a b");
	assert_string_equal(text_trim(blank), "");
}

static void trimming_takes_what_editors_hide(void)
{
	char marked[] = "\xef\xbb\xbf \xc2\xa0x\xc2\xa0 \xc2\xa0\r";
	char accented[] = "voil\xc3\xa0";

	assert_string_equal(text_trim(marked), "x");
	assert_string_equal(text_trim(accented), "voil\xc3\xa0");
}

static void comparing_ignores_ascii_case_only(void)
{
	assert_true(text_equal("Page-Faults", "pAGE-fAULTS"));
	assert_false(text_equal("cycles", "cycle"));
	assert_false(text_equal("cycle", "cycles"));
	assert_false(text_equal("[", "{"));
	assert_string_equal(text_after("PERF::cs", "perf::"), "cs");
	assert_null(text_after("per", "perf"));
}

static void appending_cuts_to_fit(void)
{
	char text[6] = "ab";

	text_append(text, sizeof(text), "%d", 12345);
	text_append(text, sizeof(text), "more");
	assert_string_equal(text, "ab123");
}

static void numbers_are_whole_or_refused(void)
{
	static const char *const bad[] = { "",
					   "0x",
					   "-1",
					   "+1",
					   " 1",
					   "1 ",
					   "1e3",
					   "ff",
					   "1.0",
					   "0xg",
					   "0x0x1",
					   "18446744073709551616",
					   "0x10000000000000000" };
	uint64_t number = 7;

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		if (text_to_number(bad[i], &number) || number != 7)
			test_fail("'%s' was taken", bad[i]);
	assert_true(text_to_number("010", &number) && number == 10);
	assert_true(text_to_number("18446744073709551615", &number) && number == UINT64_MAX);
	assert_true(text_to_hex("00C0", &number) && number == 0xc0);
}

static void printed_numbers_read_back(void)
{
	for (int round = 0; round < 2000; round++) {
		const uint64_t value = random_u64() >> random_below(64);
		uint64_t number;
		char text[32];

		snprintf(text, sizeof(text), round % 2 ? "%" PRIu64 : "0X%" PRIX64, value);
		assert_true(text_to_number(text, &number));
		assert_int_equal(number, value);
	}
}

static void files_give_their_first_bytes(void)
{
	char text[4];

	assert_true(file_read(write_test_file("long", "abcdef\n"), text, sizeof(text)));
	assert_string_equal(text, "abc");
	assert_false(file_read(test_directory(), text, sizeof(text)));
	assert_int_equal(errno, EISDIR);
	assert_true(file_read_int(write_test_file("n", "-1\n"), 9) == -1);
	assert_int_equal(file_read_int(write_test_file("n", "2147483648\n"), 9), 9);
	assert_int_equal(file_read_int(write_test_file("n", ""), 9), 9);
}

static void entries_match_in_any_case_unless_ambiguous(void)
{
	char found[8];

	write_test_file("Alone", "");
	write_test_file("twin", "");
	write_test_file("TWIN", "");
	assert_true(directory_find(test_directory(), "aLONE", found, sizeof(found)));
	assert_string_equal(found, "Alone");
	assert_true(directory_find(test_directory(), "TWIN", found, sizeof(found)));
	assert_string_equal(found, "TWIN");
	assert_false(directory_find(test_directory(), "Twin", found, sizeof(found)));
	assert_false(directory_find(test_directory(), "..", found, sizeof(found)));
	assert_false(directory_find(test_directory(), "Alone", found, strlen("Alone")));
}

static const struct test_case cases[] = {
	TEST(trimming_keeps_the_inside, AS_CALLER),
	TEST(trimming_takes_what_editors_hide, AS_CALLER),
	TEST(comparing_ignores_ascii_case_only, AS_CALLER),
	TEST(appending_cuts_to_fit, AS_CALLER),
	TEST(numbers_are_whole_or_refused, AS_CALLER),
	TEST(printed_numbers_read_back, AS_CALLER),
	TEST(files_give_their_first_bytes, AS_CALLER),
	TEST(entries_match_in_any_case_unless_ambiguous, AS_CALLER),
};

TEST_MAIN(cases)
