/* SPDX-License-Identifier: BSD-3-Clause */
/* The functions, files and lines behind a code address. */
#ifndef MEM_SOURCE_LINES_H
#define MEM_SOURCE_LINES_H

#include "module.h"

enum {
	INLINE_DEPTH = 24
};

/* The texts belong to the module. They are empty, and the line is 0, where unknown. */
struct source_line {
	const char *function; /* as the linker knows it */
	const char *file;
	uint64_t line, column;
	const char *directory; /* where a relative `file` starts; may be NULL */
};

/* The innermost inlined function comes first. Returns how many there are: at least one. */
size_t source_lines(struct module *module, uint64_t address,
		    struct source_line lines[INLINE_DEPTH]);
/* The local variable that gets the result of the call whose last byte is there, or NULL. */
const char *result_variable(struct module *module, uint64_t call, uint64_t line);
/* The descriptor of a stripped module's separate debug file, or -1. */
int open_debug_file(const struct module *module);
void source_lines_free(struct module *module);

#endif
