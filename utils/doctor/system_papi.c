/* SPDX-License-Identifier: BSD-3-Clause */
/* The stock PAPIs in this user's search path, and what becomes of their programs under evfit. */
#include "system_papi.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "message.h"
#include "run/messages.h"
#include "run/papi_file.h"
#include "run/papi_search.h"

static bool keep_if_stock(const char *path, void *paths)
{
	char file[PATH_MAX];

	if (realpath(path, file) && is_libpapi(file) && !is_evfits_library(file))
		words_intern(paths, file);
	return false;
}

struct words find_system_papis(void)
{
	void *program = dlopen(NULL, RTLD_LAZY);
	struct words paths = { 0 };

	search_for_papi(program, PAPI_STEM "*", keep_if_stock, &paths);
	dlclose(program);
	return paths;
}

char *describe_system_papi(const char *path)
{
	const struct papi_file file = read_papi_file(path);
	const char *served = "evfit run and the module serve its programs";
	char soname[PAPI_SONAME_SIZE];

	get_papi_soname(path, soname);
	if (!is_served(soname))
		return format_text("%s; evfit cannot serve its programs, which stay on stock PAPI. "
				   "Fix: " UNSERVED_FIX,
				   path);
	if (!HAVE_FAST_AUDIT)
		served = "the module serves its programs unless they have an RPATH, and evfit run "
			 "serves those that it starts directly";
	if (*file.missing)
		return format_text("%s; %s. evfit lacks its %s; " MISSING_FIX, path, served,
				   file.missing, file.missing);
	return format_text("%s; %s", path, served);
}

void json_system_papi(struct json *json, const char *path)
{
	struct papi_file file = read_papi_file(path);
	char soname[PAPI_SONAME_SIZE];

	get_papi_soname(path, soname);
	json_open(json, NULL, '{');
	json_string(json, "path", path);
	json_string(json, "soname", soname);
	json_boolean(json, "served", is_served(soname));
	json_open(json, "missing_components", '[');
	for (char *rest, *name = strtok_r(file.missing, ",", &rest); name;
	     name = strtok_r(NULL, ",", &rest))
		json_string(json, NULL, name);
	json_close(json, ']');
	json_close(json, '}');
}
