// SPDX-License-Identifier: BSD-3-Clause
// compose <SCRIPT >FILE: writes the sample file that a script describes, for known answers.
// A line is a record's type and MEMBER=VALUE words, with ~ for a space and | for a newline. Members
// that a line leaves out stay as in the last record of that type.
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "evfit.h"
#include "mem/record/writer.h"
#include "mem/table.h"

struct member {
	const char *record, *name;
	size_t offset;
	enum record_type type;
	bool is_text;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the names of members take none
// clang-format off
#define MEMBER(type, part, name) \
	{ #part, #name, offsetof(struct record, part.name), RECORD_##type, \
	  _Generic((struct record){ 0 }.part.name, const char *: true, default: false) }
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)
#define PLACE(name) MEMBER(PLACE, place, name)
#define OBJECT(name) MEMBER(OBJECT, object, name)
#define SAMPLE(name) MEMBER(SAMPLE, sample, name)

// clang-format off
static const struct member members[] = {
	MEMBER(RUN, run, rank), MEMBER(RUN, run, command),
	MEMBER(SOURCE, source, description),
	MEMBER(MACHINE, machine, cache_line), MEMBER(MACHINE, machine, nodes),
	PLACE(line), PLACE(function), PLACE(file), PLACE(module), PLACE(text),
	OBJECT(kind), OBJECT(site), OBJECT(name), OBJECT(module), OBJECT(callers), OBJECT(variable),
	MEMBER(SIZE, size, object), MEMBER(SIZE, size, size),
	{ "region", "path", offsetof(struct record, region), RECORD_REGION, true },
	MEMBER(TYPE, data_type, size), MEMBER(TYPE, data_type, name),
	MEMBER(FIELD, field, offset), MEMBER(FIELD, field, size), MEMBER(FIELD, field, name),
	MEMBER(LAYOUT, layout, object), MEMBER(LAYOUT, layout, offset),
	SAMPLE(time), SAMPLE(object), SAMPLE(offset), SAMPLE(place), SAMPLE(source), SAMPLE(access),
	SAMPLE(level), SAMPLE(tlb), SAMPLE(latency), SAMPLE(address), SAMPLE(pid), SAMPLE(period),
	SAMPLE(flags), SAMPLE(size), SAMPLE(region), SAMPLE(thread), SAMPLE(node), SAMPLE(cpu_node),
	MEMBER(END, end, duration), MEMBER(END, end, user_time), MEMBER(END, end, kernel_time),
};
// clang-format on

static struct record records[RECORD_TYPES] = {
	[RECORD_RUN].run.rank = MISSING,
	[RECORD_OBJECT].object = { .kind = OBJECT_GLOBAL, .site = MISSING },
	[RECORD_SAMPLE].sample = { .source = EVFIT_SOURCE_TIME,
				   .access = EVFIT_ACCESS_LOAD,
				   .latency = MISSING,
				   .period = 1000000,
				   .size = 8,
				   .node = MISSING },
};
static struct writer writer;
static struct table texts;

static const struct member *member_named(const char *record, const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(members); i++) {
		if (strcmp(members[i].record, record) == 0 && strcmp(members[i].name, name) == 0)
			return &members[i];
	}
	errx(2, "no member %s.%s", record, name);
}

static void set(const struct member *member, char *value)
{
	void *at = (char *)&records[member->type] + member->offset;

	for (char *space = value; (space = strchr(space, '~'));)
		*space = ' ';
	for (char *newline = value; (newline = strchr(newline, '|'));)
		*newline = '\n';
	if (member->is_text)
		*(const char **)at = table_intern(&texts, value);
	else
		*(uint64_t *)at = *value == '-' ? MISSING : (uint64_t)strtod(value, NULL);
}

static void put_line(char *line)
{
	const char *record = strsep(&line, " \n");
	const struct member *member = NULL;

	for (char *value; (value = strsep(&line, " \n")) && *value;) {
		member = member_named(record, strsep(&value, "="));
		set(member, value);
	}
	if (member) {
		records[member->type].type = member->type;
		writer_put(&writer, &records[member->type]);
	}
}

int main(void)
{
	static char line[TEXT_MAX];

	writer_start(&writer, STDOUT_FILENO);
	while (fgets(line, sizeof(line), stdin))
		put_line(line);
	return writer_finish(&writer) != 0;
}
