/* SPDX-License-Identifier: BSD-3-Clause */
/* A tracepoint, written subsystem:name. Only the one that is asked for is read from tracefs. */
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "event/draft.h"
#include "event/generic.h"

static const char *const roots[] = { "/sys/kernel/tracing/events",
				     "/sys/kernel/debug/tracing/events" };

/* Most tracepoints report the kernel's registers, so a user-only event drops them. */
static bool fires_in_user_mode(const char *subsystem)
{
	return text_equal(subsystem, "syscalls") || text_equal(subsystem, "uprobes") ||
	       text_after(subsystem, "probe_") || text_after(subsystem, "sdt_");
}

static int refuse_closed(const char *path)
{
	return evfit_refuse(
		EVFIT_EPERMISSION,
		"check the spelling; for a tracepoint, run as root or let this user read "
		"tracefs (mount -o remount,gid=GID,mode=750 /sys/kernel/tracing)",
		"no such event, unless it is a tracepoint: this user may not read %s", path);
}

static int read_tracepoint(const char *root, const char *subsystem, const char *name,
			   struct draft *draft)
{
	char path[PATH_MAX];
	char found[NAME_MAX + 1];
	char text[32];
	uint64_t id;

	if (!directory_find(root, subsystem, found, sizeof(found)))
		return 0;
	snprintf(path, sizeof(path), "%s/%s", root, found);
	if (!directory_find(path, name, found, sizeof(found)))
		return 0;
	text_append(path, sizeof(path), "/%s/id", found);
	if (!file_read(path, text, sizeof(text))) {
		if (errno == EACCES || errno == EPERM)
			return refuse_closed(path);
		return errno == ENOENT || errno == ENOTDIR ? 0 : refuse_errno(errno, path);
	}
	if (!text_to_number(text, &id))
		return 0;
	draft_add(draft, PERF_TYPE_TRACEPOINT, id)->kernel_only = !fires_in_user_mode(subsystem);
	draft_describe(draft, "A kernel tracepoint");
	return 1;
}

int find_tracepoint(const char *name, struct draft *draft)
{
	const char *colon = strchr(name, ':');
	char subsystem[EVFIT_NAME_MAX + 1];
	struct generic generic;

	if (!colon || strchr(colon + 1, ':'))
		return 0;
	snprintf(subsystem, sizeof(subsystem), "%.*s", (int)(colon - name), name);
	if (generic_find(subsystem, &generic))
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(roots); i++)
		if (access(roots[i], X_OK) == 0)
			return read_tracepoint(roots[i], subsystem, colon + 1, draft);
	/* libpfm4's names are in capitals, and tracepoints are not. */
	if (subsystem[0] < 'a' || subsystem[0] > 'z')
		return 0;
	if (access(roots[0], X_OK) != 0 && errno == EACCES)
		return refuse_closed(roots[0]);
	return evfit_refuse(EVFIT_EUNKNOWN,
			    "check the spelling; for a tracepoint, mount -t tracefs none "
			    "/sys/kernel/tracing",
			    "no such event, unless it is a tracepoint: tracefs is not mounted");
}
