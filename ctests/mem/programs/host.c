// SPDX-License-Identifier: BSD-3-Clause
// host LIBRARY: calls C++ code as an interpreter would, whose own scope has no C++ library.
#include <dlfcn.h>
#include <stddef.h>

// The preload library must not make a program believe that it has this allocator.
extern void *mallocx(size_t size, int flags) __attribute__((weak));

int main(int argc, char **argv)
{
	if (argc != 2 || mallocx || dlerror())
		return 2;

	void *library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
	int (*use_operators)(void) = library ? dlsym(library, "use_operators") : NULL;

	return use_operators ? use_operators() : 3;
}
