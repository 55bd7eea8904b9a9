/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads ELF segments and symbols. It needs no libelf, so that every build can name globals. */
#include "module.h"

#include <endian.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "message.h"

enum {
	NATIVE_CLASS = sizeof(void *) == 8 ? ELFCLASS64 : ELFCLASS32,
	NATIVE_ORDER = BYTE_ORDER == LITTLE_ENDIAN ? ELFDATA2LSB : ELFDATA2MSB,
};

/* Adds a NUL. NULL if the file does not hold that much. */
static void *read_part(const struct module *module, int fd, uint64_t offset, uint64_t size)
{
	const uint64_t file_size = (uint64_t)module->seen.st_size;

	if (offset > file_size || size > file_size - offset)
		return NULL;
	char *part = calloc(1, size + 1);

	if (part && pread(fd, part, size, (off_t)offset) == (ssize_t)size)
		return part;
	free(part);
	return NULL;
}

static bool read_header(int fd, ElfW(Ehdr) * header)
{
	return pread(fd, header, sizeof(*header), 0) == sizeof(*header) &&
	       memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 &&
	       header->e_ident[EI_CLASS] == NATIVE_CLASS &&
	       header->e_ident[EI_DATA] == NATIVE_ORDER;
}

int module_open(const struct module *module)
{
	struct stat now;

	if (stat(module->path, &now) != 0 || !S_ISREG(now.st_mode) ||
	    now.st_ino != module->seen.st_ino || now.st_size != module->seen.st_size ||
	    now.st_mtim.tv_sec != module->seen.st_mtim.tv_sec ||
	    now.st_mtim.tv_nsec != module->seen.st_mtim.tv_nsec)
		return -1;
	return open(module->path, O_RDONLY | O_CLOEXEC);
}

static void read_segments(struct module *module)
{
	const int fd = stat(module->path, &module->seen) == 0 ? module_open(module) : -1;
	ElfW(Phdr) *all = NULL;
	ElfW(Ehdr) header;

	module->has_read_segments = true;
	if (fd < 0)
		return;
	if (read_header(fd, &header))
		all = read_part(module, fd, header.e_phoff, header.e_phnum * sizeof(*all));
	for (size_t i = 0; all && i < header.e_phnum; i++) {
		if (all[i].p_type == PT_LOAD)
			*APPEND(&module->segments) = all[i];
	}
	free(all);
	close(fd);
}

bool module_image(struct module *module, uint64_t address, uint64_t file_offset,
		  struct image *image)
{
	const uint64_t page_mask = ~((uint64_t)getpagesize() - 1);

	if (!module->has_read_segments)
		read_segments(module);
	for (size_t i = 0; i < module->segments.count; i++) {
		const ElfW(Phdr) *code = &module->segments.items[i];
		const ElfW(Phdr) *last = &module->segments.items[module->segments.count - 1];

		if (!(code->p_flags & PF_X) || file_offset != (code->p_offset & page_mask))
			continue;
		image->bias = address - (code->p_vaddr & page_mask);
		image->start = image->bias + (module->segments.items[0].p_vaddr & page_mask);
		image->end = (image->bias + last->p_vaddr + last->p_memsz + ~page_mask) & page_mask;
		return true;
	}
	return false;
}

/* Of several names for one address, the largest and then the plainest comes last, and wins. */
static int compare_symbols(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	if (a->address != b->address)
		return ORDER(a->address, b->address);
	if (a->size != b->size)
		return ORDER(a->size, b->size);
	const int plainness = ORDER(strspn(b->name, "_"), strspn(a->name, "_"));

	return plainness ? plainness : strcmp(b->name, a->name);
}

static void add_symbols(struct module *module, int fd, const ElfW(Shdr) * table,
			const ElfW(Shdr) * names)
{
	ElfW(Sym) *all = read_part(module, fd, table->sh_offset, table->sh_size);

	module->names = read_part(module, fd, names->sh_offset, names->sh_size);
	for (size_t i = 0; all && module->names && i < table->sh_size / sizeof(*all); i++) {
		const int type = ELF64_ST_TYPE(all[i].st_info);

		if ((type == STT_OBJECT || type == STT_FUNC) && all[i].st_size &&
		    all[i].st_shndx != SHN_UNDEF && all[i].st_name < names->sh_size)
			*APPEND(&module->symbols) = (struct symbol){
				all[i].st_value,
				all[i].st_size,
				module->names + all[i].st_name,
				type == STT_OBJECT,
			};
	}
	free(all);
	SORT(&module->symbols, compare_symbols);
}

static void read_symbols(struct module *module)
{
	const int fd = module_open(module);
	ElfW(Shdr) *sections = NULL, *table = NULL;
	ElfW(Ehdr) header;

	module->has_read_symbols = true;
	if (fd < 0)
		return;
	if (read_header(fd, &header))
		sections =
			read_part(module, fd, header.e_shoff, header.e_shnum * sizeof(*sections));
	for (size_t i = 0; sections && i < header.e_shnum; i++) {
		if (sections[i].sh_type == SHT_SYMTAB ||
		    (sections[i].sh_type == SHT_DYNSYM && !table))
			table = &sections[i];
	}
	if (table && table->sh_link < header.e_shnum)
		add_symbols(module, fd, table, &sections[table->sh_link]);
	free(sections);
	close(fd);
}

const struct symbol *module_symbol(struct module *module, uint64_t address)
{
	if (!module->has_read_symbols)
		read_symbols(module);

	size_t low = 0, high = module->symbols.count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (module->symbols.items[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	const struct symbol *symbol = low ? &module->symbols.items[low - 1] : NULL;

	return symbol && address - symbol->address < symbol->size ? symbol : NULL;
}

void module_free(struct module *module)
{
	free(module->path);
	free(module->segments.items);
	free(module->symbols.items);
	free(module->names);
}
