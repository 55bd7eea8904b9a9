// SPDX-License-Identifier: BSD-3-Clause
// What the tests use of glibc, and RHEL 8's lacks.
#ifndef CTESTS_OLD_LIBC_H
#define CTESTS_OLD_LIBC_H

#include <errno.h>
#include <malloc.h>
#include <sys/ptrace.h>

#include "base/linux_abi.h"

#if !__GLIBC_PREREQ(2, 31)
#define PTRACE_GET_SYSCALL_INFO 0x420e
#define PTRACE_SYSCALL_INFO_ENTRY 1
// NOLINTNEXTLINE(bugprone-reserved-identifier): glibc's name
struct __ptrace_syscall_info {
	uint8_t op;
	uint64_t instruction_pointer, stack_pointer;
	struct {
		uint64_t nr;
	} entry;
};
#endif

#if !__GLIBC_PREREQ(2, 32)
// Only the errors of perf_event_open that tests compare.
static inline const char *strerrorname_np(int error)
{
#define NAMED(code) [code] = #code
	static const char *const names[] = { NAMED(E2BIG),  NAMED(EACCES),  NAMED(EINVAL),
					     NAMED(EMFILE), NAMED(ENODATA), NAMED(ENODEV),
					     NAMED(ENOENT), NAMED(ENOSYS),  NAMED(EOPNOTSUPP),
					     NAMED(EPERM) };
#undef NAMED
	return error <= EOPNOTSUPP && names[error] ? names[error] : "other";
}
#endif

#if !__GLIBC_PREREQ(2, 33)
#define mallinfo2 mallinfo
#endif

#endif
