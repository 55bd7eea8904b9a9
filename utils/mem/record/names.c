/* SPDX-License-Identifier: BSD-3-Clause */
/* Symbols as people write them, and which code belongs to a language rather than to a program. */
#include "names.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "mem/labels.h"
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

bool matches_any(const char *text, const char *const *patterns)
{
	for (; *patterns; patterns++) {
		if (fnmatch(*patterns, text, 0) == 0)
			return true;
	}
	return false;
}

bool is_c_library(const char *path)
{
	static const char *const libraries[] = {
		"libc.so*", "libc-[0-9]*", "ld-*", "ld64.so*", "libpthread[.-]*", NULL,
	};

	return matches_any(basename(path), libraries);
}

bool is_allocator(const char *path)
{
	static const char *const libraries[] = {
		"libjemalloc*",	 "libtcmalloc*", "libmimalloc*",
		"libtbbmalloc*", "libmemkind*",	 NULL,
	};

	return matches_any(basename(path), libraries);
}

bool is_runtime_library(const char *path)
{
	static const char *const libraries[] = {
		"libstdc++.so*",  "libc++.so*",	 "libc++abi.so*",    "libgfortran[.-]*",
		"libflang*",	  "libifcore*",	 "libgomp[.-]*",     "libomp.so*",
		"libiomp5.so*",	  "libnuma.so*", "lib[altm]san.so*", "libclang_rt.*",
		"libevfit-heap*", NULL,
	};

	return is_c_library(path) || is_allocator(path) || matches_any(basename(path), libraries);
}

bool is_runtime_code(const struct source_line *line)
{
	/* Mangled: operator new and new[], then whatever is in std or __gnu_cxx. */
	static const char *const functions[] = {
		"_Zn[wa]*",	    "_ZS[tabs]*",
		"_ZNS[tabs]*",	    "_ZNKS[tabs]*",
		"_ZN9__gnu_cxx*",   "_gfortran*",
		"for_alloc*",	    "_FortranA*",
		"x[mc]alloc",	    "xmallocarray",
		"xrealloc",	    "_mm_malloc",
		"fftw*_malloc*",    "fftw*_alloc_*",
		"_ZN*__[altm]san*", "_ZN11__sanitizer*",
		"__interceptor_*",  "___interceptor_*",
		"[mc]alloc",	    "evfit_pool_*",
		"Perl_safesys*",    NULL,
	};
	static const char *const headers[] = { "*/include/c++/*", "/usr/include/*bits/*", NULL };

	return matches_any(line->function, functions) || matches_any(line->file, headers);
}

const char *string_function(const char *symbol)
{
	static const char *const names[] = {
		"memcpy", "memmove", "mempcpy", "memset",  "memcmp", "memchr", "memrchr",
		"strlen", "strnlen", "strcmp",	"strncmp", "strcpy", "strchr", "strrchr",
	};

	/* As in __memmove_avx_unaligned_erms. */
	symbol += strspn(symbol, "_");
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (strcspn(symbol, "_@") != strlen(names[i]) ||
		    strncmp(symbol, names[i], strlen(names[i])) != 0)
			continue;
		/* glibc has one function for both. */
		return strcmp(names[i], "memmove") == 0 ? "memcpy" : names[i];
	}
	return NULL;
}

static bool holds_any(const char *text, const char *const *words)
{
	for (; *words; words++) {
		if (strcasestr(text, *words))
			return true;
	}
	return false;
}

/* Only the function's own name counts, and not the types of its parameters. */
static bool sounds_like_a_pool(const char *symbol)
{
	static const char *const pools[] = { "pool", "arena", "slab", "obstack", "bump", NULL };
	static const char *const growth[] = { "alloc",	"grow",	 "refill", "expand",
					      "extend", "chunk", NULL };
	static const char *const others[] = {
		"thread", "spool", "pooling", "create", "init", NULL
	};
	char *whole = readable_name(symbol), *name = short_name(whole);
	const bool is_pool =
		holds_any(name, pools) && holds_any(name, growth) && !holds_any(name, others);

	free(whole);
	free(name);
	return is_pool;
}

bool is_pool(const char *path, const char *symbol)
{
	/* Those of C++, Apache, GCC and Perl, then allocators that were linked statically. */
	static const char *const functions[] = {
		"_ZNSt3pmr*_resource*allocate*",
		"_ZN5boost4pool*",
		"apr_palloc",
		"_Z18ggc_internal_alloc*",
		"Perl_more_*",
		"je_pages_map",
		"_mi_os_alloc*",
		"_ZN*SysAllocator5Alloc*",
		NULL,
	};

	if (is_allocator(path) || matches_any(symbol, functions))
		return true;
	return !is_c_library(path) && sounds_like_a_pool(symbol);
}

bool maps_only_pools(const char *path)
{
	static const char *const interpreters[] = { "python[23]*", "libpython[23]*", NULL };

	return matches_any(basename(path), interpreters);
}
