/* SPDX-License-Identifier: BSD-3-Clause */
/* A whole file in memory, for reading. */
#ifndef UTILS_RUN_MAPPED_FILE_H
#define UTILS_RUN_MAPPED_FILE_H

#include <stddef.h>

struct mapped_file {
	const char *bytes;
	size_t size;
};

/* The size is 0 for anything but a regular file that can be read. */
struct mapped_file map_file(const char *path);
void unmap_file(struct mapped_file *file);

#endif
