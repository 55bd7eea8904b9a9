/* SPDX-License-Identifier: BSD-3-Clause */
/* Parses /proc by hand, since stdio allocates and locks. */
#include "sample/procfs.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define STAT_MINOR_FAULTS 10
#define STAT_RESIDENT 24

int procfs_open(pid_t pid, const char *file, int flags)
{
	char digits[12];
	char path[64] = "/proc/";
	char *end = path + strlen(path);
	size_t count = 0;

	/* /proc may belong to another pid namespace, where only "self" is right. */
	if (pid == getpid())
		end = stpcpy(end, "self");
	else
		for (uint32_t rest = (uint32_t)pid; rest; rest /= 10)
			digits[count++] = (char)('0' + rest % 10);
	while (count)
		*end++ = digits[--count];
	*end++ = '/';
	memcpy(end, file, strlen(file) + 1);
	return open(path, flags | O_CLOEXEC);
}

/* One line of a maps file, as far as it has been read: "start-end rw-p ...". */
struct line {
	uint64_t bounds[2];
	uint32_t step; /* 0 and 1 for the bounds, then one for each permission */
	bool differs;
};

#define STEP_PERMISSIONS 2U
#define STEP_REST 6U

static void take_letter(struct line *line, char letter, const char pattern[4])
{
	if (line->step >= STEP_PERMISSIONS) {
		const char wanted = pattern[line->step++ - STEP_PERMISSIONS];

		line->differs |= wanted != '?' && wanted != letter;
	} else if (letter == (line->step == 0 ? '-' : ' ')) {
		line->step++;
	} else {
		const int digit = letter <= '9' ? letter - '0' : letter - 'a' + 10;

		line->differs |= digit < 0 || digit > 15;
		line->bounds[line->step] = line->bounds[line->step] << 4 | (uint64_t)(digit & 15);
	}
}

size_t procfs_regions(int maps, const char pattern[4], struct region *regions, size_t capacity)
{
	char text[1024];
	struct line line = { 0 };
	size_t count = 0;
	ssize_t length = 0;

	while (count < capacity && (length = read(maps, text, sizeof(text))) > 0) {
		for (ssize_t i = 0; i < length && count < capacity; i++) {
			if (text[i] != '\n') {
				if (line.step < STEP_REST)
					take_letter(&line, text[i], pattern);
				continue;
			}
			if (line.step == STEP_REST && !line.differs &&
			    line.bounds[0] < line.bounds[1])
				regions[count++] =
					(struct region){ line.bounds[0], line.bounds[1] };
			line = (struct line){ 0 };
		}
	}
	return count;
}

/* Fields count from 1. The second is the command, which may hold spaces and brackets. */
static int64_t stat_field(const char *after_command, int field)
{
	const char *at = after_command;
	uint64_t value = 0;

	for (int passed = 2; passed < field && *at; at++)
		passed += *at == ' ';
	for (; *at >= '0' && *at <= '9'; at++)
		value = value * 10 + (uint64_t)(*at - '0');
	return (int64_t)value;
}

bool procfs_paging(pid_t pid, struct paging *paging)
{
	char text[640];
	const int fd = procfs_open(pid, "stat", O_RDONLY);

	if (fd < 0)
		return false;

	const ssize_t length = read(fd, text, sizeof(text) - 1);

	close(fd);
	text[length > 0 ? length : 0] = '\0';

	const char *after_command = strrchr(text, ')');

	if (!after_command)
		return false;
	paging->faults = stat_field(after_command, STAT_MINOR_FAULTS);
	paging->resident = stat_field(after_command, STAT_RESIDENT);
	return true;
}
