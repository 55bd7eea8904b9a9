// SPDX-License-Identifier: BSD-3-Clause
// Makes libpfm4, which asks the real CPU what it is, find the simulated one.
/*
 * LIBPFM_FORCE_PMU alone will not do: it activates one PMU and no other, not even perf. But a PMU
 * stays active across pfm_terminate(). So the simulated machine's are forced one at a time, and
 * the library is then started with all the rest disabled.
 */
#include <perfmon/pfmlib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model.h"

enum {
	MAX_PMU_ID = 2048,
	MAX_WANTED = 256,
	MAX_DISABLED = 16384
};

static struct {
	__typeof__(pfm_initialize) *initialize;
	__typeof__(pfm_terminate) *terminate;
	__typeof__(pfm_get_pmu_info) *get_pmu_info;
} real;

/* RTLD_NEXT does not see a library that came with a dlopen()ed one. */
static void find_library(void)
{
	void *library = dlopen("libpfm.so.4", RTLD_LAZY | RTLD_NOLOAD);

	if (!library)
		library = RTLD_NEXT;
	*(void **)&real.initialize = dlsym(library, "pfm_initialize");
	*(void **)&real.terminate = dlsym(library, "pfm_terminate");
	*(void **)&real.get_pmu_info = dlsym(library, "pfm_get_pmu_info");
}

static void start_forced(const char *pmu)
{
	setenv("LIBPFM_FORCE_PMU", pmu, 1);
	real.initialize();
	unsetenv("LIBPFM_FORCE_PMU");
}

/* The list matches substrings, so one letter that no wanted name has stands for many names. */
static void disable_all_but(const char *wanted)
{
	static char list[MAX_DISABLED];
	char letters[MAX_NAME] = "";
	int length = 0;

	for (const char *letter = "abcdefghijklmnopqrstuvwxyz"; *letter; letter++) {
		if (!strchr(wanted, *letter)) {
			letters[length / 2] = *letter;
			length += sprintf(list + length, "%c,", *letter);
		}
	}
	start_forced("none");
	for (int id = 0; id < MAX_PMU_ID && length < MAX_DISABLED - MAX_NAME; id++) {
		pfm_pmu_info_t info = { .size = sizeof(info) };

		if (real.get_pmu_info((pfm_pmu_t)id, &info) == PFM_SUCCESS &&
		    !strpbrk(info.name, letters) && !strstr(wanted, info.name))
			length += snprintf(list + length, MAX_NAME, "%s,", info.name);
	}
	real.terminate();
	setenv("LIBPFM_DISABLED_PMUS", list, 1);
}

static void activate_simulated_pmus(void)
{
	char pmus[MAX_WANTED], wanted[2 * MAX_WANTED], *rest = pmus;

	snprintf(wanted, sizeof(wanted), "perf_raw %s", setting_text("libpfm", pmus, sizeof(pmus)));
	/* Drop an inherited list. An unset variable would leave libpfm4 with a stale pointer. */
	setenv("LIBPFM_DISABLED_PMUS", "", 1);
	for (const char *pmu; (pmu = strsep(&rest, " ")) && *pmu;) {
		start_forced(pmu);
		real.terminate();
	}
	disable_all_but(wanted);
	/* From 4.13 on, only this puts a PMU that was not detected on the list that is searched. */
	setenv("LIBPFM_ENCODE_INACTIVE", "1", 1);
}

EXPORT pfm_err_t pfm_initialize(void)
{
	if (!real.initialize) {
		find_library();
		activate_simulated_pmus();
	}
	return real.initialize();
}
