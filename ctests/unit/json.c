// SPDX-License-Identifier: BSD-3-Clause
// The JSON writer.
#include <locale.h>
#include <math.h>

#include "unit.h"

static const char *json_of(const char *text)
{
	static char json[1024];
	FILE *out = fmemopen(json, sizeof(json), "w");
	struct json writer = json_fragment(out);

	json_string(&writer, NULL, text);
	fclose(out);
	return json;
}

static void special_characters_are_escaped(void)
{
	assert_string_equal(json_of(NULL), "null");
	assert_string_equal(json_of(""), "\"\"");
	assert_string_equal(json_of("a\"b\\c/"), "\"a\\\"b\\\\c/\"");
	assert_string_equal(json_of("\n\033\177"), "\"\\u000a\\u001b\\u007f\"");
}

static void utf8_is_kept(void)
{
	assert_string_equal(json_of("\xc2\xb5 \xe2\x82\xac \xf4\x8f\xbf\xbf"),
			    "\"\xc2\xb5 \xe2\x82\xac \xf4\x8f\xbf\xbf\"");
}

static void other_bytes_are_replaced(void)
{
	assert_string_equal(json_of("\xb5s\xff"), "\"\\ufffds\\ufffd\"");
	assert_string_equal(json_of("\xe2\x82"), "\"\\ufffd\\ufffd\"");		   // cut short
	assert_string_equal(json_of("\xc0\xa2"), "\"\\ufffd\\ufffd\"");		   // overlong
	assert_string_equal(json_of("\xed\xa0\x80"), "\"\\ufffd\\ufffd\\ufffd\""); // a surrogate
	assert_string_equal(json_of("\xf4\x90\x80\x80"), "\"\\ufffd\\ufffd\\ufffd\\ufffd\"");
}

static void any_bytes_give_one_valid_string(void)
{
	if (!setlocale(LC_CTYPE, "C.UTF-8"))
		test_skip("libc has no UTF-8 locale to check with");
	for (int round = 0; round < 3000; round++) {
		char text[16] = "";
		const char *json;

		for (size_t i = 0; i < sizeof(text) - 1; i++)
			text[i] = (char)(1 + random_below(255));
		json = json_of(text);
		assert_true(mbstowcs(NULL, json, 0) != (size_t)-1);
		for (json++; *json != '"'; json += *json == '\\' ? 2 : 1)
			assert_true((unsigned char)*json >= ' ');
		assert_string_equal(json, "\"");
	}
}

static void values_nest_and_may_share_a_line(void)
{
	char text[1024];
	FILE *out = fmemopen(text, sizeof(text), "w");
	struct json json = json_begin(out, "f", 1);

	json_open(&json, "a\"b", '[');
	json_open_line(&json, NULL, '{');
	json_unsigned(&json, "most", UINT64_MAX);
	json_open(&json, "reals", '[');
	json_number(&json, NULL, 0.5);
	json_number(&json, NULL, NAN);
	json_close(&json, ']');
	json_close(&json, '}');
	json_hex(&json, NULL, 255);
	json_close(&json, ']');
	json_strings(&json, "none", NULL, 0);
	json_end(&json);
	fclose(out);
	assert_string_equal(text, "{\n  \"format\": \"f\",\n  \"version\": 1,\n  \"a\\\"b\": [\n"
				  "    {\"most\": 18446744073709551615, \"reals\": [0.5, null]},\n"
				  "    \"0xff\"\n  ],\n  \"none\": []\n}\n");
}

static const struct test_case cases[] = {
	TEST(special_characters_are_escaped, AS_CALLER),
	TEST(values_nest_and_may_share_a_line, AS_CALLER),
	TEST(utf8_is_kept, AS_CALLER),
	TEST(other_bytes_are_replaced, AS_CALLER),
	TEST(any_bytes_give_one_valid_string, AS_CALLER),
};

TEST_MAIN(cases)
