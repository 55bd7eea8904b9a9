/* SPDX-License-Identifier: BSD-3-Clause */
/* The functions, files and lines behind a code address: by libdw if built in, else by symbols. */
#include <config.h>

#include "source_lines.h"

#ifdef HAVE_LIBDW

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <elfutils/version.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "message.h"
#include "names.h"
#include "scopes.h"
#include "structures.h"

enum {
	MOST_SCOPES = 96,
	LONGEST_MOVE = 9, /* in bytes, from a call's last to the end of the next instruction */
#if defined(__s390x__)
	RESULT_REGISTER = DW_OP_reg2,
#elif defined(__powerpc64__)
	RESULT_REGISTER = DW_OP_reg3,
#else
	RESULT_REGISTER = DW_OP_reg0,
#endif
};

struct debug_info {
	Dwarf *dwarf;		/* NULL if the module has none */
	struct table functions; /* a function_list for each unit that has come up */
};

struct function {
	Dwarf_Addr start, end;
	Dwarf_Die entry;
};

typedef ARRAY(struct function) function_list;

struct search {
	bool is_done;
	int fd;
};

/* Keeps a descriptor for open_debug_file(). */
static int find_debug_file(Dwfl_Module *module, void **argument, const char *name, Dwarf_Addr base,
			   const char *path, const char *link, GElf_Word checksum, char **found)
{
	struct search *search = *argument;
	const int fd = dwfl_standard_find_debuginfo(module, argument, name, base, path, link,
						    checksum, found);

	if (!search->is_done && fd >= 0)
		search->fd = fcntl(fd, F_DUPFD_CLOEXEC, 0);
	search->is_done = true;
	return fd;
}

int open_debug_file(const struct module *module)
{
	static const Dwfl_Callbacks callbacks = {
		.find_elf = dwfl_build_id_find_elf,
		.find_debuginfo = find_debug_file,
		.section_address = dwfl_offline_section_address,
	};
	const int fd = module_open(module);
	struct search search = { .fd = -1 };

	if (fd < 0)
		return -1;
	Dwfl *session = must(dwfl_begin(&callbacks));
	Dwfl_Module *loaded = dwfl_report_elf(session, "", module->path, fd, 0, true);
	Dwarf_Addr bias;
	void **argument;

	dwfl_report_end(session, NULL, NULL);
	if (loaded) {
		dwfl_module_info(loaded, &argument, NULL, NULL, NULL, NULL, NULL, NULL);
		*argument = &search;
		/* Either starts the search if the file lacks it, but the second may unpack a lot.
		 */
		dwfl_module_getsymtab(loaded);
		if (!search.is_done)
			dwfl_module_getdwarf(loaded, &bias);
	} else {
		close(fd);
	}
	dwfl_end(session);
	return search.fd;
}

/* libdw maps the file, so a program with many libraries does not use up the descriptors. */
static Dwarf *read_dwarf(int fd)
{
	if (fd < 0)
		return NULL;
	Dwarf *dwarf = dwarf_begin(fd, DWARF_C_READ);

	close(fd);
	return dwarf;
}

Dwarf *source_dwarf(struct module *module)
{
	if (module->debug_info)
		return module->debug_info->dwarf;
	struct debug_info *info = module->debug_info = must(calloc(1, sizeof(*info)));

	/* Unpacking libc's lines would cost each rank a good part of a second, and help nobody. */
	if (is_runtime_library(module->path))
		return NULL;
	info->dwarf = read_dwarf(module_open(module));
	if (!info->dwarf)
		info->dwarf = read_dwarf(open_debug_file(module));
	return info->dwarf;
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
	struct source_line call = { .function = "", .file = "" };
	Dwarf_Attribute attribute;
	Dwarf_Files *files;
	Dwarf_Word number;

	if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &number) == 0)
		call.line = number;
	if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_column, &attribute), &number) == 0)
		call.column = number;
	if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &number) == 0 &&
	    dwarf_getsrcfiles(unit, &files, NULL) == 0)
		call.file = or_empty(dwarf_filesrc(files, number, NULL, NULL));
	return call;
}

/* A function may be nested in a namespace, a class, a Fortran module or another function. */
static void list_functions(Dwarf_Die *parent, function_list *functions)
{
	Dwarf_Addr base, start, end;
	Dwarf_Die child;

	for (bool more = first_child(parent, &child); more; more = next_child(&child)) {
		const int tag = dwarf_tag(&child);

		for (ptrdiff_t at = 0; tag == DW_TAG_subprogram &&
				       (at = dwarf_ranges(&child, at, &base, &start, &end)) > 0;) {
			/* The linker leaves the functions that it dropped at address 0. */
			if (start)
				*APPEND(functions) = (struct function){ start, end, child };
		}
		if (tag != DW_TAG_inlined_subroutine && dwarf_haschildren(&child) > 0)
			list_functions(&child, functions);
	}
}

static bool find_function(struct debug_info *info, Dwarf_Die *unit, Dwarf_Addr address,
			  Dwarf_Die *function)
{
	bool added;
	function_list *functions = table_get(&info->functions, &unit->addr, sizeof(unit->addr),
					     sizeof(*functions), &added);

	if (added)
		list_functions(unit, functions);
	for (size_t i = 0; i < functions->count; i++) {
		if (address >= functions->items[i].start && address < functions->items[i].end) {
			*function = functions->items[i].entry;
			return true;
		}
	}
	return false;
}

/* Finds the child that holds the address. A block may have no addresses of its own. */
static bool find_scope(Dwarf_Die *parent, Dwarf_Addr address, Dwarf_Die *scope)
{
	Dwarf_Die child;

	for (bool more = first_child(parent, &child); more; more = next_child(&child)) {
		if (dwarf_haspc(&child, address) > 0) {
			*scope = child;
			return true;
		}
		if (dwarf_tag(&child) == DW_TAG_lexical_block && find_scope(&child, address, scope))
			return true;
	}
	return false;
}

static size_t scopes_in(struct module *module, Dwarf_Die unit, uint64_t address, Dwarf_Die *scopes,
			size_t most)
{
	size_t count = 2;

	scopes[0] = with_functions(unit);
	if (most < count || !find_function(module->debug_info, scopes, address, &scopes[1]))
		return 1;
	while (count < most && find_scope(&scopes[count - 1], address, &scopes[count]))
		count++;
	return count;
}

size_t source_scopes(struct module *module, uint64_t address, Dwarf_Die *scopes, size_t most)
{
	Dwarf *dwarf = source_dwarf(module);
	Dwarf_Die unit;

	if (!dwarf || !find_unit(dwarf, address, &unit))
		return 0;
	return scopes_in(module, unit, address, scopes, most);
}

static size_t debug_lines(struct module *module, uint64_t address, struct source_line *lines)
{
	Dwarf *dwarf = source_dwarf(module);
	Dwarf_Die unit, scopes[MOST_SCOPES], functions[INLINE_DEPTH + 1];
	size_t count = 0;
	int number = 0, column = 0;

	if (!dwarf || !find_unit(dwarf, address, &unit))
		return 1;

	Dwarf_Line *row = dwarf_getsrc_die(&unit, address);
	const size_t depth = scopes_in(module, unit, address, scopes, MOST_SCOPES);
	Dwarf_Attribute attribute;
	const char *directory = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));

	dwarf_lineno(row, &number);
	dwarf_linecol(row, &column);
	lines[0].file = or_empty(dwarf_linesrc(row, NULL, NULL));
	lines[0].line = (uint64_t)number;
	lines[0].column = (uint64_t)column;
	for (size_t i = 1; i < depth && count <= INLINE_DEPTH; i++) {
		const int tag = dwarf_tag(&scopes[i]);

		if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)
			functions[count++] = scopes[i];
	}
	if (count > INLINE_DEPTH)
		lines[0] = call_of(&scopes[0], &functions[--count]);
	lines[0].directory = directory;
	for (size_t i = 0; i < count; i++) {
		if (i > 0)
			lines[i] = call_of(&scopes[0], &functions[count - i]);
		lines[i].function = function_name(&functions[count - 1 - i]);
		lines[i].directory = directory;
	}
	return count ? count : 1;
}

/*
 * Where the pointer gets the call's result, or UINT64_MAX. The compiler may put other work first,
 * or tell only of the register that keeps it, and then its declaration on that line vouches for it.
 */
static Dwarf_Addr takes_result_at(Dwarf_Die *variable, uint64_t call, uint64_t line)
{
	Dwarf_Addr base, start, end, first = UINT64_MAX;
	Dwarf_Attribute location;
	Dwarf_Op *operations;
	Dwarf_Die type;
	size_t count;
	int declared = 0;

	if (dwarf_tag(variable) != DW_TAG_variable || !type_of(variable, &type) ||
	    !is_pointer(&type) || !dwarf_attr(variable, DW_AT_location, &location))
		return first;
	if (dwarf_getlocation_addr(&location, call, &operations, &count, 1) == 0)
		dwarf_decl_line(variable, &declared);
	for (ptrdiff_t at = 0; (at = dwarf_getlocations(&location, at, &base, &start, &end,
							&operations, &count)) > 0;) {
		if (start <= call || start >= first || count != 1)
			continue;
		if ((uint64_t)declared == line ||
		    (start <= call + LONGEST_MOVE && operations->atom == RESULT_REGISTER))
			first = start;
	}
	return first;
}

/* Where the scope's next call returns, with another result. */
static Dwarf_Addr next_return(Dwarf_Die *scope, uint64_t call)
{
	Dwarf_Addr next = UINT64_MAX, address;
	Dwarf_Attribute attribute;
	Dwarf_Die child;

	for (bool more = first_child(scope, &child); more; more = next_child(&child)) {
		const int tag = dwarf_tag(&child);
		const unsigned int name =
			tag == DW_TAG_GNU_call_site ? DW_AT_low_pc : DW_AT_call_return_pc;

		if (dwarf_formaddr(dwarf_attr(&child, name, &attribute), &address) != 0)
			address = next_return(&child, call);
		if (address > call + 1 && address < next)
			next = address;
	}
	return next;
}

const char *result_variable(struct module *module, uint64_t call, uint64_t line)
{
	Dwarf_Die scopes[MOST_SCOPES], child;
	const size_t depth = source_scopes(module, call, scopes, MOST_SCOPES);
	Dwarf_Addr first = depth > 1 ? next_return(&scopes[1], call) : 0;
	const char *name = NULL;

	for (size_t i = depth; i-- > 1;) {
		for (bool more = first_child(&scopes[i], &child); more; more = next_child(&child)) {
			const Dwarf_Addr start = takes_result_at(&child, call, line);

			if (start < first) {
				first = start;
				name = dwarf_diename(&child);
			}
		}
	}
	return name;
}

void source_lines_free(struct module *module)
{
	function_list *functions;

	if (!module->debug_info)
		return;
	for (size_t cursor = 0; (functions = table_next(&module->debug_info->functions, &cursor));)
		free(functions->items);
	table_free(&module->debug_info->functions);
	dwarf_end(module->debug_info->dwarf);
	free(module->debug_info);
}

#else

int open_debug_file(const struct module *module)
{
	(void)module;
	return -1;
}

const char *result_variable(struct module *module, uint64_t call, uint64_t line)
{
	(void)module;
	(void)call;
	(void)line;
	return NULL;
}

void source_lines_free(struct module *module)
{
	(void)module;
}

#endif

size_t source_lines(struct module *module, uint64_t address, struct source_line lines[INLINE_DEPTH])
{
	size_t count = 1;

	lines[0] = (struct source_line){ .function = "", .file = "" };
#ifdef HAVE_LIBDW
	count = debug_lines(module, address, lines);
#endif
	if (!*lines[count - 1].function) {
		const struct symbol *symbol = module_symbol(module, address);

		if (symbol)
			lines[count - 1].function = symbol->name;
	}
	return count;
}
