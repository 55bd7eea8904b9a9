/* SPDX-License-Identifier: BSD-3-Clause */
/* The text of the program's source files. */
#ifndef MEM_SOURCE_TEXT_H
#define MEM_SOURCE_TEXT_H

#include "source_lines.h"

struct source_file {
	char *text;
	ARRAY(size_t) starts; /* of its lines */
};

/*
 * The file that holds the line, which `files` keeps. NULL if it cannot be read, is too short, or
 * has changed since the module was built.
 */
const struct source_file *source_file_of(struct table *files, const struct module *module,
					 const struct source_line *line);
/* The line, counted from 1, without the blanks around it. The caller frees it. */
char *source_file_line(const struct source_file *file, uint64_t line);
void source_files_free(struct table *files);

#endif
