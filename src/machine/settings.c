/* SPDX-License-Identifier: BSD-3-Clause */
/* The system settings that bear on counting. They are read, and never written. */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/sized.h"
#include "base/text.h"
#include "machine/pmu.h"

#define KERNEL_SETTINGS "/proc/sys/kernel/"

static int32_t freeze_on_smi(void)
{
	int32_t lowest = EVFIT_SETTING_UNKNOWN;
	const struct pmu *core;
	char text[16];

	for (size_t i = 0; (core = pmu_core(i)); i++)
		if (lowest != 0 && pmu_read(core, "freeze_on_smi", text, sizeof(text)))
			lowest = strcmp(text, "0") != 0;
	return lowest;
}

static int32_t user_access(void)
{
	return file_read_int(KERNEL_SETTINGS "perf_user_access", EVFIT_SETTING_UNKNOWN);
}

/* POWER's and s390's watchdogs run on timers. */
static bool watchdog_uses_the_pmu(void)
{
	const enum evfit_vendor vendor = evfit_cpu()->vendor;

	return pmu_core(0) && vendor != EVFIT_VENDOR_POWER && vendor != EVFIT_VENDOR_S390;
}

void evfit_read_settings(struct evfit_settings *settings, size_t size)
{
	const int32_t unknown = EVFIT_SETTING_UNKNOWN;
	struct evfit_settings found = {
		.paranoid = file_read_int(KERNEL_SETTINGS "perf_event_paranoid", unknown),
		.nmi_watchdog = file_read_int(KERNEL_SETTINGS "nmi_watchdog", unknown),
		.freeze_on_smi = freeze_on_smi(),
		.user_access = user_access(),
		.mlock_kb = file_read_int(KERNEL_SETTINGS "perf_event_mlock_kb", unknown),
	};

	found.watchdog_counters = found.nmi_watchdog == 1 && watchdog_uses_the_pmu();
	copy_sized(settings, size, &found, sizeof(found));
}

static bool pmu_allows_user_reads(void)
{
	const struct pmu *core = pmu_core(0);

	if (!core || core->kind != PMU_CORE)
		return false;
	return pmu_has(core, "format/rdpmc") ? user_access() == 1 : pmu_has(core, "rdpmc");
}

bool evfit_may_read_fast(void)
{
	/* Each new set asks. A stale yes is safe, since the event's own page has the last word. */
	static atomic_int allowed = -1;
	const char *choice = getenv("EVFIT_RDPMC");

	if (allowed < 0)
		allowed = pmu_allows_user_reads();
	return allowed && !(choice && strcmp(choice, "0") == 0);
}
