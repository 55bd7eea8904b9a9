/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * With LD_AUDIT, glibc fixes the size of the static thread-local storage before it has seen the
 * program's libraries. One that needs much, such as jemalloc or libtsan, would then fail to load.
 * None of the program's code has run by then, so it is started again, with a tunable for more room.
 */
#include "static_tls.h"

#include <argz.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "elf_file.h"

#define PROGRAM "/proc/self/exe"
#define TUNABLES "GLIBC_TUNABLES"
#define ROOM_TUNABLE "glibc.rtld.optional_static_tls="

enum {
	DEFAULT_ROOM = 512,
	/* Of the kilobyte that glibc adds to the tunable. The rest is left for dlopen(). */
	SPARE_ROOM = 256,
};

static bool program_imports_tls(void)
{
	struct elf_file file;
	elf_section table;
	elf_symbol symbol;
	bool found = false;

	if (!elf_file_map(&file, open(PROGRAM, O_RDONLY | O_CLOEXEC)))
		return false;
	for (size_t i = 0; elf_file_section(&file, i, &table); i++) {
		for (size_t k = 0;
		     table.sh_type == SHT_DYNSYM && elf_file_symbol(&file, &table, k, &symbol); k++)
			found |= ELF64_ST_TYPE(symbol.st_info) == STT_TLS &&
				 symbol.st_shndx == SHN_UNDEF;
	}
	elf_file_unmap(&file);
	return found;
}

static bool asks_for_static_tls(const struct link_map *map)
{
	for (const ElfW(Dyn) *entry = map->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
		if (entry->d_tag == DT_FLAGS)
			return (entry->d_un.d_val & DF_STATIC_TLS) != 0;
	}
	return false;
}

static size_t tls_size(const char *path)
{
	struct elf_file file;
	elf_segment segment;
	size_t size = 0;

	if (!elf_file_map(&file, open(path, O_RDONLY | O_CLOEXEC)))
		return 0;
	for (size_t i = 0; elf_file_segment(&file, i, &segment); i++) {
		if (segment.p_type == PT_TLS)
			size = segment.p_memsz + segment.p_align;
	}
	elf_file_unmap(&file);
	return size;
}

/* The last setting holds. */
static size_t present_room(void)
{
	size_t room = DEFAULT_ROOM;

	for (const char *at = getenv(TUNABLES); at && (at = strstr(at, ROOM_TUNABLE)); at++)
		room = strtoul(at + strlen(ROOM_TUNABLE), NULL, 0);
	return room;
}

static bool set_room(size_t room)
{
	const char *others = getenv(TUNABLES);
	char *value;
	bool done;

	if (asprintf(&value, "%s%s" ROOM_TUNABLE "%zu", others ? others : "", others ? ":" : "",
		     room) < 0)
		return false;
	done = setenv(TUNABLES, value, 1) == 0;
	free(value);
	return done;
}

/* The name that it was started by, which becomes the name of the process, unless that is a
 * script's. */
static const char *program_path(char path[PATH_MAX])
{
	const char *name =
		(const char *)getauxval(AT_EXECFN); /* NOLINT(performance-no-int-to-ptr) */
	char named[PATH_MAX];

	if (!realpath(PROGRAM, path))
		return PROGRAM;
	if (name && realpath(name, named) && strcmp(named, path) == 0)
		return name;
	return path;
}

/* The kernel's copy of the arguments also has those of a loader that was run by name. */
static void start_again(void)
{
	FILE *file = fopen("/proc/self/cmdline", "re");
	char *word = NULL, *words = NULL, **arguments, path[PATH_MAX];
	size_t size = 0, length = 0;
	bool whole = true;

	if (!file)
		return;
	while (whole && getdelim(&word, &size, '\0', file) > 0)
		whole = argz_add(&words, &length, word) == 0;
	fclose(file);
	arguments = calloc(argz_count(words, length) + 1, sizeof(*arguments));
	if (whole && arguments) {
		argz_extract(words, length, arguments);
		execv(program_path(path), arguments);
	}
	free(arguments);
	free(words);
	free(word);
}

void make_room_for_tls(const struct link_map *map)
{
	/* A program's own references make a library's storage static, whatever the library says. */
	static bool all_are_static;
	static size_t needed;

	if (!*map->l_name) {
		all_are_static = program_imports_tls();
		return;
	}
	if (!strchr(map->l_name, '/') || !(all_are_static || asks_for_static_tls(map)))
		return;
	needed += tls_size(map->l_name);
	if (needed > present_room() + SPARE_ROOM && set_room(present_room() + needed))
		start_again();
}
