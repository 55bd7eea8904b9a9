/* SPDX-License-Identifier: BSD-3-Clause */
/* Makes directories. */
#include "base/directory.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

int make_directories(const char *path)
{
	char part[PATH_MAX];
	struct stat status;
	int first_error = 0;

	if (snprintf(part, sizeof(part), "%s/", path) >= (int)sizeof(part))
		return ENAMETOOLONG;
	for (char *slash = part; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		if (mkdir(part, 0777) != 0 && errno != EEXIST && !first_error)
			first_error = errno;
	}
	if (stat(path, &status) == 0)
		return S_ISDIR(status.st_mode) ? 0 : ENOTDIR;
	return first_error ? first_error : errno;
}
