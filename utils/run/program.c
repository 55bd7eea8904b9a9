/* SPDX-License-Identifier: BSD-3-Clause */
/* Looks into a program's file to learn how it gets its PAPI. */
#include "program.h"

#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "message.h"
#include "papi_version.h"

typedef ElfW(Ehdr) elf_header;
typedef ElfW(Phdr) elf_segment;
typedef ElfW(Dyn) elf_dynamic;

struct image {
	const char *bytes;
	size_t size;
	elf_header header;
};

static bool copy_out(const struct image *image, uint64_t offset, void *to, size_t size)
{
	if (offset > image->size || size > image->size - offset)
		return false;
	memcpy(to, image->bytes + offset, size);
	return true;
}

static bool get_segment(const struct image *image, size_t index, elf_segment *segment)
{
	return index < image->header.e_phnum &&
	       copy_out(image, image->header.e_phoff + index * sizeof(*segment), segment,
			sizeof(*segment));
}

static bool get_dynamic(const struct image *image, const elf_segment *segment, size_t index,
			elf_dynamic *entry)
{
	return copy_out(image, segment->p_offset + index * sizeof(*entry), entry, sizeof(*entry)) &&
	       entry->d_tag != DT_NULL;
}

/* NULL unless a whole string is loaded at that address. */
static const char *string_at(const struct image *image, uint64_t address)
{
	elf_segment segment;

	for (size_t i = 0; get_segment(image, i, &segment); i++) {
		uint64_t offset = address - segment.p_vaddr + segment.p_offset;

		if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz &&
		    offset < image->size && memchr(image->bytes + offset, 0, image->size - offset))
			return image->bytes + offset;
	}
	return NULL;
}

static void find_other_papi(const struct image *image, const elf_segment *segment,
			    struct program *program)
{
	elf_dynamic entry;
	uint64_t strings = 0;

	for (size_t i = 0; get_dynamic(image, segment, i, &entry); i++) {
		if (entry.d_tag == DT_STRTAB)
			strings = entry.d_un.d_ptr;
	}
	for (size_t i = 0; get_dynamic(image, segment, i, &entry); i++) {
		const char *library = entry.d_tag == DT_NEEDED
					      ? string_at(image, strings + entry.d_un.d_val)
					      : NULL;

		if (library && is_other_papi(library))
			snprintf(program->other_papi, sizeof(program->other_papi), "%s",
				 basename(library));
	}
}

/* By its texts, since symbols may be stripped. */
static bool holds(const struct image *image, const char *text)
{
	elf_segment segment;

	for (size_t i = 0; get_segment(image, i, &segment); i++) {
		if (segment.p_type == PT_LOAD && segment.p_offset <= image->size &&
		    segment.p_filesz <= image->size - segment.p_offset &&
		    memmem(image->bytes + segment.p_offset, segment.p_filesz, text,
			   strlen(text) + 1))
			return true;
	}
	return false;
}

static struct program inspect_image(struct image *image)
{
	struct program program = { 0 };
	elf_segment segment;

	/* The size of a segment header also tells our class and byte order from the others. */
	if (!copy_out(image, 0, &image->header, sizeof(image->header)) ||
	    memcmp(image->header.e_ident, ELFMAG, SELFMAG) != 0 ||
	    image->header.e_phentsize != sizeof(segment))
		return program;
	program.is_static = true;
	for (size_t i = 0; get_segment(image, i, &segment); i++) {
		if (segment.p_type == PT_INTERP)
			program.is_static = false;
		if (segment.p_type == PT_DYNAMIC)
			find_other_papi(image, &segment, &program);
	}
	if (holds(image, "Level 1 data cache misses") && holds(image, "PAPI_CSV_EVENT_FILE")) {
		program.holds_evfit = holds(image, "EVFIT_REPORT");
		program.holds_stock_papi = !program.holds_evfit;
	}
	return program;
}

/* False if it is no executable file. */
static bool inspect_file(const char *path, struct program *program)
{
	struct stat status;

	if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || access(path, X_OK) != 0)
		return false;

	int descriptor = open(path, O_RDONLY | O_CLOEXEC);

	if (descriptor < 0)
		return true;

	struct image image = { .size = (size_t)status.st_size };
	void *mapping = mmap(NULL, image.size, PROT_READ, MAP_PRIVATE, descriptor, 0);

	close(descriptor);
	if (mapping != MAP_FAILED) {
		image.bytes = mapping;
		*program = inspect_image(&image);
		munmap(mapping, image.size);
	}
	return true;
}

struct program inspect_program(const char *name)
{
	struct program program = { 0 };
	const char *search = getenv("PATH");
	bool found = false;

	if (strchr(name, '/'))
		search = "";
	else if (!search)
		search = "/bin:/usr/bin";
	while (search && !found) {
		int length = (int)strcspn(search, ":");
		char *path = format_text("%.*s%s%s", length, search, length ? "/" : "", name);

		found = inspect_file(path, &program);
		free(path);
		search = search[length] ? search + length + 1 : NULL;
	}
	return program;
}
