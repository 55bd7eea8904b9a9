/* SPDX-License-Identifier: BSD-3-Clause */
/* A module's debug information, for builds with libdw. Addresses are those that the linker gave. */
#ifndef MEM_SCOPES_H
#define MEM_SCOPES_H

#include <elfutils/libdw.h>

#include "module.h"

static inline bool first_child(Dwarf_Die *parent, Dwarf_Die *child)
{
	return dwarf_child(parent, child) == 0;
}

static inline bool next_child(Dwarf_Die *child)
{
	return dwarf_siblingof(child, child) == 0;
}

/* NULL if it has none. It lasts as long as the module. */
Dwarf *source_dwarf(struct module *module);
/* The unit, then each scope down to the innermost around the address. Returns how many. */
size_t source_scopes(struct module *module, uint64_t address, Dwarf_Die *scopes, size_t most);

#endif
