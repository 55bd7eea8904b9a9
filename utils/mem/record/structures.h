/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads structures and their fields from debug information. It needs libdw. */
#ifndef MEM_STRUCTURES_H
#define MEM_STRUCTURES_H

#include <elfutils/libdw.h>

#include "mem/format.h"
#include "mem/table.h"

struct structure {
	struct type_record record;
	ARRAY(struct field_record) fields; /* those of nested structures too, as "position.x" */
	uint64_t number;		   /* in the sample file; missing until it is written */
};

/* Starts out zeroed. */
struct structures {
	struct table by_entry, by_signature, texts;
};

/* The type that `entry` has or refers to, without typedefs and qualifiers. They may be the same. */
bool type_of(Dwarf_Die *entry, Dwarf_Die *type);
bool is_pointer(Dwarf_Die *type);
bool is_structure(Dwarf_Die *type);

/*
 * `type`, or its elements if it is an array. NULL unless that is a structure of several fields and
 * a fixed size. Equal structures of different units are one.
 */
struct structure *structure_of(struct structures *structures, Dwarf_Die type);
void structures_free(struct structures *structures);

#endif
