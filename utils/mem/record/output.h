/* SPDX-License-Identifier: BSD-3-Clause */
/* Says which run and rank this is, and makes its sample file. */
#ifndef MEM_OUTPUT_H
#define MEM_OUTPUT_H

#include "mem/format.h"

/* Fills in all but the source. The caller frees `command`. */
struct run_record describe_run(char **command);
/* Never replaces a file. Returns the descriptor, or -1 after a message. The caller frees `*path`.
 */
int create_sample_file(const char *directory, const struct run_record *run, char **path);

#endif
