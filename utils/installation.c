/* SPDX-License-Identifier: BSD-3-Clause */
/* Finds evfit's own files, wherever the installation or the build tree is, and preloads them. */
#include "installation.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "message.h"

char *installed_file(const char *name)
{
	static const char *const libdirs[] = { BINDIR_TO_LIBDIR, "../lib" };
	char bindir[PATH_MAX];

	if (!realpath("/proc/self/exe", bindir)) {
		failure("cannot find evfit's own files: /proc/self/exe: %s", strerror(errno));
		return NULL;
	}
	*strrchr(bindir, '/') = '\0';
	for (size_t i = 0; i < ARRAY_SIZE(libdirs); i++) {
		char *guess = format_text("%s/%s/evfit/%s", bindir, libdirs[i], name);
		char *path = access(guess, R_OK) == 0 ? realpath(guess, NULL) : NULL;

		free(guess);
		if (path)
			return path;
	}
	failure("cannot read %s/%s/evfit/%s; reinstall evfit", bindir, libdirs[0], name);
	return NULL;
}

int prepend_path(const char *variable, const char *path)
{
	const char *rest = getenv(variable);

	if (strchr(path, ':'))
		return failure("%s cannot hold '%s'; install evfit under a path with no colon",
			       variable, path);

	char *value = rest && *rest ? format_text("%s:%s", path, rest) : must(strdup(path));
	int result = setenv(variable, value, 1);

	free(value);
	return result == 0 ? STATUS_OK : failure("cannot set %s: %s", variable, strerror(errno));
}

int preload(const char *library)
{
	if (!strchr(library, ' '))
		return prepend_path("LD_PRELOAD", library);

	/* The loader splits LD_PRELOAD at spaces too, but not its search path. */
	const char *slash = strrchr(library, '/');
	char *directory = must(strndup(library, (size_t)(slash - library)));
	int status = prepend_path("LD_LIBRARY_PATH", directory);

	free(directory);
	return status == STATUS_OK ? prepend_path("LD_PRELOAD", slash + 1) : status;
}
