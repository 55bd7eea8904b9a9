/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads structures and their fields from debug information. It needs libdw. */
#include <config.h>

#include "mem/table.h"

#ifdef HAVE_LIBDW

#include "structures.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "message.h"
#include "scopes.h"

enum {
	DEEPEST_NESTING = 8,
	MOST_FIELDS = 2048,
};

struct reading {
	struct table *texts;
	struct structure structure;
	bool is_open_ended; /* it ends in an array whose length the allocation decides */
};

bool type_of(Dwarf_Die *entry, Dwarf_Die *type)
{
	Dwarf_Attribute attribute;

	return dwarf_formref_die(dwarf_attr_integrate(entry, DW_AT_type, &attribute), type) &&
	       dwarf_peel_type(type, type) == 0;
}

bool is_pointer(Dwarf_Die *type)
{
	const int tag = dwarf_tag(type);

	return tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type ||
	       tag == DW_TAG_rvalue_reference_type;
}

bool is_structure(Dwarf_Die *type)
{
	return dwarf_tag(type) == DW_TAG_structure_type || dwarf_tag(type) == DW_TAG_class_type;
}

static bool number_at(Dwarf_Die *entry, unsigned int name, Dwarf_Word *number)
{
	Dwarf_Attribute attribute;

	return dwarf_formudata(dwarf_attr(entry, name, &attribute), number) == 0;
}

/* False for what has no fixed place in each object: static members and virtual bases. */
static bool locate(Dwarf_Die *member, Dwarf_Die *type, struct field_record *field)
{
	Dwarf_Word bit, bits;

	if (dwarf_hasattr(member, DW_AT_declaration))
		return false;
	if (number_at(member, DW_AT_data_bit_offset, &bit) &&
	    number_at(member, DW_AT_bit_size, &bits)) {
		field->offset = bit / 8;
		field->size = (bit % 8 + bits + 7) / 8;
		return true;
	}
	if (dwarf_aggregate_size(type, &field->size) != 0)
		field->size = 0;
	return number_at(member, DW_AT_data_member_location, &field->offset);
}

/* The insides of std::string or std::atomic tell the programmer less than the member's name. */
static bool has_own_fields(Dwarf_Die *type)
{
	const char *file = dwarf_decl_file(type);

	return is_structure(type) && !(file && strstr(file, "/include/c++/")) &&
	       !(file && strncmp(file, "/usr/include/", strlen("/usr/include/")) == 0);
}

static const char *take(struct table *texts, char *text)
{
	const char *kept = table_intern(texts, text);

	free(text);
	return kept;
}

/* As in `double values[]`, and the older `double values[1]`. Fortran's descriptors are not. */
static bool is_open_ended(Dwarf_Die *type, uint64_t size)
{
	Dwarf_Die element;
	Dwarf_Word element_size;

	return dwarf_tag(type) == DW_TAG_array_type && !dwarf_hasattr(type, DW_AT_data_location) &&
	       type_of(type, &element) && dwarf_aggregate_size(&element, &element_size) == 0 &&
	       size <= element_size;
}

/* `outer` has the offset of `type` in the whole, and what goes before its fields' names. */
static void read_members(struct reading *reading, Dwarf_Die *type, struct field_record outer,
			 int depth)
{
	Dwarf_Die member, member_type;

	for (bool more = first_child(type, &member); more; more = next_child(&member)) {
		const bool is_base = dwarf_tag(&member) == DW_TAG_inheritance;
		const char *name = dwarf_diename(&member);
		struct field_record field = { .name = outer.name };

		if ((!is_base && dwarf_tag(&member) != DW_TAG_member) ||
		    !type_of(&member, &member_type) || !locate(&member, &member_type, &field) ||
		    reading->structure.fields.count == MOST_FIELDS)
			continue;
		field.offset += outer.offset;
		if (depth < DEEPEST_NESTING && (is_base || has_own_fields(&member_type))) {
			if (name)
				field.name = take(reading->texts,
						  format_text("%s%s.", outer.name, name));
			read_members(reading, &member_type, field, depth + 1);
			continue;
		}
		field.name = take(reading->texts,
				  format_text("%s%s", outer.name, name ? name : "(union)"));
		*APPEND(&reading->structure.fields) = field;
		reading->is_open_ended = is_open_ended(&member_type, field.size);
	}
}

static int compare_fields(const void *left, const void *right)
{
	const struct field_record *a = left, *b = right;

	return a->offset != b->offset ? ORDER(a->offset, b->offset) : strcmp(a->name, b->name);
}

/* Bit fields that share a byte become one field. One without a size reaches to the next. */
static void settle_fields(struct reading *reading)
{
	struct structure *structure = &reading->structure;
	struct field_record *kept = structure->fields.items;

	SORT(&structure->fields, compare_fields);
	for (size_t i = 1; i < structure->fields.count; i++) {
		const struct field_record next = structure->fields.items[i];

		if (!kept->size)
			kept->size = next.offset - kept->offset;
		if (next.offset >= kept->offset + kept->size) {
			*++kept = next;
			continue;
		}
		kept->name = take(reading->texts, format_text("%s, %s", kept->name, next.name));
		RAISE(kept->size, next.offset + next.size - kept->offset);
	}
	if (!kept->size)
		kept->size = structure->record.size - kept->offset;
	structure->fields.count = (size_t)(kept - structure->fields.items) + 1;
}

static uint64_t signature_of(const struct structure *structure)
{
	uint64_t hash = text_hash(structure->record.name) + (structure->record.size << 32);

	for (size_t i = 0; i < structure->fields.count; i++) {
		const struct field_record *field = &structure->fields.items[i];

		hash = (hash ^ text_hash(field->name) ^ field->offset << 32) * 0x100000001b3;
	}
	return hash;
}

static struct structure *read_structure(struct structures *structures, Dwarf_Die *type)
{
	const char *name = dwarf_diename(type);
	struct reading reading = { .texts = &structures->texts, .structure.number = MISSING };
	struct structure *structure = &reading.structure, *known = NULL;

	structure->record.name = name ? name : "a structure";
	if (number_at(type, DW_AT_byte_size, &structure->record.size) && structure->record.size)
		read_members(&reading, type, (struct field_record){ .name = "" }, 0);
	if (structure->fields.count > 1 && !reading.is_open_ended) {
		bool added;

		settle_fields(&reading);
		structure->record.signature = signature_of(structure);
		known = table_get(&structures->by_signature, &structure->record.signature,
				  sizeof(uint64_t), sizeof(*known), &added);
		if (added) {
			*known = *structure;
			return known;
		}
	}
	free(structure->fields.items);
	return known;
}

struct structure *structure_of(struct structures *structures, Dwarf_Die type)
{
	for (int depth = 0; depth < DEEPEST_NESTING && dwarf_tag(&type) == DW_TAG_array_type;
	     depth++) {
		if (!type_of(&type, &type))
			return NULL;
	}
	if (!is_structure(&type))
		return NULL;
	bool added;
	struct structure **known = table_get(&structures->by_entry, &type.addr, sizeof(type.addr),
					     sizeof(void *), &added);

	if (added)
		*known = read_structure(structures, &type);
	return *known;
}

void structures_free(struct structures *structures)
{
	struct structure *structure;

	for (size_t cursor = 0; (structure = table_next(&structures->by_signature, &cursor));)
		free(structure->fields.items);
	table_free(&structures->by_entry);
	table_free(&structures->by_signature);
	table_free(&structures->texts);
}

#endif
