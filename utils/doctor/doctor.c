/* SPDX-License-Identifier: BSD-3-Clause */
/* evfit doctor: one screen on what this user can measure here. */
#include <config.h>

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "catalog.h"
#include "commands.h"
#include "findings.h"
#include "message.h"
#include "refusal.h"
#include "system_papi.h"
#include "terminal.h"
#include "words.h"

static const char help[] =
	"Usage: evfit doctor [--json]\n"
	"Shows what you can measure on this machine, and the cause and the fix of each problem.\n"
	"It changes nothing.\n\n"
	"      --json  write JSON\n"
	"  -h, --help  show this help\n\n"
	"Exits with 1 if nothing can be counted.\n";

enum {
	LABEL_WIDTH = 16
};

PRINTF_LIKE(2) static void fact(const char *label, const char *format, ...)
{
	char text[1024];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	printf("%s%-*s%s", style_on(stdout, STYLE_HEADING), LABEL_WIDTH, label, style_off(stdout));
	print_folded(stdout, LABEL_WIDTH, text);
}

/* Frees the words. */
static void fact_list(const char *label, struct words *words)
{
	char *text = words_join(words, ", ");

	fact(label, "%s", words->count ? text : "none");
	free(text);
	words_free(words);
}

/* A server has a hundred PMUs such as uncore_cha_17, which all count as uncore_*. */
static void print_pmus(const char *label, bool core)
{
	const struct evfit_pmu *pmu;
	struct words names = { 0 };

	for (size_t i = 0; (pmu = evfit_pmu(i)); i++) {
		bool numbered = !core && isdigit((unsigned char)pmu->name[strlen(pmu->name) - 1]);
		const char *rest = strncmp(pmu->name, "uncore_", 7) == 0 ? strchr(pmu->name, '_')
				   : numbered				 ? strrchr(pmu->name, '_')
									 : NULL;

		if (pmu->core != core)
			continue;
		if (rest) {
			char *family = format_text("%.*s_*", (int)(rest - pmu->name), pmu->name);

			words_intern(&names, family);
			free(family);
		} else {
			words_intern(&names, pmu->name);
		}
	}
	fact_list(label, &names);
}

static void print_cpumf(void)
{
	const struct evfit_cpumf *cpumf = evfit_cpumf();
	struct words sets = authorised_sets();

	fact("CPU-MF counters", "versions %u and %u, authorisation 0x%04x", cpumf->first_version,
	     cpumf->second_version, cpumf->authorisation);
	fact_list("Counter sets", &sets);
	if (cpumf->sampling)
		fact("CPU-MF sampling", "every %" PRIu64 " to %" PRIu64 " cycles",
		     cpumf->min_period, cpumf->max_period);
	else
		fact("CPU-MF sampling", "none");
}

static void print_switch(const char *label, int32_t value)
{
	if (value != EVFIT_SETTING_UNKNOWN)
		fact(label, "%s", value ? "on" : "off");
}

static void print_hardware(const struct findings *findings)
{
	const struct evfit_abilities *abilities = &findings->abilities;

	if (abilities->counters)
		fact("Counters", "%u general-purpose ones are free%s", abilities->counters,
		     evfit_core_pmu_count() > 1 ? " on the first core type" : "");
	fact("Native events", "%s%s", native_table() ? "libpfm4's table " : "no table in libpfm4",
	     native_table() ? native_table() : "");
	if (abilities->max_precise)
		fact("Precision", "up to level %u (:%.*s)", abilities->max_precise,
		     (int)abilities->max_precise, "ppp");
	else
		fact("Precision", "level 0: samples may skid");
	fact("Fast reads", "%s",
	     abilities->fast_reads ? "yes, with no system call" : "no, each read is a system call");
	print_switch("NMI watchdog", findings->settings.nmi_watchdog);
	print_switch("Freeze on SMI", findings->settings.freeze_on_smi);
}

static void print_access(const struct findings *findings)
{
	const char *modes = findings->domains & EVFIT_DOMAIN_KERNEL ? "user and kernel mode"
			    : findings->domains			    ? "user mode only"
								    : "nothing";

	if (findings->settings.paranoid != EVFIT_SETTING_UNKNOWN)
		fact("Paranoid level", "%d", findings->settings.paranoid);
	fact("You may count", "%s", modes);
}

static void print_system_papis(const struct words *paths)
{
	if (!paths->count)
		fact("System PAPI", "none");
	for (size_t i = 0; i < paths->count; i++) {
		char *description = describe_system_papi(paths->word[i]);

		fact("System PAPI", "%s", description);
		free(description);
	}
}

static void print_text(const struct findings *findings)
{
	fact("evfit", EVFIT_VERSION ", with PAPI " EVFIT_PAPI_VERSION
				    ", for programs of PAPI " EVFIT_SERVED_PAPIS);
	print_system_papis(&findings->system_papis);
	fact("Kernel", "%s %s", findings->system.sysname, findings->system.release);
	fact("CPU", "%s", evfit_cpu()->name);
	print_pmus("Core PMU", true);
	print_pmus("Other PMUs", false);
	if (evfit_cpumf()->counters)
		print_cpumf();
	print_access(findings);
	fact("PAPI presets", "%d of %d", findings->working_presets, findings->presets);
	if (findings->hardware)
		print_hardware(findings);
	fact("Memory source", "%s", findings->memory ? findings->memory->description : "none");

	for (const struct problem *problem = findings->problems; problem; problem = problem->next) {
		printf("\n%s%s.%s\n",
		       style_on(stdout, findings->domains ? STYLE_WARNING : STYLE_BAD),
		       problem->summary, style_off(stdout));
		print_refusal(stdout, &problem->refusal);
	}
	if (!findings->problems)
		printf("\n%sNo problem found.%s\n", style_on(stdout, STYLE_GOOD),
		       style_off(stdout));
}

static void json_setting(struct json *json, const char *key, int32_t value)
{
	if (value == EVFIT_SETTING_UNKNOWN)
		json_null(json, key);
	else
		json_integer(json, key, value);
}

static void json_cpumf(struct json *json)
{
	const struct evfit_cpumf *cpumf = evfit_cpumf();

	if (!cpumf->counters) {
		json_null(json, "cpumf");
		return;
	}

	struct words sets = authorised_sets();

	json_open(json, "cpumf", '{');
	json_integer(json, "machine_type", evfit_cpu()->machine_type);
	json_integer(json, "first_version", cpumf->first_version);
	json_integer(json, "second_version", cpumf->second_version);
	json_integer(json, "authorisation", cpumf->authorisation);
	json_strings(json, "counter_sets", sets.word, sets.count);
	json_boolean(json, "sampling", cpumf->sampling);
	json_integer(json, "min_period", (int64_t)cpumf->min_period);
	json_integer(json, "max_period", (int64_t)cpumf->max_period);
	json_close(json, '}');
	words_free(&sets);
}

static void json_memory(struct json *json, const struct findings *findings)
{
	const struct evfit_sample_source *memory = findings->memory;

	if (!memory) {
		json_null(json, "memory");
		return;
	}
	json_open(json, "memory", '{');
	json_string(json, "source", evfit_source_name(memory->source));
	json_string(json, "description", memory->description);
	json_string(json, "sight", memory->limits);
	json_string(json, "passed_over", memory->hardware ? memory->hardware->cause : NULL);
	json_string(json, "passed_over_fix", memory->hardware ? memory->hardware->fix : NULL);
	json_close(json, '}');
}

static void print_json(const struct findings *findings)
{
	struct json json = json_begin(stdout, "evfit-doctor", 1);
	const struct evfit_pmu *pmu;

	json_string(&json, "evfit", EVFIT_VERSION);
	json_string(&json, "papi", EVFIT_PAPI_VERSION);
	json_open(&json, "system_papi", '[');
	for (size_t i = 0; i < findings->system_papis.count; i++)
		json_system_papi(&json, findings->system_papis.word[i]);
	json_close(&json, ']');
	json_string(&json, "kernel", findings->system.release);
	json_string(&json, "cpu", evfit_cpu()->name);
	json_open(&json, "pmus", '[');
	for (size_t i = 0; (pmu = evfit_pmu(i)); i++) {
		json_open(&json, NULL, '{');
		json_string(&json, "name", pmu->name);
		json_integer(&json, "type", pmu->type);
		json_boolean(&json, "core", pmu->core);
		json_close(&json, '}');
	}
	json_close(&json, ']');
	json_cpumf(&json);
	json_setting(&json, "paranoid", findings->settings.paranoid);
	json_boolean(&json, "counts_user", findings->domains & EVFIT_DOMAIN_USER);
	json_boolean(&json, "counts_kernel", findings->domains & EVFIT_DOMAIN_KERNEL);
	json_integer(&json, "presets", findings->working_presets);
	json_integer(&json, "counters", findings->abilities.counters);
	json_string(&json, "native_table", native_table());
	json_integer(&json, "max_precise", findings->abilities.max_precise);
	json_boolean(&json, "fast_reads", findings->abilities.fast_reads);
	json_setting(&json, "nmi_watchdog", findings->settings.nmi_watchdog);
	json_setting(&json, "freeze_on_smi", findings->settings.freeze_on_smi);
	json_memory(&json, findings);
	json_open(&json, "problems", '[');
	for (const struct problem *problem = findings->problems; problem; problem = problem->next) {
		json_open(&json, NULL, '{');
		json_string(&json, "id", problem->id);
		json_string(&json, "summary", problem->summary);
		json_string(&json, "cause", problem->refusal.cause);
		json_string(&json, "fix", problem->refusal.fix);
		json_close(&json, '}');
	}
	json_close(&json, ']');
	json_end(&json);
}

int command_doctor(int argc, char **argv)
{
	static const struct option options[] = {
		{ "json", no_argument, NULL, OPTION_JSON },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	bool as_json = false;

	for (int option; (option = next_option(argc, argv, ":h", options)) != -1;) {
		if (option != OPTION_JSON)
			return help_or_usage(option, help);
		as_json = true;
	}
	if (optind < argc)
		return usage_error("unexpected argument '%s'", argv[optind]);
	if (catalog_open() != STATUS_OK)
		return STATUS_FAILED;

	struct findings findings = examine();

	(as_json ? print_json : print_text)(&findings);
	free_findings(&findings);
	return findings.domains ? STATUS_OK : STATUS_FAILED;
}
