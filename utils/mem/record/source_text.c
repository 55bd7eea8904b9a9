/* SPDX-License-Identifier: BSD-3-Clause */
/* The text of the program's source files. */
#include "source_text.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "message.h"

enum {
	LARGEST_SOURCE = 16 << 20,
	LONGEST_LINE = 400,
};

struct known_file {
	struct source_file file;
	struct timespec changed;
};

static void read_file(struct known_file *known, const char *path)
{
	struct stat status;

	if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > LARGEST_SOURCE)
		return;
	const int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return;
	char *text = must(calloc(1, (size_t)status.st_size + 1));
	const bool whole = read(fd, text, (size_t)status.st_size) == status.st_size;

	close(fd);
	known->file.text = text;
	known->changed = status.st_mtim;
	for (const char *line = text; whole && *line; line += *line == '\n') {
		*APPEND(&known->file.starts) = (size_t)(line - text);
		line += strcspn(line, "\n");
	}
}

static bool is_later(struct timespec a, struct timespec b)
{
	return a.tv_sec > b.tv_sec || (a.tv_sec == b.tv_sec && a.tv_nsec > b.tv_nsec);
}

const struct source_file *source_file_of(struct table *files, const struct module *module,
					 const struct source_line *line)
{
	char *path;
	bool added;

	if (!*line->file || !line->line)
		return NULL;
	if (*line->file != '/' && line->directory)
		path = format_text("%s/%s", line->directory, line->file);
	else
		path = format_text("%s", line->file);

	struct known_file *known = table_get(files, path, strlen(path), sizeof(*known), &added);

	if (added)
		read_file(known, path);
	free(path);
	if (line->line > known->file.starts.count || is_later(known->changed, module->seen.st_mtim))
		return NULL;
	return &known->file;
}

char *source_file_line(const struct source_file *file, uint64_t line)
{
	const char *start = file->text + file->starts.items[line - 1];

	start += strspn(start, " \t");

	size_t length = strcspn(start, "\n");

	if (length > LONGEST_LINE)
		length = LONGEST_LINE;
	while (length && isspace((unsigned char)start[length - 1]))
		length--;
	return must(strndup(start, length));
}

void source_files_free(struct table *files)
{
	struct known_file *known;

	for (size_t cursor = 0; (known = table_next(files, &cursor));) {
		free(known->file.text);
		free(known->file.starts.items);
	}
	table_free(files);
}
