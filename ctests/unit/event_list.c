// SPDX-License-Identifier: BSD-3-Clause
// Lists of events, with their groups and labels.
#include "event/event_list.h"
#include "base/text.h"
#include "unit.h"

// Each entry as NAME, with @GROUP, W for a weak group and =LABEL, joined by spaces; or the problem.
static const char *entries_of(const char *text)
{
	static char shown[1024];
	struct event_list list = { 0 };
	const char *problem = event_list_add(&list, text);

	shown[0] = '\0';
	for (size_t i = 0; i < list.count; i++) {
		const struct event_list_entry *entry = &list.entries[i];

		text_append(shown, sizeof(shown), "%s%s", i ? " " : "", entry->name);
		if (entry->group)
			text_append(shown, sizeof(shown), "@%zu%s", entry->group,
				    entry->weak ? "W" : "");
		if (entry->label)
			text_append(shown, sizeof(shown), "=%s", entry->label);
	}
	event_list_free(&list);
	return problem ? problem : shown;
}

static void commas_between_slashes_stay(void)
{
	assert_string_equal(entries_of("a,cpu/b=1,c/u,mem:8/4:w,mem:8/4/period=1,percore/,d"),
			    "a cpu/b=1,c/u mem:8/4:w mem:8/4/period=1,percore/ d");
	assert_string_equal(entries_of("cpu/b=1,d"), "cpu/b=1 d");
}

static void lists_are_taken_as_people_type_them(void)
{
	static const char *const texts[] = { " a , b\r\n", "a,,b,", "a\r\nb\r\n", "\"a, b\"",
					     "\357\273\277a,\302\240b" };

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		assert_string_equal(entries_of(texts[i]), "a b");
	assert_string_equal(entries_of(" , "), "");
}

static void a_groups_modifiers_go_to_each_member(void)
{
	assert_string_equal(entries_of("a,{ b:k, cpu/c,d/ }:u,{e},{f,g}:WS,h"),
			    "a b:k:u@1 cpu/c,d/u@1 e@2 f@3W g@3W h");
}

static void labels_are_found(void)
{
	assert_string_equal(entries_of("p/e=1,name=a:b/,q/name='x,y',e/,r/e=1:name=z:inv/"),
			    "p/e=1,name=a:b/=a:b q/name='x,y',e/=x,y r/e=1:name=z:inv/=z");
}

static void bad_braces_are_named(void)
{
	static const char *const bad[][2] = {
		{ "{a,b", "no closing" }, { "a}", "pair up" },	   { "{a,{b}}", "inside" },
		{ "{}", "empty" },	  { "{a}b", "a comma" },   { "a{b}", "a comma" },
		{ "{a}:D", "modifiers" }, { "{a}{b}", "a comma" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_contains(entries_of(bad[i][0]), bad[i][1]);
}

static void no_name_is_lost(void)
{
	static const char *const pieces[] = {
		"x", "x", ",", ",", "/", "{", "}", " ", "name=", "'"
	};

	for (int round = 0; round < 5000; round++) {
		struct event_list list = { 0 };
		size_t missing = 0;
		char text[64];

		random_text(text, sizeof(text), pieces, ARRAY_SIZE(pieces), 10);
		for (const char *c = text; *c; c++)
			missing += *c == 'x';
		if (event_list_add(&list, text) == NULL) {
			for (size_t i = 0; i < list.count; i++)
				for (const char *c = list.entries[i].name; *c; c++)
					missing -= *c == 'x';
			assert_int_equal(missing, 0);
		}
		event_list_free(&list);
	}
}

static const struct test_case cases[] = {
	TEST(commas_between_slashes_stay, AS_CALLER),
	TEST(lists_are_taken_as_people_type_them, AS_CALLER),
	TEST(a_groups_modifiers_go_to_each_member, AS_CALLER),
	TEST(labels_are_found, AS_CALLER),
	TEST(bad_braces_are_named, AS_CALLER),
	TEST(no_name_is_lost, AS_CALLER),
};

TEST_MAIN(cases)
