/* SPDX-License-Identifier: BSD-3-Clause */
/* Finds evfit's own files, wherever the installation or the build tree is, and preloads them. */
#ifndef UTILS_INSTALLATION_H
#define UTILS_INSTALLATION_H

/*
 * The absolute path of a readable file, given from $(libdir)/evfit, which is lib/evfit in the
 * build tree. The caller frees it. NULL after a message.
 */
char *installed_file(const char *name);

/* Puts a directory or file first in a variable such as PATH. These return an exit status. */
int prepend_path(const char *variable, const char *path);
/* For the programs that evfit starts from now on. What LD_PRELOAD holds already is kept. */
int preload(const char *library);

#endif
