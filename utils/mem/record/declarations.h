/* SPDX-License-Identifier: BSD-3-Clause */
/* Finds in debug information the type of what lies in a global or a block. It needs libdw. */
#ifndef MEM_DECLARATIONS_H
#define MEM_DECLARATIONS_H

#include "sites.h"
#include "structures.h"

/* Starts out zeroed. */
struct declarations {
	struct table modules; /* those whose globals have been listed */
	struct table by_address, by_name;
};

/* The type of the global that starts at this address. */
bool global_type(struct declarations *declarations, struct module *module, uint64_t address,
		 Dwarf_Die *type);
/* What a container allocated there, or what the site's variable points to. */
bool allocated_type(struct declarations *declarations, const struct call_site *site,
		    Dwarf_Die *type);
/* The largest structure that a variable says this register points to, at this instruction. */
struct structure *structure_in_register(struct structures *structures, struct code code,
					unsigned int number);
void declarations_free(struct declarations *declarations);

#endif
