// SPDX-License-Identifier: BSD-3-Clause
// Mounts a simulated machine in a private namespace.
#include "enter.h"

#include <err.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mount.h>
#include <unistd.h>

#include "../tree.h"
#include "description.h"

static bool write_text(const char *path, const char *text)
{
	FILE *file = fopen(path, "we");

	if (!file)
		return false;
	fputs(text, file);
	return !fclose(file);
}

static bool enter_user_namespace(void)
{
	char users[32], groups[32];

	snprintf(users, sizeof(users), "%u %u 1\n", geteuid(), geteuid());
	snprintf(groups, sizeof(groups), "%u %u 1\n", getegid(), getegid());
	return !unshare(CLONE_NEWUSER | CLONE_NEWNS) &&
	       write_text("/proc/self/setgroups", "deny") &&
	       write_text("/proc/self/uid_map", users) && write_text("/proc/self/gid_map", groups);
}

static void define_last_cpu(void)
{
	const long cpus = sysconf(_SC_NPROCESSORS_ONLN);
	char last[24];

	snprintf(last, sizeof(last), "%ld", cpus > 1 ? cpus - 1 : 1);
	description_define("last_cpu", last);
}

bool enter_machine(char *const words[], int count)
{
	define_last_cpu();
	description_load(words[0]);
	for (int i = 1; i < count; i++)
		description_override(words[i]);

	if (unshare(CLONE_NEWNS) && !enter_user_namespace())
		return false;
	if (mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) ||
	    mount("sim", SIM_ROOT, "tmpfs", 0, "mode=755"))
		return false;
	description_write_tree();
	/* Whatever tries to change a setting, such as freeze_on_smi, fails even as root. */
	if (mount(NULL, SIM_ROOT, NULL, MS_REMOUNT | MS_RDONLY, NULL))
		err(SIM_FAILED, "cannot make " SIM_ROOT " read-only");
	return true;
}
