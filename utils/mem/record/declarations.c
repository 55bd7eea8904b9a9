/* SPDX-License-Identifier: BSD-3-Clause */
/* Finds in debug information the type of what lies in a global or a block. It needs libdw. */
#include <config.h>

#include "mem/table.h"

#ifdef HAVE_LIBDW

#include "declarations.h"

#include <ctype.h>
#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "message.h"
#include "scopes.h"
#include "variables.h"

enum {
	MOST_SCOPES = 96,
	DEEPEST_NESTING = 16,
	/* A block's variable is sought in this many functions, from the allocator outwards. */
	FUNCTIONS_SEARCHED = 4,
	LONGEST_NAME = 255,
};

struct name_key {
	const struct module *module;
	char name[LONGEST_NAME + 1];
};

static bool static_address(Dwarf_Die *variable, Dwarf_Addr *address)
{
	Dwarf_Attribute location, indexed;
	Dwarf_Op *operation;
	size_t count;

	if (!dwarf_attr(variable, DW_AT_location, &location) ||
	    dwarf_getlocation(&location, &operation, &count) != 0 || count != 1)
		return false;
	*address = operation->number;
	if (operation->atom == DW_OP_addrx || operation->atom == DW_OP_GNU_addr_index)
		return dwarf_getlocation_attr(&location, operation, &indexed) == 0 &&
		       dwarf_formaddr(&indexed, address) == 0;
	return operation->atom == DW_OP_addr;
}

/* A name that several globals have tells no type. */
struct global {
	Dwarf_Die variable;
	Dwarf_Addr address;
	bool is_ambiguous;
};

static struct global *global_named(struct declarations *declarations, const struct module *module,
				   const char *name)
{
	struct name_key key = { .module = module };
	const size_t length = strnlen(name, LONGEST_NAME);

	memcpy(key.name, name, length);
	return table_get(&declarations->by_name, &key, offsetof(struct name_key, name) + length,
			 sizeof(struct global), NULL);
}

static Dwarf_Die *global_at(struct declarations *declarations, const struct module *module,
			    uint64_t address)
{
	const uint64_t key[] = { (uintptr_t)module, address };

	return table_get(&declarations->by_address, key, sizeof(key), sizeof(Dwarf_Die), NULL);
}

static void list_global(struct declarations *declarations, const struct module *module,
			Dwarf_Die *variable)
{
	const char *name = dwarf_diename(variable);
	Dwarf_Addr address;

	if (!name || !static_address(variable, &address))
		return;
	struct global *global = global_named(declarations, module, name);

	global->is_ambiguous |= global->variable.addr && global->address != address;
	global->address = address;
	global->variable = *global_at(declarations, module, address) = *variable;
}

static void list_globals_in(struct declarations *declarations, const struct module *module,
			    Dwarf_Die *parent)
{
	Dwarf_Die child;

	for (bool more = first_child(parent, &child); more; more = next_child(&child)) {
		const int tag = dwarf_tag(&child);

		if (tag == DW_TAG_variable)
			list_global(declarations, module, &child);
		else if (tag == DW_TAG_namespace || tag == DW_TAG_module ||
			 tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block)
			list_globals_in(declarations, module, &child);
	}
}

static void list_globals(struct declarations *declarations, struct module *module)
{
	Dwarf *dwarf = source_dwarf(module);
	Dwarf_Die unit, split;
	uint8_t kind;
	bool added;

	table_get(&declarations->modules, &module, sizeof(void *), 0, &added);
	for (Dwarf_CU *at = NULL;
	     added && dwarf && dwarf_get_units(dwarf, at, &at, NULL, &kind, &unit, &split) == 0;) {
		if (kind == DW_UT_skeleton && split.addr)
			list_globals_in(declarations, module, &split);
		else if (kind == DW_UT_compile)
			list_globals_in(declarations, module, &unit);
	}
}

bool global_type(struct declarations *declarations, struct module *module, uint64_t address,
		 Dwarf_Die *type)
{
	list_globals(declarations, module);

	Dwarf_Die *variable = global_at(declarations, module, address);

	return variable->addr && type_of(variable, type);
}

static bool is_variable(Dwarf_Die *entry)
{
	return dwarf_tag(entry) == DW_TAG_variable || dwarf_tag(entry) == DW_TAG_formal_parameter;
}

static bool is_named(Dwarf_Die *entry, const char *name)
{
	const char *own = dwarf_diename(entry);

	return own && strcmp(own, name) == 0;
}

/* One step from a pointer, an array, a std::vector or a smart pointer to what it holds. */
static bool step_inside(Dwarf_Die *type)
{
	const char *name = dwarf_diename(type);
	Dwarf_Die child;

	if (is_pointer(type) || dwarf_tag(type) == DW_TAG_array_type)
		return type_of(type, type);
	if (!name || !(text_after(name, "vector<") || text_after(name, "unique_ptr<")))
		return false;
	for (bool more = first_child(type, &child); more; more = next_child(&child)) {
		if (dwarf_tag(&child) == DW_TAG_template_type_parameter)
			return type_of(&child, type);
	}
	return false;
}

static bool member_type(Dwarf_Die structure, const char *name, Dwarf_Die *type, int depth)
{
	Dwarf_Die child, base;

	while (depth++ < DEEPEST_NESTING && step_inside(&structure))
		continue;
	for (bool more = first_child(&structure, &child); more; more = next_child(&child)) {
		if (dwarf_tag(&child) == DW_TAG_member && is_named(&child, name))
			return type_of(&child, type);
		if (depth < DEEPEST_NESTING && dwarf_tag(&child) == DW_TAG_inheritance &&
		    type_of(&child, &base) && member_type(base, name, type, depth))
			return true;
	}
	return false;
}

static bool type_in_scope(Dwarf_Die *scope, const char *name, Dwarf_Die *type)
{
	Dwarf_Die child, self;

	for (bool more = first_child(scope, &child); more; more = next_child(&child)) {
		if (is_variable(&child) && is_named(&child, name))
			return type_of(&child, type);
	}
	for (bool more = first_child(scope, &child); more; more = next_child(&child)) {
		if (is_variable(&child) && is_named(&child, "this") && type_of(&child, &self))
			return member_type(self, name, type, 0);
	}
	return false;
}

/* A variable as the source spells it, such as `*out`, `rows[i]`, `grid->cells` or `mesh%nodes`. */
struct expression {
	const char *rest;
	bool is_fortran;
	char name[LONGEST_NAME + 1];
	size_t steps; /* the subscripts after the name */
};

static bool is_in_name(char letter)
{
	return isalnum((unsigned char)letter) || letter == '_';
}

static bool next_name(struct expression *expression)
{
	const char *at = expression->rest + strspn(expression->rest, "*&(.->% ");
	size_t length = 0;
	int depth = 0;

	for (; is_in_name(*at) && length < LONGEST_NAME; at++)
		expression->name[length++] =
			(char)(expression->is_fortran ? tolower((unsigned char)*at) : *at);
	if (!length)
		return false;
	expression->name[length] = '\0';
	expression->steps = 0;
	for (; *at && (depth || strchr("[()", *at)); at++) {
		expression->steps += !depth && *at == '[';
		if (*at == '[' || *at == '(')
			depth++;
		else if (depth && (*at == ']' || *at == ')'))
			depth--;
	}
	expression->rest = at;
	return true;
}

/* From the type of the expression's first name to that of what the whole points to. */
static bool follow(struct expression expression, size_t stars, Dwarf_Die *type)
{
	while (next_name(&expression)) {
		if (!member_type(*type, expression.name, type, 0))
			return false;
	}
	if (dwarf_tag(type) == DW_TAG_reference_type && !type_of(type, type))
		return false;
	for (size_t i = 0; i <= stars + expression.steps; i++) {
		if (!step_inside(type))
			return false;
	}
	return !*expression.rest;
}

static bool is_function(Dwarf_Die *scope)
{
	return dwarf_tag(scope) == DW_TAG_subprogram ||
	       dwarf_tag(scope) == DW_TAG_inlined_subroutine;
}

/* That of std::allocator<T>, which returns a T *. */
static bool is_allocator(Dwarf_Die *function, Dwarf_Die *type)
{
	return is_named(function, "allocate") && type_of(function, type) && is_pointer(type) &&
	       type_of(type, type);
}

/* An inlined function lists only the variables that still have a place; its origin has all. */
static bool local_type(Dwarf_Die *scope, const char *name, Dwarf_Die *type)
{
	Dwarf_Attribute attribute;
	Dwarf_Die origin;

	return type_in_scope(scope, name, type) ||
	       (dwarf_formref_die(dwarf_attr(scope, DW_AT_abstract_origin, &attribute), &origin) &&
		type_in_scope(&origin, name, type));
}

static bool is_library_function(Dwarf_Die *function)
{
	const char *file = dwarf_decl_file(function);

	return file && strstr(file, "/include/c++/");
}

struct search {
	struct expression expression;
	size_t stars;
	int functions;	       /* of the program's, that have been searched */
	struct module *module; /* of the first of them */
};

/* A wrapper may have a variable of the same name, which is no pointer to a structure. */
static bool search_frame(struct search *search, struct code code, Dwarf_Die *type)
{
	Dwarf_Die scopes[MOST_SCOPES];

	for (size_t i = source_scopes(code.module, code.address, scopes, MOST_SCOPES);
	     i-- > 1 && search->functions < FUNCTIONS_SEARCHED;) {
		if (is_function(&scopes[i]) && !search->functions && is_allocator(&scopes[i], type))
			return true;
		if (local_type(&scopes[i], search->expression.name, type) &&
		    follow(search->expression, search->stars, type) &&
		    !(dwarf_tag(type) == DW_TAG_base_type && dwarf_bytesize(type) == 1))
			return true;
		if (is_function(&scopes[i]) && !is_library_function(&scopes[i]) &&
		    !search->functions++)
			search->module = code.module;
	}
	return false;
}

bool allocated_type(struct declarations *declarations, const struct call_site *site,
		    Dwarf_Die *type)
{
	const char *variable = site->description.variable, *file = site->description.place.file;
	struct search search = {
		.expression = { .rest = variable, .is_fortran = file && is_fortran(file) },
		.stars = strspn(variable, "*"),
	};

	next_name(&search.expression);
	for (size_t i = 0; i < site->depth && search.functions < FUNCTIONS_SEARCHED; i++) {
		if (site->frames[i].module && search_frame(&search, site->frames[i], type))
			return true;
	}
	if (!search.module || !*search.expression.name)
		return false;
	list_globals(declarations, search.module);

	struct global *global = global_named(declarations, search.module, search.expression.name);

	return global->variable.addr && !global->is_ambiguous && type_of(&global->variable, type) &&
	       follow(search.expression, search.stars, type);
}

/* The type of what the register points to, if the variable is that pointer or is what it points to.
 */
static bool target_of_register(Dwarf_Die *variable, uint64_t address, unsigned int number,
			       Dwarf_Die *type)
{
	Dwarf_Attribute location;
	Dwarf_Op *operations;
	size_t count;

	if (!dwarf_attr(variable, DW_AT_location, &location) ||
	    dwarf_getlocation_addr(&location, address, &operations, &count, 1) != 1 || count != 1 ||
	    !type_of(variable, type))
		return false;
	if (operations->atom == DW_OP_reg0 + number)
		return is_pointer(type) && type_of(type, type);
	return operations->atom == DW_OP_breg0 + number && operations->number == 0;
}

struct structure *structure_in_register(struct structures *structures, struct code code,
					unsigned int number)
{
	Dwarf_Die scopes[MOST_SCOPES], child, type;
	struct structure *largest = NULL;

	if (number > DW_OP_reg31 - DW_OP_reg0)
		return NULL;
	for (size_t i = source_scopes(code.module, code.address, scopes, MOST_SCOPES); i-- > 1;) {
		for (bool more = first_child(&scopes[i], &child); more; more = next_child(&child)) {
			if (!is_variable(&child) ||
			    !target_of_register(&child, code.address, number, &type))
				continue;
			struct structure *found = structure_of(structures, type);

			if (found && (!largest || found->record.size > largest->record.size))
				largest = found;
		}
	}
	return largest;
}

void declarations_free(struct declarations *declarations)
{
	table_free(&declarations->modules);
	table_free(&declarations->by_address);
	table_free(&declarations->by_name);
}

#endif
