/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads an ELF file of this machine's kind. It needs no libelf, so that every build has it. */
#include "elf_file.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

const void *elf_file_bytes(const struct elf_file *file, uint64_t offset, uint64_t size)
{
	if (offset > file->size || size > file->size - offset)
		return NULL;
	return file->bytes + offset;
}

/* A copy, since a damaged file's tables need not be aligned. */
static bool copy_entry(const struct elf_file *file, uint64_t table, size_t index, void *entry,
		       size_t size)
{
	const void *bytes = elf_file_bytes(file, table + index * size, size);

	if (bytes)
		memcpy(entry, bytes, size);
	return bytes != NULL;
}

static const char *string_at(const struct elf_file *file, uint64_t offset)
{
	if (offset >= file->size || !memchr(file->bytes + offset, 0, file->size - offset))
		return NULL;
	return file->bytes + offset;
}

int open_command(const char *name)
{
	const char *search = strchr(name, '/') ? "" : getenv("PATH");

	for (search = search ? search : "/bin:/usr/bin"; search;) {
		const int length = (int)strcspn(search, ":");
		char path[PATH_MAX];
		struct stat status;

		if (snprintf(path, sizeof(path), "%.*s%s%s", length, search, length ? "/" : "",
			     name) < PATH_MAX &&
		    stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0)
			return open(path, O_RDONLY | O_CLOEXEC);
		search = search[length] ? search + length + 1 : NULL;
	}
	return -1;
}

bool elf_file_map(struct elf_file *file, int fd)
{
	void *mapping = MAP_FAILED;
	struct stat status;

	if (fd < 0)
		return false;
	if (fstat(fd, &status) == 0)
		mapping = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	close(fd);
	if (mapping == MAP_FAILED)
		return false;
	*file = (struct elf_file){ .bytes = mapping, .size = (size_t)status.st_size };
	/* The size of a segment header also tells our class and byte order from the others. */
	if (copy_entry(file, 0, 0, &file->header, sizeof(file->header)) &&
	    memcmp(file->header.e_ident, ELFMAG, SELFMAG) == 0 &&
	    file->header.e_phentsize == sizeof(elf_segment))
		return true;
	elf_file_unmap(file);
	return false;
}

void elf_file_unmap(struct elf_file *file)
{
	munmap((void *)file->bytes, file->size);
}

bool elf_file_segment(const struct elf_file *file, size_t index, elf_segment *segment)
{
	return index < file->header.e_phnum &&
	       copy_entry(file, file->header.e_phoff, index, segment, sizeof(*segment));
}

bool elf_file_section(const struct elf_file *file, size_t index, elf_section *section)
{
	return index < file->header.e_shnum &&
	       copy_entry(file, file->header.e_shoff, index, section, sizeof(*section));
}

bool elf_file_symbol(const struct elf_file *file, const elf_section *table, size_t index,
		     elf_symbol *symbol)
{
	return index < table->sh_size / sizeof(*symbol) &&
	       copy_entry(file, table->sh_offset, index, symbol, sizeof(*symbol));
}

/* The value of the dynamic entry that is number `index` among those with this tag. */
static bool dynamic_value(const struct elf_file *file, int64_t tag, size_t index, uint64_t *value)
{
	elf_segment segment = { 0 };
	ElfW(Dyn) entry;

	for (size_t i = 0; segment.p_type != PT_DYNAMIC; i++) {
		if (!elf_file_segment(file, i, &segment))
			return false;
	}
	for (size_t i = 0;
	     copy_entry(file, segment.p_offset, i, &entry, sizeof(entry)) && entry.d_tag != DT_NULL;
	     i++) {
		if (entry.d_tag == tag && index-- == 0) {
			*value = entry.d_un.d_val;
			return true;
		}
	}
	return false;
}

const char *elf_file_needed(const struct elf_file *file, size_t index)
{
	uint64_t strings, name;
	elf_segment segment;

	if (!dynamic_value(file, DT_STRTAB, 0, &strings) ||
	    !dynamic_value(file, DT_NEEDED, index, &name))
		return NULL;
	for (size_t i = 0; elf_file_segment(file, i, &segment); i++) {
		const uint64_t within = strings + name - segment.p_vaddr;

		if (segment.p_type == PT_LOAD && within < segment.p_filesz)
			return string_at(file, segment.p_offset + within);
	}
	return NULL;
}
