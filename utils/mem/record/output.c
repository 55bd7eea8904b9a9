/* SPDX-License-Identifier: BSD-3-Clause */
/* Says which run and rank this is, and makes its sample file. */
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/directory.h"
#include "base/rank.h"
#include "commands.h"
#include "evfit.h"
#include "mem/heap/channel.h"
#include "message.h"

/* As it could be typed into a shell. */
static char *join_words(char **words)
{
	static const char plain[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
	char *text;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	for (; *words; words++) {
		const char *quote = **words && !(*words)[strspn(*words, plain)] ? "" : "'";

		fputs(quote, out);
		for (const char *letter = *words; *letter; letter++)
			fprintf(out, *letter == '\'' ? "'\\%c'" : "%c", *letter);
		fprintf(out, "%s%s", quote, words[1] ? " " : "");
	}
	fclose(out);
	return must(text);
}

struct run_record describe_run(char **command)
{
	static char host[HOST_NAME_MAX + 1];
	const long rank = job_rank();

	gethostname(host, sizeof(host) - 1);
	return (struct run_record){
		.started = clock_ns(CLOCK_REALTIME),
		.job = job_identity(),
		.rank = rank < 0 ? MISSING : (uint64_t)rank,
		.evfit = EVFIT_VERSION,
		.host = host,
		.command = join_words(command),
	};
}

int create_sample_file(const char *directory, const struct run_record *run, char **path)
{
	const int directory_error = make_directories(directory);
	char rank[32] = "", repeat[16] = "";

	if (run->rank != MISSING)
		snprintf(rank, sizeof(rank), "-rank%" PRIu64, run->rank);
	/* In containers the same host name and process id come round again. */
	for (unsigned int attempt = 2;; attempt++) {
		*path = format_text("%s/evfit-%.*s-%" PRIu64 "%s%s.mem", directory,
				    (int)strcspn(run->host, "/"), run->host, run->pid, rank,
				    repeat);
		const int fd =
			open(*path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666);
		const int error = errno;

		if (fd >= 0)
			return fd;
		free(*path);
		*path = NULL;
		if (error != EEXIST) {
			failure("cannot write to %s: %s", directory,
				strerror(error == ENOENT && directory_error ? directory_error
									    : error));
			return -1;
		}
		snprintf(repeat, sizeof(repeat), ".%u", attempt);
	}
}
