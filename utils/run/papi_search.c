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
	bool (*visit)(const char *path, void *context);
	void *context;
	bool is_over;
};

static void offer(struct search *search, const char *path)
{
	if (!search->is_over && is_libpapi(path) && access(path, R_OK) == 0)
		search->is_over = search->visit(path, search->context);
}

static void search_directory(struct search *search, const char *directory)
{
	char path[PATH_MAX];
	glob_t found;

	snprintf(path, sizeof(path), "%s/%s", directory, search->pattern);
	if (!strchr(search->pattern, '*')) {
		offer(search, path);
	} else if (glob(path, 0, NULL, &found) == 0) {
		for (size_t i = 0; i < found.gl_pathc; i++)
			offer(search, found.gl_pathv[i]);
		globfree(&found);
	}
}

static void search_paths(struct search *search, void *requester)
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
static void search_cache(struct search *search)
{
	FILE *cache = fopen("/etc/ld.so.cache", "re");
	char *path = NULL;
	size_t size = 0;

	if (!cache)
		return;
	while (getdelim(&path, &size, '\0', cache) > 0) {
		if (*path == '/' && fnmatch(search->pattern, basename(path), 0) == 0)
			offer(search, path);
	}
	free(path);
	fclose(cache);
}

void search_for_papi(void *requester, const char *pattern,
		     bool (*visit)(const char *path, void *context), void *context)
{
	struct search search = { .pattern = pattern, .visit = visit, .context = context };

	search_paths(&search, requester);
	if (!search.is_over)
		search_cache(&search);
}
