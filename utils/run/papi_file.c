/* SPDX-License-Identifier: BSD-3-Clause */
/* Learns from a library's or a program's file, without running it, which PAPI it holds. */
#include "papi_file.h"

#include <config.h>

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each version's PAPI_component_info_t starts so. Symbols would not do: they may be stripped. */
struct component_texts {
	char name[128];
	char short_name[64];
	char description[128];
	char versions[192];
};

/* Reading a larger table of constants would delay the program, only to give a warning. */
#define MAX_DATA_SEARCHED (16 << 20)

static bool has_word(const char *list, const char *word)
{
	const size_t length = strlen(word);

	for (const char *at = list; length && (at = strstr(at, word)); at++) {
		if ((at == list || at[-1] == ' ') && (!at[length] || at[length] == ' '))
			return true;
	}
	return false;
}

static bool is_component(const struct component_texts *texts)
{
	static const char zeroes[sizeof(texts->name)];
	size_t length;

	if (texts->name[0] < 'a' || texts->name[0] > 'z' || texts->name[sizeof(texts->name) - 1])
		return false;
	length = strspn(texts->name, "abcdefghijklmnopqrstuvwxyz0123456789_");
	return memcmp(texts->name + length, zeroes, sizeof(zeroes) - length) == 0 &&
	       texts->description[0] >= 'A' && texts->description[0] <= 'z' &&
	       memchr(texts->description, ' ',
		      strnlen(texts->description, sizeof(texts->description)));
}

static void note_component(const char *name, struct papi_file *file)
{
	const size_t used = strlen(file->missing);

	if (strcmp(name, "perf_event") == 0)
		file->holds_stock_papi = true;
	if (strcmp(name, "evfit") == 0)
		file->holds_evfit = true;
	if (!has_word(EVFIT_PAPI_COMPONENT_NAMES, name) &&
	    used + strlen(name) + 2 <= sizeof(file->missing))
		stpcpy(stpcpy(file->missing + used, used ? "," : ""), name);
}

static void find_components(const struct elf_file *image, const elf_segment *segment,
			    struct papi_file *file)
{
	const size_t step = sizeof(void *);

	if (!elf_file_bytes(image, segment->p_offset, segment->p_filesz) ||
	    segment->p_filesz > MAX_DATA_SEARCHED)
		return;
	for (size_t at = segment->p_offset / step * step;
	     at + sizeof(struct component_texts) <= segment->p_offset + segment->p_filesz;
	     at += step) {
		const struct component_texts *texts = (const void *)(image->bytes + at);

		if (is_component(texts)) {
			note_component(texts->name, file);
			at += sizeof(*texts) - step;
		}
	}
}

struct papi_file inspect_for_papi(const struct elf_file *image)
{
	struct papi_file file = { .is_static = true };
	elf_segment segment;

	for (size_t i = 0; elf_file_segment(image, i, &segment); i++) {
		if (segment.p_type == PT_INTERP)
			file.is_static = false;
		if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W))
			find_components(image, &segment, &file);
	}
	if (file.holds_evfit)
		file.holds_stock_papi = false;
	return file;
}

struct papi_file read_papi_file(const char *path)
{
	struct papi_file file = { 0 };
	struct elf_file image;

	if (elf_file_map(&image, open(path, O_RDONLY | O_CLOEXEC))) {
		file = inspect_for_papi(&image);
		elf_file_unmap(&image);
	}
	return file;
}

/* Its real library and its adapters all have this symbol. */
bool is_evfits_library(const char *path)
{
	static const char symbol[] = "evfit_core_calls";
	struct elf_file image;
	bool found = false;

	if (elf_file_map(&image, open(path, O_RDONLY | O_CLOEXEC))) {
		found = memmem(image.bytes, image.size, symbol, sizeof(symbol)) != NULL;
		elf_file_unmap(&image);
	}
	return found;
}

bool is_libpapi(const char *path)
{
	const char *name = basename(path);

	if (strncmp(name, PAPI_STEM, strlen(PAPI_STEM)) != 0)
		return false;
	name += strlen(PAPI_STEM);
	return !*name || (*name == '.' && !name[strspn(name, ".0123456789")]);
}

/* Sonames have had the minor version since PAPI 6. */
void get_papi_soname(const char *path, char soname[PAPI_SONAME_SIZE])
{
	char target[PATH_MAX];
	const char *version, *end;

	if (strchr(path, '/') && realpath(path, target) && is_libpapi(target) &&
	    strlen(basename(target)) > strlen(basename(path)))
		path = target;
	version = basename(path) + strlen(PAPI_STEM);
	end = version;
	if (*end)
		end = strchrnul(end + 1, '.');
	if (*end && strtol(version + 1, NULL, 10) >= 6)
		end = strchrnul(end + 1, '.');
	snprintf(soname, PAPI_SONAME_SIZE, PAPI_STEM "%.*s", (int)(end - version), version);
}

bool is_served(const char *soname)
{
	const char *version = soname + strlen(PAPI_STEM);

	return !*version || has_word(EVFIT_SERVED_PAPIS, version + 1);
}
