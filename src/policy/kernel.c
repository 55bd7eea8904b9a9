/* SPDX-License-Identifier: BSD-3-Clause */
/* The only caller of perf_event_open. */
#include "policy/kernel.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "machine/pmu.h"

int kernel_open(const struct fit *fit, int leader)
{
	struct perf_event_attr attr = fit->attr; /* the kernel may write to it */
	const unsigned long flags = fit->late_cloexec ? 0 : PERF_FLAG_FD_CLOEXEC;
	int fd;

	/* Toggling members one by one, or with PERF_IOC_FLAG_GROUP, loses counts. */
	attr.disabled = leader < 0;
	if (leader >= 0) {
		attr.enable_on_exec = 0;
		attr.pinned = 0;
		attr.exclusive = 0;
	}
	fd = (int)syscall(SYS_perf_event_open, &attr, (long)fit->pid, (long)fit->cpu, (long)leader,
			  flags);
	if (fd < 0)
		return -errno;
	if (fit->late_cloexec)
		fcntl(fd, F_SETFD, FD_CLOEXEC);
	return fd;
}

int kernel_try(const struct fit *fit)
{
	int leader = -1;
	int fd;

	if (fit->helper != HELPER_NONE) {
		const struct fit helper = policy_helper(fit);

		leader = kernel_open(&helper, -1);
		if (leader < 0)
			return -leader;
	}
	fd = kernel_open(fit, leader);
	if (fd >= 0)
		close(fd);
	if (leader >= 0)
		close(leader);
	return fd < 0 ? -fd : 0;
}

int kernel_try_target(int32_t pid, int32_t cpu, bool with_kernel)
{
	/* Unlike most software events, a clock does not make the kernel patch its own text. */
	struct fit fit = {
		.attr = { .type = PERF_TYPE_SOFTWARE,
			  .size = PERF_ATTR_SIZE_VER0,
			  .config = PERF_COUNT_SW_CPU_CLOCK,
			  .exclude_kernel = !with_kernel,
			  .exclude_hv = !with_kernel },
		.pid = pid,
		.cpu = cpu,
	};
	const int error = kernel_try(&fit);

	fit.late_cloexec = true;
	return error == EINVAL ? kernel_try(&fit) : error;
}

bool is_shortage(int error)
{
	return error == EMFILE || error == ENFILE || error == ENOMEM || error == ENOSPC ||
	       error == EBUSY || error == ESRCH || error == EINTR || error == EAGAIN;
}
