/* SPDX-License-Identifier: BSD-3-Clause */
/* Sets the environment so that a command, and all that it starts, gets evfit's libpapi. */
#include "launch.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "commands.h"
#include "installation.h"
#include "message.h"
#include "messages.h"
#include "papi_file.h"

/* The file that execvp() would run, or NULL. The caller frees it. */
static char *find_program(const char *name)
{
	const char *search = getenv("PATH");

	if (strchr(name, '/'))
		search = "";
	else if (!search)
		search = "/bin:/usr/bin";
	while (search) {
		const int length = (int)strcspn(search, ":");
		char *path = format_text("%.*s%s%s", length, search, length ? "/" : "", name);
		struct stat status;

		if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0)
			return path;
		free(path);
		search = search[length] ? search + length + 1 : NULL;
	}
	return NULL;
}

static bool gains_privileges(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 &&
	       (((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
		((status.st_mode & S_ISGID) && status.st_gid != getgid()));
}

/* These are the programs that redirect.c never sees. A launcher such as mpirun may run any word. */
static void warn_of_programs(char *const *command, const char *directory)
{
	for (char *const *word = command; *word; word++) {
		char *path = is_libpapi(*word) ? NULL : find_program(*word);
		const struct papi_file file = read_papi_file(path ? path : "");

		if (file.holds_stock_papi && (file.is_static || !HAVE_FAST_AUDIT))
			warning(LINKED_IN_CAUSE "\n  fix: " LINKED_IN_FIX, *word, directory);
		else if (word == command && file.is_static && !file.holds_evfit)
			warning("%s is statically linked, so only the programs that it starts can "
				"use evfit",
				*word);
		else if (path && gains_privileges(path) && file_mentions(path, PAPI_STEM))
			warning("%s is set-user-ID or set-group-ID, so the loader keeps it on "
				"stock PAPI",
				*word);
		free(path);
	}
}

static int redirect(const char *library)
{
	const char *auditors = getenv("LD_AUDIT");

	if (setenv(RUN_VARIABLE, "1", 1) != 0)
		return failure("cannot set " RUN_VARIABLE);
	/* The module, or an outer evfit run, may have named it. The loader has room for few. */
	if (auditors && strstr(auditors, library))
		return STATUS_OK;
	return prepend_path("LD_AUDIT", library);
}

/* Before glibc 2.35, LD_AUDIT slows every call between libraries. A preload also beats an RPATH. */
static int preload_for(char *const *command, const char *search_directory)
{
	char *versions = must(strdup(EVFIT_SERVED_PAPIS)), *library = NULL;
	int status = STATUS_OK;

	for (char *rest = versions, *version; !library && (version = strsep(&rest, " "));) {
		char *soname = format_text(PAPI_STEM ".%s", version);

		for (char *const *word = command; *word && !library; word++) {
			char *path = find_program(*word);

			if (path && file_mentions(path, soname))
				library = format_text("%s/%s", search_directory, soname);
			free(path);
		}
		free(soname);
	}
	if (library)
		status = preload(library);
	else
		warning("with this glibc, a program that finds PAPI by an RPATH or by its whole "
			"path stays on stock PAPI\n  fix: put evfit run directly before that "
			"program");
	free(library);
	free(versions);
	return status;
}

int put_on_evfit(char *const *command)
{
	char *redirector = installed_file("libevfit-run.so");
	char *directory, *search_directory;
	int status;

	if (!redirector)
		return STATUS_FAILED;
	directory = must(strndup(redirector, (size_t)(strrchr(redirector, '/') - redirector)));
	search_directory = format_text("%s/view/run", directory);
	warn_of_programs(command, directory);
	status = prepend_path("LD_LIBRARY_PATH", search_directory);
	if (status == STATUS_OK && HAVE_FAST_AUDIT)
		status = redirect(redirector);
	else if (status == STATUS_OK)
		status = preload_for(command, search_directory);
	free(search_directory);
	free(directory);
	free(redirector);
	return status;
}
