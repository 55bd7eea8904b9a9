/* SPDX-License-Identifier: BSD-3-Clause */
/* Sets the environment so that a command, and all that it starts, gets evfit's libpapi. */
#include "launch.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/rank.h"
#include "commands.h"
#include "installation.h"
#include "message.h"
#include "messages.h"
#include "papi_file.h"

/* What one word of the command is, if it is run. A launcher such as mpirun may run any of them. */
struct program {
	struct papi_file file;
	char soname[PAPI_SONAME_SIZE]; /* of the libpapi that it needs itself, or empty */
	bool gains_privileges;
};

static struct program inspect_program(const char *name)
{
	const int descriptor = is_libpapi(name) ? -1 : open_command(name);
	struct program program = { 0 };
	struct elf_file image;
	struct stat status;
	const char *library;

	if (descriptor >= 0 && fstat(descriptor, &status) == 0)
		program.gains_privileges =
			((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
			((status.st_mode & S_ISGID) && status.st_gid != getgid());
	if (!elf_file_map(&image, descriptor))
		return program;
	program.file = inspect_for_papi(&image);
	for (size_t i = 0; (library = elf_file_needed(&image, i)); i++) {
		if (is_libpapi(library))
			get_papi_soname(library, program.soname);
	}
	elf_file_unmap(&image);
	return program;
}

/* These are the cases that redirect.c never sees. */
static void warn_of_program(const char *name, bool is_command, const char *directory)
{
	const struct program program = inspect_program(name);

	if (program.file.holds_stock_papi && (program.file.is_static || !HAVE_FAST_AUDIT))
		warning(LINKED_IN_CAUSE "\n  fix: " LINKED_IN_FIX, name, directory);
	else if (is_command && program.file.is_static && !program.file.holds_evfit)
		warning("%s is statically linked, so only the programs that it starts can use "
			"evfit",
			name);
	else if (*program.soname && program.gains_privileges)
		warning("%s is set-user-ID or set-group-ID, so the loader keeps it on stock PAPI",
			name);
	else if (*program.soname && !is_served(program.soname) && !HAVE_FAST_AUDIT)
		warning(UNSERVED_CAUSE "\n  fix: " UNSERVED_FIX, program.soname);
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
	for (char *const *word = command; *word; word++) {
		const struct program program = inspect_program(*word);

		if (*program.soname && is_served(program.soname)) {
			char *library = format_text("%s/%s", search_directory, program.soname);
			const int status = preload(library);

			free(library);
			return status;
		}
	}
	if (job_rank() <= 0)
		warning("with this glibc, a program that finds PAPI by an RPATH or by its whole "
			"path stays on stock PAPI\n  fix: put evfit run directly before that "
			"program");
	return STATUS_OK;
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
	for (char *const *word = command; *word && job_rank() <= 0; word++)
		warn_of_program(*word, word == command, directory);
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
