/* SPDX-License-Identifier: BSD-3-Clause */
/* Tells the spellings of an event apart, and looks up those that are plain words. */
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "event/draft.h"
#include "event/generic.h"
#include "machine/pmu.h"

static bool is_perfs_own_name(const char *name)
{
	const char *digits = text_after(name, "r");
	struct generic generic;
	uint64_t code;

	return generic_find(name, &generic) || (digits && text_to_hex(digits, &code));
}

/*
 * Takes the modifiers out of a name, and leaves the event with its unit masks. libpfm4 lets dots
 * stand for colons, so a modifier may follow either.
 */
static int split_modifiers(const char *name, struct modifiers *modifiers, char *bare, size_t size)
{
	const char *table_end = strstr(name, "::");
	const char *rest = table_end ? table_end + 2 : name;

	rest += strcspn(rest, ":.");
	snprintf(bare, size, "%.*s", (int)(rest - name), name);
	text_trim(bare); /* the caller has trimmed its start */
	modifiers->all_letters = is_perfs_own_name(bare);
	while (*rest) {
		const char separator = *rest++;
		const size_t length = strcspn(rest, ":.");
		char copy[EVFIT_NAME_MAX + 1];
		const char *word;
		int taken;

		snprintf(copy, sizeof(copy), "%.*s", (int)length, rest);
		word = text_trim(copy);
		taken = *word ? modifiers_take(modifiers, word) : refuse_modifier(word);
		if (taken < 0)
			return taken;
		if (!taken)
			text_append(bare, size, "%c%s", separator, word);
		rest += length;
	}
	return EVFIT_OK;
}

/* Under libpfm4's prefix, generic events keep its default of leaving guests out. */
static int find_generic_in_perf_table(const char *name, struct draft *draft)
{
	const int found = find_generic(name, NULL, draft);

	for (size_t i = 0; i < draft->part_count; i++)
		draft->parts[i].attr.exclude_guest =
			draft->parts[i].attr.type != PERF_TYPE_SOFTWARE;
	return found;
}

static int refuse_unknown(const char *full_name)
{
	const char *in_perf_table = text_after(full_name, "perf::");
	const char *name = in_perf_table ? in_perf_table : full_name;
	const size_t length = strcspn(name, ":");
	struct generic generic;
	char base[sizeof(generic.name)];

	snprintf(base, sizeof(base), "%.*s", (int)length, name);
	if (name[length] && generic_find(base, &generic))
		return refuse_modifier(name + length + 1);
	return evfit_refuse(EVFIT_EUNKNOWN,
			    "check the spelling; `evfit list` shows what works here",
			    "no such event");
}

/* perf's TYPE:CONFIG */
static int find_numeric(const char *name, struct draft *draft)
{
	const size_t length = strcspn(name, ":");
	char type_text[24];
	uint64_t type;
	uint64_t config;

	snprintf(type_text, sizeof(type_text), "%.*s", (int)length, name);
	if (name[length] == '\0' || length >= sizeof(type_text) ||
	    !text_to_number(type_text, &type) || type > UINT32_MAX ||
	    !text_to_number(name + length + 1, &config))
		return 0;
	draft_add(draft, (uint32_t)type, config);
	draft_describe(draft, "An event given by its type and config");
	return 1;
}

/* Returns 1, or 0 if there is no such event, or a refusal. */
static int find_word(const char *name, const struct terms *terms, struct draft *draft)
{
	const char *in_perf_table = text_after(name, "perf::");
	const char *word = in_perf_table ? in_perf_table : name;
	int found = in_perf_table ? find_generic_in_perf_table(word, draft)
				  : find_generic(word, NULL, draft);

	if (found == 0)
		found = find_raw(word, NULL, draft);
	if (found == 0)
		found = find_numeric(word, draft);
	if (found == 0)
		found = find_native(name, NULL, draft);
	if (found == 0 && (found = find_alias(word, terms, draft)) != 0)
		return found;
	if (found == 0)
		found = find_tracepoint(word, draft);
	if (found > 0 && apply_terms(terms, draft, 0) != EVFIT_OK)
		return evfit_last_refusal()->status;
	return found;
}

/* `has_slashes` tells that the name may as well be a PMU's. */
static int parse_named(char *name, const struct terms *terms, bool has_slashes, struct draft *draft)
{
	char bare[EVFIT_NAME_MAX + 1];
	int status;

	if (text_after(name, "mem:")) {
		status = parse_breakpoint(name + strlen("mem:"), draft);
		return status == EVFIT_OK ? apply_terms(terms, draft, 0) : status;
	}
	status = has_slashes ? find_on_pmu(name, terms, draft) : 0;
	if (status != 0)
		return status < 0 ? status : EVFIT_OK;
	status = split_modifiers(name, &draft->modifiers, bare, sizeof(bare));
	if (status == EVFIT_OK)
		status = find_word(bare, terms, draft);
	if (status != 0)
		return status < 0 ? status : EVFIT_OK;
	return has_slashes ? refuse_pmu(name) : refuse_unknown(bare);
}

/* NAME/TERMS/MODIFIERS */
static int parse_with_terms(char *name, char *slash, struct draft *draft)
{
	char *modifiers = slash + 1;
	char *inside = strsep(&modifiers, "/");
	struct terms terms;
	int status;

	*slash = '\0';
	name = text_trim(name);
	if (!modifiers || strchr(modifiers, '/') || *name == '\0')
		return evfit_refuse(
			EVFIT_EINVALID,
			"write pmu/term=value/; where a tool splits at commas, separate "
			"the terms with colons",
			"the name needs a PMU and exactly two slashes");
	status = split_terms(inside, &terms);
	if (status == EVFIT_OK)
		status = parse_named(name, &terms, true, draft);
	if (status != EVFIT_OK || *modifiers == '\0')
		return status;
	return modifiers_take_all(&draft->modifiers, modifiers + (*modifiers == ':'));
}

int parse_name(char *name, struct draft *draft)
{
	static const struct terms no_terms;
	char *mark = name + (terms_start(name) - name);

	/* With no closing slash, it is the breakpoint's length that is wrong. */
	if (*mark == '/' && text_after(name, "mem:") && !strchr(mark + 1, '/'))
		return parse_named(name, &no_terms, false, draft);
	if (*mark == '/')
		return parse_with_terms(name, mark, draft);
	if (*mark != '\0')
		return evfit_refuse(
			EVFIT_EINVALID, "add one event at a time",
			"a comma or a brace stands outside pmu/.../, so this is no single event");
	return parse_named(name, &no_terms, false, draft);
}
