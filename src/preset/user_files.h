/* SPDX-License-Identifier: BSD-3-Clause */
/* The user's presets, events and metrics, from the files that the environment names. */
#ifndef EVFIT_PRESET_USER_FILES_H
#define EVFIT_PRESET_USER_FILES_H

#include "preset/definition.h"

/* It lasts as long as the process, since another thread may be using it. */
struct user_files {
	struct definition *definitions; /* in the files' order, with each name once */
	char unreadable[512];		/* why a file could not be read; otherwise empty */
	char first_fault[640];
	int faults;
};

/* The first call reads the files. NULL without memory. */
const struct user_files *user_files(void);
/* The same, but it reads them again if they or the variables have changed. */
const struct user_files *user_files_refresh(void);
/* EVFIT_OK unless a file could not be read. It takes NULL too. */
int user_files_check(const struct user_files *files);

#endif
