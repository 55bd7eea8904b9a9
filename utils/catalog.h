/* SPDX-License-Identifier: BSD-3-Clause */
/* What the subcommands need to know about names. */
#ifndef UTILS_CATALOG_H
#define UTILS_CATALOG_H

#include <evfit.h>

#include "event/memory_names.h"

/* Reads the user's files of definitions, and warns of faulty lines. Returns an exit status. */
int catalog_open(void);

/* The name of libpfm4's table for this CPU, or NULL. */
const char *native_table(void);
/* What follows libpfm4's "table::", which users may leave out. */
const char *without_table(const char *name);

#endif
