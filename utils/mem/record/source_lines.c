/* SPDX-License-Identifier: BSD-3-Clause */
/* The functions, files and lines behind a code address: by libdw if built in, else by symbols. */
#include <config.h>

#include "source_lines.h"

#ifdef HAVE_LIBDW

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <elfutils/version.h>
#include <stdlib.h>
#include <unistd.h>

#include "message.h"
#include "names.h"

struct debug_info {
	Dwfl *session;
	Dwfl_Module *module;
	Dwarf *dwarf; /* NULL if the module has none */
	Dwarf_Addr bias;
};

static struct debug_info *load_debug_info(const struct module *module)
{
	static const Dwfl_Callbacks callbacks = {
		.find_elf = dwfl_build_id_find_elf,
		.find_debuginfo = dwfl_standard_find_debuginfo,
		.section_address = dwfl_offline_section_address,
	};
	struct debug_info *info = must(calloc(1, sizeof(*info)));
	const int fd = module_open(module);

	if (fd < 0)
		return info;
	info->session = must(dwfl_begin(&callbacks));
	info->module = dwfl_report_elf(info->session, "", module->path, fd, 0, true);
	dwfl_report_end(info->session, NULL, NULL);
	if (!info->module)
		close(fd);
	/* Unpacking libc's lines would cost each rank a good part of a second, and help nobody. */
	else if (!is_runtime_library(module->path))
		info->dwarf = dwfl_module_getdwarf(info->module, &info->bias);
	return info;
}

/* Clang writes no index of address ranges, so its units have to be searched. */
static bool find_unit(Dwarf *dwarf, Dwarf_Addr address, Dwarf_Die *unit)
{
	size_t header_size;

	if (dwarf_addrdie(dwarf, address, unit))
		return true;
	for (Dwarf_Off at = 0, next;
	     dwarf_nextcu(dwarf, at, &next, &header_size, NULL, NULL, NULL) == 0; at = next) {
		if (dwarf_offdie(dwarf, at + header_size, unit) && dwarf_haspc(unit, address) > 0)
			return true;
	}
	return false;
}

/* With -gsplit-dwarf a unit has only its lines, and its functions are in a .dwo file. */
static Dwarf_Die with_functions(Dwarf_Die unit)
{
#if _ELFUTILS_PREREQ(0, 171)
	Dwarf_Die split;
	uint8_t type;

	if (dwarf_cu_info(unit.cu, NULL, &type, NULL, &split, NULL, NULL, NULL) == 0 &&
	    type == DW_UT_skeleton && split.cu)
		return split;
#endif
	return unit;
}

static const char *or_empty(const char *text)
{
	return text ? text : "";
}

/* C++'s linkage names hold the class and namespace; Fortran's only add underscores. */
static const char *function_name(Dwarf_Die *function)
{
	Dwarf_Attribute attribute;
	const char *linkage =
		dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute));

	if (linkage && linkage[0] == '_' && linkage[1] == 'Z')
		return linkage;
	return or_empty(dwarf_diename(function));
}

static struct source_line call_of(Dwarf_Die *unit, Dwarf_Die *inlined)
{
	struct source_line call = { "", "", 0 };
	Dwarf_Attribute attribute;
	Dwarf_Files *files;
	Dwarf_Word number;

	if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &number) == 0)
		call.line = number;
	if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &number) == 0 &&
	    dwarf_getsrcfiles(unit, &files, NULL) == 0)
		call.file = or_empty(dwarf_filesrc(files, number, NULL, NULL));
	return call;
}

/*
 * Finds the child that holds the address. A function may be nested in something without
 * addresses, or with others: a namespace, a Fortran module, an OpenMP region's host.
 */
static bool find_scope(Dwarf_Die *parent, Dwarf_Addr address, Dwarf_Die *scope)
{
	Dwarf_Die child;

	for (int end = dwarf_child(parent, &child); !end; end = dwarf_siblingof(&child, &child)) {
		if (dwarf_haspc(&child, address) > 0) {
			*scope = child;
			return true;
		}
		if (dwarf_haschildren(&child) > 0 &&
		    dwarf_tag(&child) != DW_TAG_inlined_subroutine &&
		    find_scope(&child, address, scope))
			return true;
	}
	return false;
}

static size_t debug_lines(struct module *module, uint64_t address, struct source_line *lines)
{
	Dwarf_Die unit, scope, functions[INLINE_DEPTH];
	size_t count = 0;
	int number = 0;

	if (!module->debug_info)
		module->debug_info = load_debug_info(module);
	address -= module->debug_info->bias;
	if (!module->debug_info->dwarf || !find_unit(module->debug_info->dwarf, address, &unit))
		return 1;

	Dwarf_Line *row = dwarf_getsrc_die(&unit, address);
	bool whole = true;

	dwarf_lineno(row, &number);
	lines[0].file = or_empty(dwarf_linesrc(row, NULL, NULL));
	lines[0].line = (uint64_t)number;
	unit = with_functions(unit);
	for (scope = unit; whole && find_scope(&scope, address, &scope);) {
		const int tag = dwarf_tag(&scope);

		if (tag != DW_TAG_subprogram && tag != DW_TAG_inlined_subroutine)
			continue;
		whole = count < INLINE_DEPTH;
		if (whole)
			functions[count++] = scope;
	}
	if (!whole)
		lines[0] = call_of(&unit, &scope);
	for (size_t i = 0; i < count; i++) {
		if (i > 0)
			lines[i] = call_of(&unit, &functions[count - i]);
		lines[i].function = function_name(&functions[count - 1 - i]);
	}
	return count ? count : 1;
}

/* A separate debug file also has the symbols that were stripped, such as memcpy()'s variants. */
static const char *debug_symbol(const struct module *module, uint64_t address)
{
	Dwfl_Module *loaded = module->debug_info->module;
	GElf_Off offset;
	GElf_Sym symbol;
	const char *name =
		loaded ? dwfl_module_addrinfo(loaded, address, &offset, &symbol, NULL, NULL, NULL)
		       : NULL;

	return name && offset < symbol.st_size ? name : "";
}

void source_lines_free(struct module *module)
{
	if (module->debug_info)
		dwfl_end(module->debug_info->session);
	free(module->debug_info);
}

#else

void source_lines_free(struct module *module)
{
	(void)module;
}

#endif

size_t source_lines(struct module *module, uint64_t address, struct source_line lines[INLINE_DEPTH])
{
	size_t count = 1;

	lines[0] = (struct source_line){ "", "", 0 };
#ifdef HAVE_LIBDW
	count = debug_lines(module, address, lines);
#endif
	if (!*lines[count - 1].function) {
		const struct symbol *symbol = module_symbol(module, address);

		if (symbol)
			lines[count - 1].function = symbol->name;
#ifdef HAVE_LIBDW
		else
			lines[count - 1].function = debug_symbol(module, address);
#endif
	}
	return count;
}
