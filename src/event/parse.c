/* SPDX-License-Identifier: BSD-3-Clause */
/* Tells the spellings of an event apart, and looks up those that are plain words. */
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "event/draft.h"
#include "event/generic.h"
#include "event/libpfm.h"
#include "machine/pmu.h"

static void add_encoding(struct draft *draft, const struct encoding *encoding)
{
	const bool generic =
		encoding->type == PERF_TYPE_HARDWARE || encoding->type == PERF_TYPE_HW_CACHE;
	const size_t first = draft->part_count;

	if (encoding->any_core_type && first == 0 &&
	    (encoding->type == PERF_TYPE_RAW || (generic && encoding->config <= UINT32_MAX)))
		draft_add_core(draft, NULL, encoding->type, encoding->config);
	else
		draft_add(draft, encoding->type, encoding->config);
	for (size_t i = first; i < draft->part_count; i++) {
		struct request *part = &draft->parts[i];

		part->attr.config1 = encoding->config1;
		part->attr.config2 = encoding->config2;
		part->attr.exclude_guest = encoding->exclude_guest;
		part->attr.precise_ip = encoding->precise;
		part->min_precise = encoding->precise;
	}
	draft_describe(draft, encoding->description);
}

static bool has_part_of_type(const struct draft *draft, uint32_t type)
{
	for (size_t i = 0; i < draft->part_count; i++)
		if (draft->parts[i].attr.type == type)
			return true;
	return false;
}

/* libpfm4 stops at the first table that has a name, which would count one core type only. */
static bool find_in_core_type_tables(const char *name, struct draft *draft)
{
	const struct evfit_table *table;

	for (size_t i = 0; (table = evfit_table(i)) && draft->part_count < DRAFT_PARTS_MAX; i++) {
		char qualified[EVFIT_NAME_MAX + 128];
		struct encoding encoding;

		snprintf(qualified, sizeof(qualified), "%s::%s", table->name, name);
		if (libpfm_encode(qualified, &encoding) == 1 && !encoding.any_core_type &&
		    !has_part_of_type(draft, encoding.type))
			add_encoding(draft, &encoding);
	}
	return draft->part_count > 0;
}

static int find_in_libpfm(const char *name, struct draft *draft)
{
	struct encoding encoding;
	int found;

	if (evfit_core_pmu_count() > 1 && !strstr(name, "::") &&
	    find_in_core_type_tables(name, draft))
		return 1;
	found = libpfm_encode(name, &encoding);
	if (found == 1)
		add_encoding(draft, &encoding);
	return found;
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

static int refuse_unknown(const char *name)
{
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

static int find_word(const char *name, struct draft *draft)
{
	const char *in_perf_table = text_after(name, "perf::");
	const char *word = in_perf_table ? in_perf_table : name;
	int found = in_perf_table ? find_generic_in_perf_table(word, draft)
				  : find_generic(word, NULL, draft);

	if (found == 0)
		found = find_raw(word, NULL, draft);
	if (found == 0)
		found = find_in_libpfm(name, draft);
	if (found == 0)
		found = find_alias(word, draft);
	if (found == 0)
		found = find_tracepoint(word, draft);
	if (found == 0)
		return refuse_unknown(word);
	return found < 0 ? found : EVFIT_OK;
}

int parse_name(char *name, struct draft *draft)
{
	char bare[EVFIT_NAME_MAX + 1];
	int status;

	if (text_after(name, "mem:"))
		return parse_breakpoint(name + strlen("mem:"), draft);
	if (strchr(name, '/'))
		return parse_pmu_event(name, draft);
	if (strchr(name, ','))
		return evfit_refuse(EVFIT_EINVALID, "add one event at a time",
				    "a comma stands outside pmu/.../, so this is no single event");
	status = split_modifiers(name, &draft->modifiers, bare, sizeof(bare));
	return status == EVFIT_OK ? find_word(bare, draft) : status;
}
