/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * What libevfit exports for the PAPI component and the evfit command alone. The three are built
 * together, so this header is not installed and may change in any release.
 */
#ifndef EVFIT_PRIVATE_H
#define EVFIT_PRIVATE_H

#include <stdio.h>

#include "evfit.h"

/* Errors */

/* Records the calling thread's refusal and returns `status`. The format gives the cause. */
EVFIT_API int evfit_refuse(enum evfit_status status, const char *fix, const char *format, ...)
	__attribute__((format(printf, 3, 4)));
EVFIT_API void evfit_clear_refusal(void);
/* Gives the last refusal to the log. */
EVFIT_API void evfit_log_refusal(void);

/* libpfm4 */

struct evfit_table {
	const char *name; /* such as "skx" or "perf" */
	int32_t id;
	uint32_t events;
	uint32_t counters;
	bool main; /* the one that describes this CPU */
};

/* libpfm4's tables that apply here, uncore ones aside; NULL past the last. */
EVFIT_API const struct evfit_table *evfit_table(size_t index);

/* Listings */

enum evfit_origin {
	EVFIT_ORIGIN_GENERIC,	   /* perf's names: cycles, page-faults */
	EVFIT_ORIGIN_BUILTIN,	   /* SMI_COUNT, SMI_CYCLES */
	EVFIT_ORIGIN_SYSFS,	   /* pmu/alias/ */
	EVFIT_ORIGIN_LIBPFM,	   /* the CPU's own tables */
	EVFIT_ORIGIN_LIBPFM_ALIAS, /* perf::NAME, which repeat the generic names */
};

struct evfit_listed {
	const char *name;
	const char *description;
	enum evfit_origin origin;
	enum evfit_status status; /* unless EVFIT_OK, evfit_last_refusal() says why */
};

/* A visitor that returns non-zero ends the walk, which returns that value. */
typedef int evfit_visitor(const struct evfit_listed *event, void *argument);

/* Visits each event that passes evfit_check(), and with `all` the others. No tracepoints. */
EVFIT_API int evfit_list(const struct evfit_options *options, bool all, evfit_visitor *visit,
			 void *argument);
/* Visits the unit masks and attributes, passing evfit_check(), of a libpfm4 event. */
EVFIT_API int evfit_list_qualifiers(const char *name, const struct evfit_options *options,
				    evfit_visitor *visit, void *argument);

/* Definitions: names for formulas over other events, such as PAPI's presets. */

#define EVFIT_TERMS_MAX 32

struct evfit_definition {
	const char *name;
	const char *description;
	const char *postfix; /* such as "N0|N1|-|"; NULL for the first term's value */
	const char *const *terms;
	size_t term_count; /* 0 for a name that this machine cannot count */
	const char *note;  /* a caveat, or with no terms the reason; may be NULL */
	bool is_signed;	   /* otherwise a negative result reads 0 */
};

/* Copies the definition. It replaces an earlier one of the same name, in any letter case. */
EVFIT_API int evfit_define(const struct evfit_definition *definition);
EVFIT_API void evfit_forget_definitions(void);

/* Sets */

/* Turns a refusal into the caller's own error code. */
typedef int evfit_failure(int status);

/* As evfit_set_read(), but a failure returns fail(status), so that it can be a tail call. */
EVFIT_API int evfit_set_read_or(struct evfit_set *set, int64_t *values, evfit_failure *fail);
/* As evfit_set_stop(), for a caller that has just read the set. */
EVFIT_API int evfit_set_stop_as_read(struct evfit_set *set);

/* Memory samples */

/* Whether a signal with this si_fd is the sampler's. */
EVFIT_API bool evfit_sampler_owns(const struct evfit_sampler *sampler, int fd);

/*
 * Gives a decision another name, one more note, or both; NULL leaves either out. The rule must be
 * static, or NULL for a definition's note.
 */
EVFIT_API void evfit_decision_amend(struct evfit_decision *decision, const char *name,
				    const char *rule, const char *note);

#endif
