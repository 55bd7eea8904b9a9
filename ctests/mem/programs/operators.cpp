// SPDX-License-Identifier: BSD-3-Clause
// Uses each form of operator new, and the allocator's own call if OWN_MALLOC names one.
#include <cstdint>
#include <new>

constexpr std::size_t mib = 1 << 20;
constexpr std::align_val_t line{ 64 };

static void touch(void *block)
{
	for (std::size_t at = 0; at < mib; at += 4096)
		static_cast<volatile char *>(block)[at] = 1;
}

#ifdef OWN_MALLOC
extern "C" void *OWN_MALLOC(std::size_t, int);
#endif

extern "C" int use_operators()
{
	void *plain = operator new(9 * mib);
	void *array = operator new[](10 * mib);
	void *quiet = operator new(11 * mib, std::nothrow);
	void *quiet_array = operator new[](12 * mib, std::nothrow);
	void *aligned = operator new(13 * mib, line);
	void *aligned_array = operator new[](14 * mib, line);
	void *both = operator new(15 * mib, line, std::nothrow);
	void *both_array = operator new[](16 * mib, line, std::nothrow);
	void *const blocks[] = { plain, array, quiet, quiet_array, aligned, aligned_array, both, both_array };

	for (void *block : blocks)
		touch(block);
#ifdef OWN_MALLOC
	void *own = OWN_MALLOC(17 * mib, 0);

	touch(own);
#endif
#ifndef NEVER_THROWS
	try {
		volatile std::size_t too_much = SIZE_MAX / 4;

		touch(operator new(too_much));
		return 1;
	} catch (const std::bad_alloc &) {
	}
#endif
	void *later = operator new(18 * mib);

	touch(later);
	operator delete(plain, 9 * mib);
	operator delete[](array);
	operator delete(aligned, line);
	operator delete[](aligned_array, 14 * mib, line);
	return 0;
}

int main()
{
	return use_operators();
}
