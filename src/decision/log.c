/* SPDX-License-Identifier: BSD-3-Clause */
/* The log of decisions and refusals: the program's callback, or with EVFIT_VERBOSE standard error.
 */
#include "decision/log.h"

#include <stdlib.h>
#include <string.h>

#include "decision/render.h"

static void print_entry(enum evfit_log_kind kind, const char *text, void *argument)
{
	(void)argument;
	fprintf(stderr, "evfit: %s%s\n", kind == EVFIT_LOG_REFUSAL ? "refused " : "", text);
}

static evfit_logger *logger = print_entry;
static void *logger_argument;

void evfit_log_to(evfit_logger *callback, void *argument)
{
	logger = callback ? callback : print_entry;
	logger_argument = argument;
}

bool log_is_wanted(void)
{
	const char *setting;

	if (logger != print_entry)
		return true;
	setting = getenv("EVFIT_VERBOSE");
	return setting && *setting && strcmp(setting, "0") != 0;
}

void log_decision(const struct evfit_decision *decision)
{
	char *text = NULL;
	size_t size = 0;
	FILE *out = log_is_wanted() ? open_memstream(&text, &size) : NULL;

	if (!out)
		return;
	fprintf(out, "%s\n", decision->name);
	print_decision(out, decision);
	if (fclose(out) == 0 && text && size > 0) {
		text[size - 1] = '\0'; /* the last newline */
		logger(EVFIT_LOG_DECISION, text, logger_argument);
	}
	free(text);
}

void evfit_log_refusal(void)
{
	if (evfit_last_error()[0] && log_is_wanted())
		logger(EVFIT_LOG_REFUSAL, evfit_last_error(), logger_argument);
}
