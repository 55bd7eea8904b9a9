/* SPDX-License-Identifier: BSD-3-Clause */
/* Carries out each method of re-arming. */
#include "sample/method.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/linux_abi.h"

/* From Linux 6.7, whose headers may be newer than this system's. */
#define FEATURE_WP_ASYNC (1U << 15)
#define SCAN_PROTECTS 1U
#define SCAN_WRITTEN (1U << 1)
#define SCAN_PRESENT (1U << 3)
#define SCAN_PAGEMAP _IOWR('f', 16, struct scan)

struct scan {
	uint64_t size, flags, start, end, walk_end, found, found_capacity, max_pages;
	uint64_t inverted, all_of, any_of, returned;
};

struct scanned {
	uint64_t start, end, categories;
};

int64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	if (clock_gettime(clock, &now) != 0)
		return -1;
	return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static int64_t arm_cold(const struct reach *reach, struct region mapping, struct region window)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel tells mappings as numbers */
	void *start = (void *)(uintptr_t)window.start;
	const size_t length = (size_t)(window.end - window.start);
	unsigned char resident[WINDOW_PAGES] = { 0 };
	int64_t pages = 0;

	(void)reach;
	(void)mapping;
	if (mincore(start, length, resident) != 0)
		return 0;
	for (size_t i = 0; i < WINDOW_PAGES; i++)
		pages += resident[i] & 1;
	return pages > 0 && madvise(start, length, MADV_COLD) == 0 ? pages : 0;
}

/*
 * The whole mapping is registered, since a part would split it. That fails if the program's own
 * userfaultfd has it, whose record of written pages a scan would wipe. The scan protects only
 * pages that are there: UFFDIO_WRITEPROTECT would also build page tables for the rest.
 */
static int64_t arm_userfault(const struct reach *reach, struct region mapping, struct region window)
{
	struct uffdio_register registration = {
		.range = { mapping.start, mapping.end - mapping.start },
		.mode = UFFDIO_REGISTER_MODE_WP,
	};
	struct scanned found[WINDOW_PAGES / 2] = { 0 };
	struct scan scan = {
		.size = sizeof(scan),
		.flags = SCAN_PROTECTS,
		.start = window.start,
		.end = window.end,
		.found = (uintptr_t)found,
		.found_capacity = WINDOW_PAGES / 2,
		.all_of = SCAN_PRESENT | SCAN_WRITTEN,
		.returned = SCAN_PRESENT,
	};
	uint64_t bytes = 0;

	if (ioctl(reach->userfault, UFFDIO_REGISTER, &registration) != 0)
		return errno == ENOMEM || errno == ESRCH ? REACH_IS_STALE : 0;
	for (int i = ioctl(reach->pagemap, SCAN_PAGEMAP, &scan) - 1; i >= 0; i--)
		bytes += found[i].end - found[i].start;
	return (int64_t)bytes / getpagesize();
}

int userfault_prepare(int fd)
{
	struct uffdio_api api = { .api = UFFD_API, .features = FEATURE_WP_ASYNC };

	if (fd < 0 || ioctl(fd, UFFDIO_API, &api) == 0)
		return fd;
	close(fd);
	return -1;
}

bool method_arm_process(const struct method *method, pid_t pid)
{
	const int fd = procfs_open(pid, "clear_refs", O_WRONLY);

	if (fd < 0)
		return false;

	const bool written = write(fd, &method->command, 1) == 1;

	close(fd);
	return written;
}

#define SEES_LOADS "It sees loads and stores, and changes the order in which pages are reclaimed."
#define SEES_STORES "It sees only stores: memory that is only read shows just its first touch."
#define SPLITS " It splits the transparent huge pages that it re-arms."

const struct method methods[METHOD_COUNT] = {
	[METHOD_COLD] = { .name = "MADV_COLD",
			  .sight = SEES_LOADS SPLITS,
			  .self_only = true,
			  .arm = arm_cold,
			  .permissions = "r?-?" },
	[METHOD_REFERENCED] = { .name = "clear_refs", .sight = SEES_LOADS, .command = '1' },
	[METHOD_USERFAULT] = { .name = "userfaultfd",
			       .sight = SEES_STORES " So does shared memory." SPLITS,
			       .arm = arm_userfault,
			       .permissions = "rw?p" },
	[METHOD_SOFT_DIRTY] = { .name = "soft-dirty", .sight = SEES_STORES, .command = '4' },
};
