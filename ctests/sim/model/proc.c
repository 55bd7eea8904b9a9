// SPDX-License-Identifier: BSD-3-Clause
// The simulated files of /proc. They are swapped at open: no mount can add a file there.
#undef _FORTIFY_SOURCE /* it would define open() */
#include <fcntl.h>
#include <linux/capability.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "model.h"

#define STATUS "/proc/self/status"

enum {
	MAX_PATH = 256,
	PERFMON_CAPABILITY = 38
};

static bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

static unsigned long long capabilities(void)
{
	if (is_sys_admin())
		return (1ULL << (CAP_LAST_CAP + 1)) - 1;
	return is_perfmon_capable() ? 1ULL << PERFMON_CAPABILITY : 0;
}

static bool is_filtered(void)
{
	char error[MAX_NAME];

	return strcmp(setting_text("seccomp", error, sizeof(error)), "0") > 0;
}

/* The real status, with the simulated user's capabilities and syscall filter. */
static int open_status(void)
{
	FILE *real = NEXT(fopen)(STATUS, "re");
	char line[4096];
	int fd;

	if (!real)
		return -1;
	fd = memfd_create("status", MFD_CLOEXEC);
	while (fd >= 0 && fgets(line, sizeof(line), real)) {
		if (starts_with(line, "CapEff:") || starts_with(line, "CapPrm:"))
			dprintf(fd, "%.7s\t%016llx\n", line, capabilities());
		else if (starts_with(line, "Seccomp:"))
			dprintf(fd, "Seccomp:\t%d\n", is_filtered() ? 2 : 0);
		else
			dprintf(fd, "%s", line);
	}
	fclose(real);
	if (fd >= 0)
		lseek(fd, 0, SEEK_SET);
	return fd;
}

static const char *swapped(const char *path, char simulated[MAX_PATH])
{
	if (!starts_with(path, "/proc/"))
		return path;
	snprintf(simulated, MAX_PATH, SIM_ROOT "%s", path);
	/* Only files: the directories that hold them are not whole. */
	return access(simulated, F_OK) == 0 && access(simulated, X_OK) != 0 ? simulated : path;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

EXPORT int openat(int directory, const char *path, int flags, ...)
{
	char simulated[MAX_PATH];
	va_list list;
	mode_t mode;

	va_start(list, flags);
	mode = va_arg(list, mode_t);
	va_end(list);
	if (!strcmp(path, STATUS))
		return open_status();
	return NEXT(openat)(directory, swapped(path, simulated), flags, mode);
}

EXPORT int open(const char *path, int flags, ...)
{
	va_list list;
	int fd;

	va_start(list, flags);
	fd = openat(AT_FDCWD, path, flags, va_arg(list, mode_t));
	va_end(list);
	return fd;
}

/* What open() becomes in a program built with _FORTIFY_SOURCE. */
EXPORT int checked_open(const char *path, int flags) __asm__("__open_2");

int checked_open(const char *path, int flags)
{
	return open(path, flags, 0);
}

EXPORT FILE *fopen(const char *path, const char *mode)
{
	char simulated[MAX_PATH];

	if (!strcmp(path, STATUS))
		return fdopen(open_status(), mode);
	return NEXT(fopen)(swapped(path, simulated), mode);
}

EXPORT __typeof__(openat64) openat64 __attribute__((alias("openat")));
EXPORT __typeof__(open64) open64 __attribute__((alias("open")));
EXPORT __typeof__(fopen64) fopen64 __attribute__((alias("fopen")));

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
