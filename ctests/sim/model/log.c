// SPDX-License-Identifier: BSD-3-Clause
// The log that the setting log=FILE asks for: a line of KEY=VALUE words for each call.
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "model.h"

void log_line(const char *format, ...)
{
	static char path[PATH_MAX];
	static bool looked;
	const int saved_errno = errno;
	char line[1024];
	va_list arguments;
	int fd, length;

	if (!looked)
		setting_text("log", path, sizeof(path));
	looked = true;
	if (!*path)
		return;
	va_start(arguments, format);
	length = vsnprintf(line, sizeof(line) - 1, format, arguments);
	va_end(arguments);
	line[length++] = '\n';
	/* Opened for each line, so that the program sees no descriptor but its own. */
	fd = NEXT(open)(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);
	if (fd >= 0) {
		if (write(fd, line, (size_t)length) != length)
			perror(path);
		NEXT(close)(fd);
	}
	errno = saved_errno;
}

void log_open(const struct event *event, const struct perf_event_attr *attr, pid_t pid, int group,
	      int error)
{
	log_line("open result=%s fd=%d pmu=%s type=%u config=%#llx config1=%#llx config2=%#llx "
		 "pid=%d cpu=%d group=%d precise_ip=%d freq=%d period=%llu granted_period=%llu "
		 "sample_type=%#llx read_format=%#llx exclude_user=%d exclude_kernel=%d "
		 "exclude_hv=%d exclude_idle=%d exclude_host=%d exclude_guest=%d disabled=%d "
		 "inherit=%d pinned=%d watermark=%d wakeup=%u rule=%s",
		 error ? strerrorname_np(error) : "ok", event->fd,
		 event->pmu ? event->pmu->name : "-", attr->type, (unsigned long long)attr->config,
		 (unsigned long long)attr->config1, (unsigned long long)attr->config2, pid,
		 event->cpu, group, (int)attr->precise_ip, (int)attr->freq,
		 (unsigned long long)attr->sample_period,
		 (unsigned long long)event->attr.sample_period,
		 (unsigned long long)attr->sample_type, (unsigned long long)attr->read_format,
		 (int)attr->exclude_user, (int)attr->exclude_kernel, (int)attr->exclude_hv,
		 (int)attr->exclude_idle, (int)attr->exclude_host, (int)attr->exclude_guest,
		 (int)attr->disabled, (int)attr->inherit, (int)attr->pinned, (int)attr->watermark,
		 attr->wakeup_events, error && event->rule ? event->rule : "-");
}

void log_ioctl(int fd, unsigned long request, const void *argument)
{
	/* In the order of their numbers. */
	static const char *const names[] = { "ENABLE", "DISABLE",    "REFRESH",	   "RESET",
					     "PERIOD", "SET_OUTPUT", "SET_FILTER", "ID" };
	const unsigned long number = _IOC_NR(request);

	log_line("ioctl fd=%d request=%s argument=%lld", fd,
		 number < ARRAY_SIZE(names) ? names[number] : "other",
		 request == PERF_EVENT_IOC_PERIOD ? *(const long long *)argument
						  : (int)(intptr_t)argument);
}
