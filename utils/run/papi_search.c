/* SPDX-License-Identifier: BSD-3-Clause */
/* Finds the files named libpapi.so* that the loader could choose from. */
#include "papi_search.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "papi_file.h"

struct search {
	const char *pattern;
	void (*visit)(const char *path, void *context);
	void *context;
};

static void search_directory(const struct search *search, const char *directory)
{
	char pattern[PATH_MAX];
	glob_t found;

	snprintf(pattern, sizeof(pattern), "%s/%s", directory, search->pattern);
	if (!strchr(search->pattern, '*')) {
		if (access(pattern, R_OK) == 0)
			search->visit(pattern, search->context);
		return;
	}
	if (glob(pattern, 0, NULL, &found) != 0)
		return;
	for (size_t i = 0; i < found.gl_pathc; i++) {
		if (is_libpapi(found.gl_pathv[i]) && access(found.gl_pathv[i], R_OK) == 0)
			search->visit(found.gl_pathv[i], search->context);
	}
	globfree(&found);
}

static void search_paths(const struct search *search, void *requester)
{
	Dl_serinfo sizes, *paths;

	if (dlinfo(requester, RTLD_DI_SERINFOSIZE, &sizes) != 0)
		return;
	paths = calloc(1, sizeof(*paths) + sizes.dls_size);
	if (!paths)
		return;
	paths->dls_size = sizes.dls_size;
	paths->dls_cnt = sizes.dls_cnt;
	if (dlinfo(requester, RTLD_DI_SERINFO, paths) == 0) {
		for (const Dl_serpath *path = paths->dls_serpath;
		     path < paths->dls_serpath + paths->dls_cnt; path++)
			search_directory(search, path->dls_name);
	}
	free(paths);
}

/* Whatever its format, the cache holds each library's path as a string. */
static void search_cache(const struct search *search)
{
	FILE *cache = fopen("/etc/ld.so.cache", "re");
	char *path = NULL;
	size_t size = 0;

	if (!cache)
		return;
	while (getdelim(&path, &size, '\0', cache) > 0) {
		if (*path == '/' && is_libpapi(path) &&
		    fnmatch(search->pattern, basename(path), 0) == 0 && access(path, R_OK) == 0)
			search->visit(path, search->context);
	}
	free(path);
	fclose(cache);
}

void search_for_papi(void *requester, const char *pattern,
		     void (*visit)(const char *path, void *context), void *context)
{
	const struct search search = { pattern, visit, context };

	search_paths(&search, requester);
	search_cache(&search);
}
