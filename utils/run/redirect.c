/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Named in LD_AUDIT, this gives a program evfit's libpapi wherever it asks for a stock one. Unlike
 * a search path it also overrides an RPATH or a whole path, and unlike a preload it adds no library
 * or symbol to a program that does not use PAPI. The loader calls it under its own lock.
 */
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/rank.h"
#include "messages.h"
#include "papi_file.h"
#include "papi_search.h"
#include "static_tls.h"

#define EXPORT __attribute__((visibility("default")))
#define WARN(cause, fix, ...) warn("evfit: warning: " cause "\n  fix: " fix "\n", __VA_ARGS__)

/* Of the files that a name can mean. */
struct candidates {
	bool look_past_evfit; /* for the stock library that it replaces */
	bool evfit_is_first;
	char stock[PATH_MAX];
};

static char own_directory[PATH_MAX];
static bool under_evfit_run;
static bool program_has_started;
/* The first that the process asked for. A plain "libpapi.so" then means the same library. */
static char soname_in_use[PAPI_SONAME_SIZE];

/*
 * This library has a libc of its own, and so its own stderr. That holds warnings back until the
 * program starts, or each start of make_room_for_tls() would repeat them.
 */
__attribute__((format(printf, 1, 2))) static void warn(const char *format, ...)
{
	va_list arguments;

	if (job_rank() > 0)
		return;
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	if (program_has_started)
		fflush(stderr);
}

EXPORT unsigned int la_version(unsigned int version)
{
	static char held_warnings[BUFSIZ];
	Dl_info self;

	if (!dladdr(own_directory, &self) || !realpath(self.dli_fname, own_directory))
		return 0;
	*strrchr(own_directory, '/') = '\0';
	under_evfit_run = getenv(RUN_VARIABLE) != NULL;
	setvbuf(stderr, held_warnings, _IOFBF, sizeof(held_warnings));
	return version < LAV_CURRENT ? version : LAV_CURRENT;
}

static bool consider(const char *path, void *context)
{
	struct candidates *candidates = context;

	if (is_evfits_library(path)) {
		candidates->evfit_is_first = true;
		return !candidates->look_past_evfit;
	}
	snprintf(candidates->stock, sizeof(candidates->stock), "%s", path);
	return true;
}

static void name_missing_components(const char *stock)
{
	static bool named;
	const struct papi_file file = read_papi_file(stock);

	if (*file.missing && !named) {
		WARN(MISSING_CAUSE, MISSING_FIX, stock, file.missing, file.missing);
		named = true;
	}
}

static const char *own_library(const char *soname)
{
	static char path[sizeof(own_directory) + PAPI_SONAME_SIZE + sizeof("/view/run/")];

	snprintf(path, sizeof(path), "%s/view/run/%s", own_directory, soname);
	return path;
}

static const char *choose_library(const char *name, void *requester)
{
	static struct candidates candidates;
	const bool is_path = strchr(name, '/') != NULL;
	const bool is_plain = strcmp(name, PAPI_STEM) == 0;
	char soname[PAPI_SONAME_SIZE];

	if (is_plain && *soname_in_use)
		return soname_in_use;
	candidates = (struct candidates){ .look_past_evfit = is_plain ||
							     (under_evfit_run && !*soname_in_use) };
	if (is_path && access(name, R_OK) != 0)
		return name;
	if (is_path)
		consider(name, &candidates);
	else
		search_for_papi(requester, name, consider, &candidates);

	get_papi_soname(*candidates.stock ? candidates.stock : name, soname);
	if (!is_served(soname) && *candidates.stock) {
		WARN(UNSERVED_CAUSE, UNSERVED_FIX, candidates.stock);
		return is_plain ? candidates.stock : name;
	}
	if (!is_served(soname))
		return name;
	if (under_evfit_run && *candidates.stock)
		name_missing_components(candidates.stock);
	/* With the module loaded, the program may have been built for either library. */
	if (is_plain)
		strcpy(soname, PAPI_STEM);
	else if (!*soname_in_use && strcmp(soname, PAPI_STEM) != 0)
		memcpy(soname_in_use, soname, sizeof(soname));
	return candidates.evfit_is_first ? name : own_library(soname);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the loader's interface */
EXPORT char *la_objsearch(const char *name, uintptr_t *cookie, unsigned int flag)
{
	if (flag != LA_SER_ORIG || !is_libpapi(name))
		return (char *)name;
	/* The cookie is the link map of the library that asks, and so a handle for it. */
	return (char *)choose_library(name,
				      (void *)*cookie); /* NOLINT(performance-no-int-to-ptr) */
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the loader's interface */
EXPORT unsigned int la_objopen(struct link_map *map, Lmid_t lmid, uintptr_t *cookie)
{
	char program[PATH_MAX];
	const char *path = map->l_name;

	(void)cookie;
	if (lmid == LM_ID_BASE && !program_has_started)
		make_room_for_tls(map);
	if (!under_evfit_run || is_libpapi(path))
		return 0;
	if (!*path)
		path = realpath("/proc/self/exe", program);
	/* The vDSO has a name, but no file. */
	if (path && strchr(path, '/') && read_papi_file(path).holds_stock_papi)
		WARN(LINKED_IN_CAUSE, LINKED_IN_FIX, path, own_directory);
	return 0;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the loader's interface */
EXPORT void la_activity(uintptr_t *cookie, unsigned int flag)
{
	const struct link_map *first = (void *)*cookie; /* NOLINT(performance-no-int-to-ptr) */

	/* The program's own list of libraries is whole, and their constructors come next. */
	if (flag == LA_ACT_CONSISTENT && !*first->l_name) {
		program_has_started = true;
		fflush(stderr);
	}
}
