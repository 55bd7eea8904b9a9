/* SPDX-License-Identifier: BSD-3-Clause */
/* A mapped file and, if it is a program or library, its segments and symbols. */
#include "module.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "message.h"
#include "source_lines.h"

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
	struct elf_file file;
	elf_segment segment;

	module->has_read_segments = true;
	if (stat(module->path, &module->seen) != 0 || !elf_file_map(&file, module_open(module)))
		return;
	for (size_t i = 0; elf_file_segment(&file, i, &segment); i++) {
		if (segment.p_type == PT_LOAD)
			*APPEND(&module->segments) = segment;
	}
	elf_file_unmap(&file);
}

bool module_image(struct module *module, uint64_t address, uint64_t file_offset,
		  struct image *image)
{
	const uint64_t page_mask = ~((uint64_t)getpagesize() - 1);

	if (!module->has_read_segments)
		read_segments(module);
	for (size_t i = 0; i < module->segments.count; i++) {
		const elf_segment *code = &module->segments.items[i];
		const elf_segment *last = &module->segments.items[module->segments.count - 1];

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

static void add_symbols(struct module *module, const struct elf_file *file,
			const elf_section *table)
{
	const char *names = NULL;
	elf_section strings;
	elf_symbol symbol;

	if (elf_file_section(file, table->sh_link, &strings))
		names = elf_file_bytes(file, strings.sh_offset, strings.sh_size);
	if (!names)
		return;
	module->names = memcpy(must(calloc(1, strings.sh_size + 1)), names, strings.sh_size);
	for (size_t i = 0; elf_file_symbol(file, table, i, &symbol); i++) {
		const int type = ELF64_ST_TYPE(symbol.st_info);

		if ((type != STT_OBJECT && type != STT_FUNC && type != STT_TLS) ||
		    !symbol.st_size || symbol.st_shndx == SHN_UNDEF ||
		    symbol.st_name >= strings.sh_size)
			continue;
		*APPEND(&module->symbols) = (struct symbol){
			symbol.st_value + (type == STT_TLS ? THREAD_LOCAL_BASE : 0),
			symbol.st_size,
			module->names + symbol.st_name,
			type != STT_FUNC,
		};
	}
	SORT(&module->symbols, compare_symbols);
}

/* Closes `fd`. Returns whether the file has a table of that type. */
static bool read_table(struct module *module, int fd, uint32_t type)
{
	struct elf_file file;
	elf_section section;

	if (!elf_file_map(&file, fd))
		return false;
	for (size_t i = 0; !module->names && elf_file_section(&file, i, &section); i++) {
		if (section.sh_type == type)
			add_symbols(module, &file, &section);
	}
	elf_file_unmap(&file);
	return module->names != NULL;
}

/* A separate debug file has the symbols that were stripped. */
static void read_symbols(struct module *module)
{
	module->has_read_symbols = true;
	if (!read_table(module, module_open(module), SHT_SYMTAB) &&
	    !read_table(module, open_debug_file(module), SHT_SYMTAB))
		read_table(module, module_open(module), SHT_DYNSYM);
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
