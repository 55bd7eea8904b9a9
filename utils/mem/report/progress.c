/* SPDX-License-Identifier: BSD-3-Clause */
/* Shows on a terminal how far a pass over a profile's files has come. */
#include "progress.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	STEP_BYTES = 8 << 20
};

struct progress progress_begin(const char *task, const struct profile *profile)
{
	struct progress progress = { task, .due = isatty(STDERR_FILENO) ? STEP_BYTES : UINT64_MAX };
	struct stat status;

	for (size_t i = 0; i < profile->inputs.count; i++) {
		if (stat(profile->inputs.items[i].path, &status) == 0)
			progress.total += (uint64_t)status.st_size;
	}
	return progress;
}

void progress_show(struct progress *progress, uint64_t done)
{
	fprintf(stderr, "\r%s: %3.0f%%", progress->task,
		done < progress->total ? percent((double)done, (double)progress->total) : 100);
	progress->due = done + STEP_BYTES;
	progress->shown = true;
}

void progress_end(const struct progress *progress)
{
	if (progress->shown)
		fprintf(stderr, "\r%*s\r", (int)(strlen(progress->task) + strlen(": 100%")), "");
}
