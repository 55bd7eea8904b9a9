/* SPDX-License-Identifier: BSD-3-Clause */
/* What keeps this user from measuring on this machine, and how to mend it. */
#include "diagnosis.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "catalog.h"
#include "message.h"
#include "refusal.h"

#define PMU_DIRECTORY "/sys/bus/event_source/devices"
#define KERNEL_EVENT "page-faults:k"

const struct counter_set counter_sets[] = {
	{ 0x02, "basic", "Cycles, instructions and L1 misses" },
	{ 0x04, "problem-state", "User-mode cycles and instructions" },
	{ 0x08, "crypto", NULL },
	{ 0x01, "extended", "L2, L3 and TLB events" },
	{ 0x20, "MT-diagnostic", NULL },
	{ 0 },
};

/* These two take over the allocated texts of their arguments. */
static void add(struct problem **list, const char *id, const char *summary,
		struct evfit_refusal refusal)
{
	while (*list)
		list = &(*list)->next;
	*list = must(malloc(sizeof(**list)));
	**list = (struct problem){ .id = id, .summary = summary, .refusal = refusal };
}

static struct evfit_refusal because(const char *cause, const char *fix)
{
	return (struct evfit_refusal){ .status = EVFIT_EUNSUPPORTED, .cause = cause, .fix = fix };
}

static void check_counter_sets(struct problem **list)
{
	const struct evfit_cpumf *cpumf = evfit_cpumf();

	for (const struct counter_set *set = counter_sets; set->bit; set++) {
		if (!set->needed_for || cpumf->authorisation & set->bit)
			continue;
		add(list, "counter-set", format_text("%s cannot be counted", set->needed_for),
		    because(format_text("this partition is not authorised for the %s counter set",
					set->name),
			    format_text(
				    "on the HMC, enable \"%s counter set authorization control\" "
				    "under Security in the partition's activation profile",
				    set->name)));
	}
	if (!evfit_cpu()->generation)
		add(list, "unknown-cpu", format_text("Only the basic presets and metrics exist"),
		    because(format_text("evfit has no counter table for machine type %u",
					evfit_cpu()->machine_type),
			    format_text("upgrade evfit, or give counters by number, as in "
					"cpum_cf/event=143/")));
}

static void check_tables(struct problem **list)
{
	if (native_table())
		return;
	add(list, "unknown-cpu", format_text("This CPU's own event names are missing"),
	    because(format_text("libpfm4 has no table for it, so the presets come from the "
				"kernel's generic events"),
		    format_text("build evfit on a newer PAPI (configure --with-papi=...), or give "
				"events by code, as in r00c0")));
}

static void check_settings(struct problem **list, const struct evfit_settings *settings)
{
	if (settings->watchdog_counters > 0)
		add(list, "nmi-watchdog", format_text("One counter is taken"),
		    because(format_text("the NMI watchdog holds it on every CPU"),
			    format_text("sudo sysctl kernel.nmi_watchdog=0")));
	if (settings->freeze_on_smi == 0)
		add(list, "freeze-on-smi",
		    format_text("Counts include system management mode, and SMI_CYCLES is refused"),
		    because(format_text("freeze_on_smi is 0"),
			    format_text("echo 1 | sudo tee " PMU_DIRECTORY "/cpu*/freeze_on_smi")));
}

static bool has_user_access_bit(void)
{
	const struct evfit_pmu *pmu;
	bool found = false;

	for (size_t i = 0; !found && (pmu = evfit_pmu(i)); i++) {
		char *path = format_text(PMU_DIRECTORY "/%s/format/rdpmc", pmu->name);

		found = pmu->core && access(path, F_OK) == 0;
		free(path);
	}
	return found;
}

static void check_core_pmu(struct problem **list)
{
	const struct evfit_settings settings = evfit_settings();

	if (evfit_cpu()->vendor == EVFIT_VENDOR_S390) {
		check_counter_sets(list);
		return;
	}
	if (evfit_check("cycles", NULL) != EVFIT_OK) {
		add(list, "cycles", format_text("Cycles cannot be counted"),
		    keep_refusal("cycles"));
		return;
	}
	check_tables(list);
	check_settings(list, &settings);
	if (settings.user_access == 0 && has_user_access_bit())
		add(list, "user-access", format_text("Each read costs a system call"),
		    because(format_text("kernel.perf_user_access is 0"),
			    format_text("sudo sysctl kernel.perf_user_access=1")));
}

static void add_user_only(struct problem **list)
{
	const char *lost =
		evfit_cpumf()->counters
			? "Only user-mode cycles and instructions can be counted in hardware"
			: "Kernel mode cannot be counted";
	struct evfit_refusal refusal = keep_refusal(KERNEL_EVENT);
	int32_t paranoid = evfit_settings().paranoid;

	if (refusal.status == EVFIT_EPERMISSION && paranoid >= 2) {
		free_refusal(&refusal);
		refusal = because(
			format_text("perf_event_paranoid is %d, and this user lacks CAP_PERFMON",
				    paranoid),
			format_text("sudo sysctl kernel.perf_event_paranoid=1"));
	}
	add(list, "user-only", format_text("%s", lost), refusal);
}

static void check_sampling_hardware(struct problem **list, const struct evfit_refusal *refusal)
{
	if (!refusal || refusal->status != EVFIT_EPERMISSION)
		return;
	add(list, "sampling-permission",
	    format_text("Only permission keeps you from the sampling hardware, which adds cache "
			"levels and latencies to evfit mem"),
	    because(format_text("%s", refusal->cause), format_text("%s", refusal->fix)));
}

struct problem *diagnose(const struct evfit_sample_source *memory)
{
	struct problem *list = NULL;

	if (evfit_permitted_domains() < 0) {
		add(&list, "no-access", format_text("Nothing can be counted"), keep_refusal(NULL));
		return list;
	}

	bool has_pmu = evfit_require_core_pmu() == EVFIT_OK;

	if (!has_pmu)
		add(&list, "no-pmu", format_text("Hardware events cannot be counted"),
		    keep_refusal(NULL));
	if (evfit_check(KERNEL_EVENT, NULL) != EVFIT_OK)
		add_user_only(&list);
	if (has_pmu)
		check_core_pmu(&list);
	if (memory)
		check_sampling_hardware(&list, memory->hardware);
	return list;
}

void free_problems(struct problem *problems)
{
	while (problems) {
		struct problem *next = problems->next;

		free((char *)problems->summary);
		free_refusal(&problems->refusal);
		free(problems);
		problems = next;
	}
}
