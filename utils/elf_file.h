/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads an ELF file of this machine's kind. It needs no libelf, so that every build has it. */
#ifndef UTILS_ELF_FILE_H
#define UTILS_ELF_FILE_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

typedef ElfW(Phdr) elf_segment;
typedef ElfW(Shdr) elf_section;
typedef ElfW(Sym) elf_symbol;

struct elf_file {
	const char *bytes;
	size_t size;
	ElfW(Ehdr) header;
};

/* Opens the file that execvp() would run, or returns -1. */
int open_command(const char *name);
/* Closes `fd`, which may be -1. False if it is no such file; otherwise call elf_file_unmap(). */
bool elf_file_map(struct elf_file *file, int fd);
void elf_file_unmap(struct elf_file *file);

/* A file may be damaged. These give NULL or false for what it does not hold, and after the last. */

const void *elf_file_bytes(const struct elf_file *file, uint64_t offset, uint64_t size);
bool elf_file_segment(const struct elf_file *file, size_t index, elf_segment *segment);
bool elf_file_section(const struct elf_file *file, size_t index, elf_section *section);
bool elf_file_symbol(const struct elf_file *file, const elf_section *table, size_t index,
		     elf_symbol *symbol);
/* The name of a library that it needs. */
const char *elf_file_needed(const struct elf_file *file, size_t index);

#endif
