/* SPDX-License-Identifier: BSD-3-Clause */
/* How a refusal reaches the person: PAPI's codes say little, and many tools swallow them. */
#include "refusals.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/rank.h"
#include "base/text.h"

#define ANNOUNCEMENTS_MAX 5

static bool speaks;
static _Atomic uint32_t causes[ANNOUNCEMENTS_MAX];

int refused(const char *name, int status)
{
	if (status < 0)
		evfit_report_refusal(name);
	return papi_code(status);
}

/* With EVFIT_VERBOSE=1, the log has every refusal already. */
void refusals_start(void)
{
	const char *verbose = getenv("EVFIT_VERBOSE");

	speaks = !(verbose && *verbose) && job_rank() <= 0;
}

/* A cause begins with the names of the event and of its term, which are no part of it. */
static uint32_t hash_of(const struct evfit_refusal *refusal)
{
	const char *cause = refusal->cause;

	for (const char *colon; (colon = strstr(cause, ": "));)
		cause = colon + strlen(": ");
	return (text_hash(cause) ^ text_hash(refusal->fix)) | 1;
}

static bool is_new(uint32_t hash)
{
	for (size_t i = 0; i < ANNOUNCEMENTS_MAX; i++) {
		uint32_t held = 0;

		if (atomic_compare_exchange_strong(&causes[i], &held, hash))
			return true;
		if (held == hash)
			return false;
	}
	return false;
}

void refusals_announce(void)
{
	const struct evfit_refusal *refusal = evfit_last_refusal();
	const int saved_errno = errno;
	char line[1100];

	if (!speaks || refusal->status == EVFIT_OK || !is_new(hash_of(refusal)))
		return;
	snprintf(line, sizeof(line), "evfit: %s\n", evfit_last_error());
	if (write(STDERR_FILENO, line, strlen(line)) < 0)
		speaks = false;
	errno = saved_errno;
}

int announced(int status)
{
	if (status >= 0)
		return PAPI_OK;
	evfit_log_refusal();
	refusals_announce();
	return papi_code(status);
}
