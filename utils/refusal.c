/* SPDX-License-Identifier: BSD-3-Clause */
/* Keeps libevfit's refusals, and shows them. */
#include "refusal.h"

#include <stdlib.h>
#include <string.h>

#include "message.h"
#include "terminal.h"

struct evfit_refusal keep_refusal(const char *subject)
{
	const struct evfit_refusal *last = evfit_last_refusal();
	const char *cause = last->cause;
	size_t length = subject ? strlen(subject) : 0;

	if (subject && strncmp(cause, subject, length) == 0 &&
	    strncmp(cause + length, ": ", 2) == 0)
		cause += length + 2;
	return (struct evfit_refusal){
		.status = last->status,
		.cause = must(strdup(cause)),
		.fix = must(strdup(last->fix)),
	};
}

void free_refusal(struct evfit_refusal *refusal)
{
	free((char *)refusal->cause);
	free((char *)refusal->fix);
}

void print_refusal(FILE *out, const struct evfit_refusal *refusal)
{
	print_folded(out, fprintf(out, "  cause   "), refusal->cause);
	print_folded(out, fprintf(out, "  fix     "), refusal->fix);
}
