// SPDX-License-Identifier: BSD-3-Clause
// Puts a test case on a simulated machine, and looks at what it asked of the kernel.
#include "machine.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../run/enter.h"

enum {
	MAX_WORDS = 16,
	MAX_TEXT = 1024
};

static char log_path[PATH_MAX];

void on_machine(const char *description)
{
	char text[MAX_TEXT + PATH_MAX], *words[MAX_WORDS], *rest = text;
	int count = 0;

	snprintf(log_path, sizeof(log_path), "%s", write_test_file("log", ""));
	snprintf(text, sizeof(text), "%s", description);
	while (rest && count < MAX_WORDS - 1)
		words[count++] = strsep(&rest, " ");
	assert_true(asprintf(&words[count++], "log=%s", log_path) > 0);
	if (!enter_machine(words, count))
		test_skip("this host allows no private mount namespace: %s", strerror(errno));
	free(words[count - 1]);
}

void needs_x86_host(void)
{
#ifndef __x86_64__
	test_skip("the host is not x86-64");
#endif
}

void clear_log(void)
{
	write_test_file("log", "");
}

static bool has_words(const char *line, const char *words)
{
	char padded[MAX_TEXT], word[MAX_TEXT];

	snprintf(padded, sizeof(padded), " %s ", line);
	for (int length; *words; words += length + (words[length] == ' ')) {
		length = (int)strcspn(words, " ");
		snprintf(word, sizeof(word), " %.*s ", length, words);
		if (!strstr(padded, word))
			return false;
	}
	return true;
}

static bool stays_open(const char *line, const char *later_lines)
{
	const char *fd = strstr(line, " fd=");
	char closing[MAX_TEXT];

	if (!has_words(line, "open result=ok"))
		return false;
	snprintf(closing, sizeof(closing), "close%.*s\n", 1 + (int)strcspn(fd + 1, " "), fd);
	return !strstr(later_lines, closing);
}

static int count_lines(const char *words, bool only_held)
{
	char *log = read_file(log_path), *rest = log;
	int count = 0;

	for (const char *line; (line = strsep(&rest, "\n")) && rest;)
		count += has_words(line, words) && (!only_held || stays_open(line, rest));
	free(log);
	return count;
}

int logged(const char *words)
{
	return count_lines(words, false);
}

int held(const char *words)
{
	return count_lines(words, true);
}

void expect_log(bool holds, const char *condition, const char *file, int line)
{
	if (!holds)
		test_fail_at(file, line, "not so: %s\n%s", condition, read_file(log_path));
}

int empty_set_on_cpu(int cpu)
{
	const int set = empty_set();
	PAPI_option_t option = { .cpu = { .eventset = set, .cpu_num = (unsigned int)cpu } };

	assert_ok(PAPI_set_opt(PAPI_CPU_ATTACH, &option));
	return set;
}

int count_every_task(int set)
{
	PAPI_option_t option = { .granularity = { .eventset = set, .granularity = PAPI_GRN_SYS } };

	return PAPI_set_opt(PAPI_GRANUL, &option);
}
