/* SPDX-License-Identifier: BSD-3-Clause */
/* A PMU's vocabulary in sysfs: the fields in format/ and the aliases in events/. */
#include "machine/pmu_terms.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static bool config_word(const char *name, uint32_t *word)
{
	static const char *const words[] = { "config", "config1", "config2" };

	for (uint32_t i = 0; i < ARRAY_SIZE(words); i++) {
		*word = i;
		if (text_equal(name, words[i]))
			return true;
	}
	return false;
}

bool field_parse(const char *text, struct field *field)
{
	char word[16];
	const size_t length = strcspn(text, ":");
	cpu_set_t bits; /* bit ranges are written as CPU lists are */

	if (text[length] != ':' || length >= sizeof(word))
		return false;
	memcpy(word, text, length);
	word[length] = '\0';
	if (!config_word(word, &field->word) || !cpu_list_parse(text + length + 1, &bits))
		return false;
	field->mask = 0;
	for (size_t bit = 0; bit < 64; bit++)
		if (CPU_ISSET(bit, &bits))
			field->mask |= UINT64_C(1) << bit;
	return field->mask != 0 && __builtin_popcountll(field->mask) == CPU_COUNT(&bits);
}

bool field_store(const struct field *field, uint64_t value, struct perf_event_attr *attr)
{
	__u64 *const words[] = { &attr->config, &attr->config1, &attr->config2 };
	uint64_t bits = 0;

	for (uint64_t mask = field->mask; mask; mask &= mask - 1, value >>= 1)
		if (value & 1)
			bits |= mask & -mask;
	if (value != 0)
		return false;
	*words[field->word] = (*words[field->word] & ~field->mask) | bits;
	return true;
}

static bool find_entry(const struct pmu *pmu, const char *folder, const char *name, char *found,
		       size_t size)
{
	char path[PMU_PATH_MAX];

	snprintf(path, sizeof(path), PMU_DIRECTORY "/%s/%s", pmu->id.name, folder);
	return directory_find(path, name, found, size);
}

static bool read_entry(const struct pmu *pmu, const char *folder, const char *name,
		       const char *suffix, char *text, size_t size)
{
	char file[PMU_PATH_MAX / 2];

	snprintf(file, sizeof(file), "%s/%s%s", folder, name, suffix);
	return pmu_read(pmu, file, text, size);
}

bool pmu_field(const struct pmu *pmu, const char *name, struct field *field)
{
	char found[128];
	char text[128];

	field->mask = UINT64_MAX;
	if (config_word(name, &field->word))
		return true;
	return find_entry(pmu, "format", name, found, sizeof(found)) &&
	       read_entry(pmu, "format", found, "", text, sizeof(text)) && field_parse(text, field);
}

/* The other files of events/ describe an alias. */
static bool is_alias(const char *name)
{
	static const char *const suffixes[] = { ".scale", ".unit", ".per-pkg", ".snapshot" };
	const char *dot = strrchr(name, '.');

	for (size_t i = 0; dot && i < ARRAY_SIZE(suffixes); i++)
		if (text_equal(dot, suffixes[i]))
			return false;
	return name[0] != '.';
}

bool pmu_alias(const struct pmu *pmu, const char *name, struct alias *alias)
{
	char scale[64];
	char snapshot[8];

	if (!is_alias(name) || !find_entry(pmu, "events", name, alias->name, sizeof(alias->name)) ||
	    !read_entry(pmu, "events", alias->name, "", alias->terms, sizeof(alias->terms)))
		return false;
	if (!read_entry(pmu, "events", alias->name, ".unit", alias->unit, sizeof(alias->unit)))
		alias->unit[0] = '\0';
	alias->scale = read_entry(pmu, "events", alias->name, ".scale", scale, sizeof(scale))
			       ? text_to_real(scale)
			       : 1;
	alias->snapshot =
		read_entry(pmu, "events", alias->name, ".snapshot", snapshot, sizeof(snapshot));
	return true;
}

static int is_alias_entry(const struct dirent *entry)
{
	return is_alias(entry->d_name);
}

int pmu_each_alias(const struct pmu *pmu, int (*visit)(const char *name, void *argument),
		   void *argument)
{
	char path[PMU_PATH_MAX];
	struct dirent **entries = NULL;
	int result = 0;
	int count;

	snprintf(path, sizeof(path), PMU_DIRECTORY "/%s/events", pmu->id.name);
	count = scandir(path, &entries, is_alias_entry, alphasort);
	for (int i = 0; i < count; i++) {
		if (result == 0)
			result = visit(entries[i]->d_name, argument);
		free(entries[i]);
	}
	free(entries);
	return result;
}
