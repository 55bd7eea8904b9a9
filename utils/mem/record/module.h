/* SPDX-License-Identifier: BSD-3-Clause */
/* A mapped file and, if it is a program or library, its segments and symbols. */
#ifndef MEM_MODULE_H
#define MEM_MODULE_H

#include <sys/stat.h>

#include "elf_file.h"
#include "mem/table.h"

/* A thread-local symbol's address is this plus its offset in the module's thread-local data. */
#define THREAD_LOCAL_BASE (UINT64_C(1) << 63)

/* Addresses here are those that the linker gave. */
struct symbol {
	uint64_t address, size;
	const char *name;
	bool is_data;
};

struct module {
	char *path;
	bool is_tracker;  /* evfit's preload library */
	struct stat seen; /* when its segments were read */
	ARRAY(elf_segment) segments;
	bool has_read_segments, has_read_symbols;
	ARRAY(struct symbol) symbols;
	char *names;
	struct debug_info *debug_info;
};

/* Where a loaded module lies. */
struct image {
	uint64_t start, end;
	uint64_t bias; /* added to the linker's addresses */
};

/* From the mapping of its code at `address`. False if that is no segment of an ELF file. */
bool module_image(struct module *module, uint64_t address, uint64_t file_offset,
		  struct image *image);
/* -1 if the file has been replaced since its segments were read. */
int module_open(const struct module *module);
const struct symbol *module_symbol(struct module *module, uint64_t address);
void module_free(struct module *module);

#endif
