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
/* Prints the last refusal if EVFIT_VERBOSE asks for it. */
EVFIT_API void evfit_log_refusal(void);

/* The machine */

enum evfit_vendor {
	EVFIT_VENDOR_OTHER,
	EVFIT_VENDOR_INTEL,
	EVFIT_VENDOR_AMD,
	EVFIT_VENDOR_ARM,
	EVFIT_VENDOR_POWER,
	EVFIT_VENDOR_S390,
};

struct evfit_cpu {
	enum evfit_vendor vendor;
	char name[96];
	uint32_t machine_type; /* s390: such as 3931 */
	uint32_t generation;   /* s390: 13 for z13 and so on; 0 if unknown */
	uint32_t mhz;	       /* as /proc/cpuinfo gives it; 0 if unknown */
	uint32_t family;       /* x86; on Arm the implementer */
	uint32_t model;	       /* x86; on Arm the part */
	uint32_t stepping;     /* x86; on Arm 0x12 for r1p2 */
	bool smt;	       /* x86: a core has several threads online */
	bool has_l3;
};

/* The s390 CPU-measurement facility. */
struct evfit_cpumf {
	bool counters;
	uint32_t first_version, second_version;
	uint32_t authorisation;
	bool sampling;
	uint64_t min_period, max_period;
};

struct evfit_pmu {
	const char *name;
	uint32_t type;
	bool core;
};

#define EVFIT_SETTING_UNKNOWN INT32_MIN

struct evfit_settings {
	int32_t paranoid;
	int32_t nmi_watchdog;
	int32_t freeze_on_smi; /* the lowest of all core PMUs */
	int32_t user_access;   /* arm64's kernel.perf_user_access */
	int32_t mlock_kb;
};

/* What trial opens show about the core PMU, for this user. */
struct evfit_abilities {
	uint32_t counters;    /* free general-purpose ones; 0 with no PMU or no limit */
	uint32_t max_precise; /* what `cycles:P` gets in the default domain */
	bool fast_reads;
};

EVFIT_API const struct evfit_cpu *evfit_cpu(void);
EVFIT_API const struct evfit_cpumf *evfit_cpumf(void);
/* The kernel's PMUs by name; NULL past the last. */
EVFIT_API const struct evfit_pmu *evfit_pmu(size_t index);
EVFIT_API size_t evfit_core_pmu_count(void);
/* EVFIT_OK, or the refusal that every hardware event gets here. */
EVFIT_API int evfit_require_core_pmu(void);
EVFIT_API struct evfit_settings evfit_settings(void);
EVFIT_API struct evfit_abilities evfit_probe_abilities(void);
/* False if this machine certainly cannot read counters in user space. Opens nothing. */
EVFIT_API bool evfit_may_read_fast(void);
/* The domains that this user may count, or the refusal where nothing can be opened. */
EVFIT_API int evfit_permitted_domains(void);
/* What a domain of 0 stands for; it includes EVFIT_DOMAIN_OPEN. */
EVFIT_API uint32_t evfit_default_domain(void);
/* Drops all cached probes, in case the process's privileges have changed. */
EVFIT_API void evfit_forget_probes(void);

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

/* Whether `name` can be added alone to a set with these options, which may be NULL. */
EVFIT_API int evfit_check(const char *name, const struct evfit_options *options);
/* Visits each event that passes evfit_check(), and with `all` the others. No tracepoints. */
EVFIT_API int evfit_list(const struct evfit_options *options, bool all, evfit_visitor *visit,
			 void *argument);
/* Visits the unit masks and attributes, passing evfit_check(), of a libpfm4 event. */
EVFIT_API int evfit_list_qualifiers(const char *name, const struct evfit_options *options,
				    evfit_visitor *visit, void *argument);
/* The decision for `name` alone, as evfit_set_explain() gives it, without keeping it open. */
EVFIT_API int evfit_explain(const char *name, const struct evfit_options *options,
			    struct evfit_decision **decision);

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

/* Overflow */

enum evfit_delivery {
	EVFIT_DELIVER_EACH,    /* a signal for each period */
	EVFIT_DELIVER_BATCHED, /* a signal now and then, before the ring fills */
};

struct evfit_sampling {
	uint64_t period; /* 0 ends the sampling */
	enum evfit_delivery delivery;
	int signal; /* sent to the counted thread */
};

struct evfit_overflow {
	int slot;
	uint64_t ip;
	bool in_user;
};

EVFIT_API int evfit_set_sample(struct evfit_set *set, int slot,
			       const struct evfit_sampling *sampling);
/*
 * These three are safe in a signal handler. The first fixes the end of a drain, so that a fast
 * producer cannot trap it, and tells whether anything waits. The last counts what waits as lost.
 */
EVFIT_API bool evfit_set_begin_drain(struct evfit_set *set, enum evfit_delivery delivery);
EVFIT_API bool evfit_set_next_overflow(struct evfit_set *set, enum evfit_delivery delivery,
				       struct evfit_overflow *overflow);
EVFIT_API void evfit_set_drop_overflows(struct evfit_set *set, enum evfit_delivery delivery);

/* As evfit_set_read(), but with the caller's own error code, so that it can be a tail call. */
EVFIT_API int evfit_set_read_or(struct evfit_set *set, int64_t *values, int failure);
/* Allocates nothing. */
EVFIT_API int evfit_set_coverage(struct evfit_set *set, int slot, struct evfit_coverage *coverage);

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
