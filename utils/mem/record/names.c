/* SPDX-License-Identifier: BSD-3-Clause */
/* Symbols as people write them, and which code belongs to a language rather than to a program. */
#include "names.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "message.h"

/* A machine that runs C++ programs has the demangler; evfit need not link it. */
static char *demangle(const char *symbol)
{
	static char *(*demangler)(const char *, char *, size_t *, int *);
	static bool searched;
	int status;

	if (!searched) {
		void *library = dlopen("libstdc++.so.6", RTLD_LAZY);

		demangler = library ? dlsym(library, "__cxa_demangle") : NULL;
		searched = true;
	}
	return demangler ? demangler(symbol, NULL, NULL, &status) : NULL;
}

char *readable_name(const char *symbol)
{
	/* As in table.0, solve.constprop.1 and stdout@GLIBC_2.2.5. */
	const size_t length = *symbol ? 1 + strcspn(symbol + 1, ".@") : 0;
	char *name = must(strndup(symbol, length));
	const char *member = strstr(name, "_MOD_");
	char *better = NULL;

	if (strncmp(name, "_Z", 2) == 0)
		better = demangle(name);
	else if (strncmp(name, "__", 2) == 0 && member && member > name + 2)
		better = format_text("%.*s::%s", (int)(member - name - 2), name + 2,
				     member + strlen("_MOD_"));
	if (!better)
		return name;
	free(name);
	return better;
}

static bool matches_any(const char *text, const char *const *patterns)
{
	for (; *patterns; patterns++) {
		if (fnmatch(*patterns, text, 0) == 0)
			return true;
	}
	return false;
}

bool is_runtime_library(const char *path)
{
	static const char *const libraries[] = {
		"libc.so*",
		"libc-[0-9]*",
		"ld-*",
		"ld64.so*",
		"libpthread[.-]*",
		"libstdc++.so*",
		"libc++.so*",
		"libc++abi.so*",
		"libgfortran[.-]*",
		"libflang*",
		"libifcore*",
		"libgomp[.-]*",
		"libomp.so*",
		"libiomp5.so*",
		"libnuma.so*",
		"libevfit-heap.so",
		NULL,
	};

	return matches_any(basename(path), libraries);
}

bool is_runtime_code(const struct source_line *line)
{
	/* Mangled: operator new and new[], then whatever is in std or __gnu_cxx. */
	static const char *const functions[] = {
		"_Zn[wa]*",   "_ZS[tabs]*", "_ZNS[tabs]*",   "_ZNKS[tabs]*",  "_ZN9__gnu_cxx*",
		"_gfortran*", "for_alloc*", "_FortranA*",    "x[mc]alloc",    "xmallocarray",
		"xrealloc",   "_mm_malloc", "fftw*_malloc*", "fftw*_alloc_*", NULL,
	};
	static const char *const headers[] = { "*/include/c++/*", "/usr/include/*bits/*", NULL };

	return matches_any(line->function, functions) || matches_any(line->file, headers);
}
