/* SPDX-License-Identifier: BSD-3-Clause */
/* The calling thread's last refusal. */
#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/text.h"

#define NAME_SHOWN 100

struct stored_refusal {
	struct evfit_refusal refusal;
	char cause[640];
	char fix[320];
	char line[1024];
};

static _Thread_local struct stored_refusal last;

/* A cause quotes the user's text, which must not break the line or drive a terminal. */
static int publish(enum evfit_status status)
{
	for (char *c = last.cause; *c; c++)
		if ((unsigned char)*c < ' ' || *c == 0x7f)
			*c = '?';
	last.refusal = (struct evfit_refusal){ status, last.cause, last.fix };
	snprintf(last.line, sizeof(last.line), "%s. Fix: %s.", last.cause, last.fix);
	return status;
}

int evfit_refuse(enum evfit_status status, const char *fix, const char *format, ...)
{
	/* The arguments may quote the last refusal. */
	char cause[sizeof(last.cause)];
	char advice[sizeof(last.fix)];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	snprintf(advice, sizeof(advice), "%s", fix);
	snprintf(last.cause, sizeof(last.cause), "%s", cause);
	snprintf(last.fix, sizeof(last.fix), "%s", advice);
	return publish(status);
}

int refusal_about(const char *name)
{
	const size_t length = strnlen(name, NAME_SHOWN + 1);

	if (strncmp(last.cause, name, length) == 0 && strncmp(last.cause + length, ": ", 2) == 0)
		return last.refusal.status;
	return evfit_refuse(last.refusal.status, last.fix, "%.*s%s: %s", NAME_SHOWN, name,
			    length > NAME_SHOWN ? "..." : "", last.cause);
}

int refuse_forked(void)
{
	return evfit_refuse(EVFIT_EINVALID, "stop it and start it again in this process",
			    "the set was started before a fork, and counts the parent");
}

int refuse_memory(void)
{
	return evfit_refuse(EVFIT_ENOMEM, "free some memory, or raise the limit (ulimit -v)",
			    "out of memory");
}

int refuse_errno(int error, const char *call)
{
	struct rlimit limit = { 0, 0 };

	if (error == ENOMEM)
		return refuse_memory();
	if (error == ENFILE)
		return evfit_refuse(EVFIT_EDESCRIPTORS, "close some files, or raise fs.file-max",
				    "the system is out of file descriptors");
	if (error != EMFILE)
		evfit_refuse(EVFIT_ESYSTEM, "try again; if it lasts, look in the kernel's log",
			     "%s failed: %s", call, strerror(error));
	else if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
		evfit_refuse(
			EVFIT_EDESCRIPTORS, "raise the limit (ulimit -n), or use fewer events",
			"out of file descriptors: each event needs one, and RLIMIT_NOFILE is %llu",
			(unsigned long long)limit.rlim_cur);
	errno = error; /* PAPI_ESYS tells the caller to look here */
	return error == EMFILE ? EVFIT_EDESCRIPTORS : EVFIT_ESYSTEM;
}

void evfit_clear_refusal(void)
{
	last.refusal.status = EVFIT_OK;
	last.line[0] = '\0';
}

const struct evfit_refusal *evfit_last_refusal(void)
{
	static const struct evfit_refusal none = { EVFIT_OK, "", "" };

	return last.refusal.status == EVFIT_OK ? &none : &last.refusal;
}

const char *evfit_last_error(void)
{
	return last.line;
}
