/* SPDX-License-Identifier: BSD-3-Clause */
/* Makes directories. */
#ifndef EVFIT_BASE_DIRECTORY_H
#define EVFIT_BASE_DIRECTORY_H

/* Like mkdir -p, and the ranks of a job may race to do it. Returns 0 or an errno. */
int make_directories(const char *path);

#endif
