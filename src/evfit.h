/* SPDX-License-Identifier: BSD-3-Clause */
/* libevfit: opens each perf event in the best form that this machine allows, and says how. */
#ifndef EVFIT_H
#define EVFIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif

#define EVFIT_API __attribute__((visibility("default")))

/* The longest event name, in bytes. */
#define EVFIT_NAME_MAX 1023

EVFIT_API const char *evfit_version(void);

/*
 * Errors. A function that can fail returns one of these, all negative, and changes nothing.
 * Later releases may add more.
 */
enum evfit_status {
	EVFIT_OK = 0,
	EVFIT_EINVALID = -1,	  /* a malformed name or argument, or a call out of order */
	EVFIT_EUNKNOWN = -2,	  /* no such event here */
	EVFIT_ENOPMU = -3,	  /* the event's PMU is missing */
	EVFIT_EPERMISSION = -4,	  /* perf_event_paranoid, capabilities or ptrace rules */
	EVFIT_EFILTERED = -5,	  /* a system-call filter, or a kernel without perf events */
	EVFIT_EUNAUTHORISED = -6, /* an s390 counter set that this partition may not use */
	EVFIT_ECONFLICT = -7,	  /* no free counter */
	EVFIT_EUNSUPPORTED = -8,  /* the event exists, but not in the form asked for */
	EVFIT_EDESCRIPTORS = -9,  /* the limit on open files */
	EVFIT_ELOCKED = -10,	  /* the limit on locked memory */
	EVFIT_ENOMEM = -11,
	EVFIT_ESYSTEM = -12,
	EVFIT_ENOTCOUNTED = -13, /* a read has no true value for some event */
};

struct evfit_refusal {
	enum evfit_status status;
	const char *cause;
	const char *fix;
};

/* The calling thread's last refusal. Both last until its next call of the library. */
EVFIT_API const struct evfit_refusal *evfit_last_refusal(void);
/* The same as one line, with cause and fix; empty if there was none. */
EVFIT_API const char *evfit_last_error(void);

/* The log: each event that is added or refused. By default EVFIT_VERBOSE=1 prints it. */

enum evfit_log_kind {
	EVFIT_LOG_DECISION, /* several lines */
	EVFIT_LOG_REFUSAL,
};

typedef void evfit_logger(enum evfit_log_kind kind, const char *text, void *argument);

/* For the whole process; call it before other threads use the library. NULL is the default. */
EVFIT_API void evfit_log_to(evfit_logger *logger, void *argument);

/* Sets of counted events. One thread at a time may use a set. */

enum evfit_domain {
	EVFIT_DOMAIN_USER = 1 << 0,
	EVFIT_DOMAIN_KERNEL = 1 << 1,
	EVFIT_DOMAIN_HYPERVISOR = 1 << 2,
	/* Only a preference: the policy may widen or narrow it, and records that. */
	EVFIT_DOMAIN_OPEN = 1 << 3,
};

enum evfit_flag {
	EVFIT_INHERIT =
		1 << 0, /* also threads and children that start after the events are added */
	EVFIT_MULTIPLEX = 1 << 1, /* events may take turns on the counters; values are scaled */
	EVFIT_ON_EXEC = 1 << 2,	  /* counting begins when the task next calls exec */
	EVFIT_ON_CPU = 1 << 3,	  /* only on the CPU that `cpu` names */
};

/* Zero it, then set `size`: all zeroes mean the calling thread, in the default domain. */
struct evfit_options {
	size_t size; /* sizeof(struct evfit_options) */
	pid_t pid;   /* a task; 0 for the thread that starts; -1 for all, with EVFIT_ON_CPU */
	int32_t cpu;
	uint32_t domain; /* enum evfit_domain; an event's own modifiers come first */
	uint32_t flags;	 /* enum evfit_flag */
};

struct evfit_set;

/* `options` may be NULL. An empty set holds no descriptor. */
EVFIT_API int evfit_set_new(const struct evfit_options *options, struct evfit_set **set);
EVFIT_API void evfit_set_free(struct evfit_set *set);
/* Reopens a stopped set's events under other options. */
EVFIT_API int evfit_set_configure(struct evfit_set *set, const struct evfit_options *options);

/* Returns the event's slot: the lowest free one, from 0. The set must be stopped. */
EVFIT_API int evfit_set_add(struct evfit_set *set, const char *name);
/* Adds events that run at the same times, even in a multiplexed set: all of them, or none. */
EVFIT_API int evfit_set_add_group(struct evfit_set *set, const char *const *names, size_t count,
				  int *slots);
/* The other events keep their slots. */
EVFIT_API int evfit_set_remove(struct evfit_set *set, int slot);

/* Counts from zero. */
EVFIT_API int evfit_set_start(struct evfit_set *set);
EVFIT_API int evfit_set_stop(struct evfit_set *set);
/*
 * Fills values[slot] for each event, running or stopped. With EVFIT_ENOTCOUNTED, the events that
 * were counted have their values, and the others 0. Safe in a signal handler, as reset is.
 */
EVFIT_API int evfit_set_read(struct evfit_set *set, int64_t *values);
EVFIT_API int evfit_set_reset(struct evfit_set *set);

/* Overflow: a signal to the counted thread whenever an event has counted another period. */

enum evfit_delivery {
	EVFIT_DELIVER_EACH,    /* a signal for each period */
	EVFIT_DELIVER_BATCHED, /* a signal now and then, before the ring fills */
};

/* Zero it, then set `size`. */
struct evfit_overflow_options {
	size_t size; /* sizeof(struct evfit_overflow_options) */
	uint64_t period;
	int32_t signal;
	uint32_t delivery; /* enum evfit_delivery */
};

struct evfit_overflow {
	uint64_t ip;
	int32_t slot;
	bool in_user;
};

/* NULL, or a period of 0, ends the overflows. The set must be stopped. */
EVFIT_API int evfit_set_overflow(struct evfit_set *set, int slot,
				 const struct evfit_overflow_options *options);
/*
 * These three are safe in a signal handler. The first fixes the end of a drain, so that a fast
 * producer cannot trap it, and tells whether anything waits. The last counts what waits as lost.
 */
EVFIT_API bool evfit_set_begin_drain(struct evfit_set *set, enum evfit_delivery delivery);
EVFIT_API bool evfit_set_next_overflow(struct evfit_set *set, enum evfit_delivery delivery,
				       struct evfit_overflow *overflow, size_t size);
EVFIT_API void evfit_set_drop_overflows(struct evfit_set *set, enum evfit_delivery delivery);

/* Decisions: what was asked, what was opened, and why they differ. */

struct perf_event_attr;

struct evfit_remark {
	const struct evfit_remark *next;
	const char *rule; /* a stable short name, such as "precise-step-down" */
	const char *reason;
};

struct evfit_opened {
	const struct evfit_opened *next;
	const char *term; /* the name that this kernel event counts for */
	const char *pmu;
	const struct perf_event_attr *attr;
	int32_t cpu; /* -1 for any */
	bool helper; /* an event that the PMU demands in the group; its count is not used */
};

/* From the last start to the last read. Resets do not touch it. */
struct evfit_coverage {
	int64_t count;
	uint64_t time_enabled; /* nanoseconds */
	uint64_t time_running; /* 0 while time_enabled is not: the event never ran */
	uint64_t lost_samples;
	bool estimated; /* the count was scaled up */
	bool partial;	/* it counts on some CPUs only, so the rest of the time is no gap */
};

/* The library allocates it, so later releases may add fields at the end. */
struct evfit_decision {
	const char *name;
	const char *description;
	const char *formula; /* over the terms' names; NULL for a plain event */
	const char *unit;    /* of count times scale; NULL for a number of events */
	double scale;
	const struct evfit_opened *opened;
	const struct evfit_remark *moves; /* what the policy changed */
	const struct evfit_remark *notes; /* what to know before trusting the value */
	struct evfit_coverage coverage;
};

EVFIT_API int evfit_set_explain(struct evfit_set *set, int slot, struct evfit_decision **decision);
EVFIT_API void evfit_decision_free(struct evfit_decision *decision);
/* The coverage alone. It allocates nothing. */
EVFIT_API int evfit_set_coverage(struct evfit_set *set, int slot, struct evfit_coverage *coverage);

/* Whether each term of `name` can be added alone to a set with `options`, which may be NULL. */
EVFIT_API int evfit_check(const char *name, const struct evfit_options *options);
/* The decision for `name` alone, as evfit_set_explain() gives it, without keeping it open. */
EVFIT_API int evfit_explain(const char *name, const struct evfit_options *options,
			    struct evfit_decision **decision);

/* The machine. The library owns what these return, so later releases may add fields at the ends. */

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
	int32_t watchdog_counters; /* that the NMI watchdog holds on each CPU */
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
/* Pass the size of the structure, or use the two functions below. */
EVFIT_API void evfit_read_settings(struct evfit_settings *settings, size_t size);
EVFIT_API void evfit_read_abilities(struct evfit_abilities *abilities, size_t size);
/* False if this machine certainly cannot read counters in user space. Opens nothing. */
EVFIT_API bool evfit_may_read_fast(void);
/* The domains that this user may count, or the refusal where nothing can be opened. */
EVFIT_API int evfit_permitted_domains(void);
/* What a domain of 0 stands for; it includes EVFIT_DOMAIN_OPEN. */
EVFIT_API uint32_t evfit_default_domain(void);
/* Drops all cached probes, in case the process's privileges have changed. */
EVFIT_API void evfit_forget_probes(void);

static inline struct evfit_settings evfit_settings(void)
{
	struct evfit_settings settings;

	evfit_read_settings(&settings, sizeof(settings));
	return settings;
}

static inline struct evfit_abilities evfit_probe_abilities(void)
{
	struct evfit_abilities abilities;

	evfit_read_abilities(&abilities, sizeof(abilities));
	return abilities;
}

/* Definitions: names for formulas over other events, such as PAPI's presets. */

#define EVFIT_TERMS_MAX 32

/* Zero it, then set `size`. Any text but the name may be NULL. */
struct evfit_definition {
	size_t size; /* sizeof(struct evfit_definition) */
	const char *name;
	const char *description;
	const char *short_description;
	const char *postfix; /* such as "N0|N1|-|"; NULL for the first term's value */
	const char *const *terms;
	size_t term_count; /* 0 for a name that this machine cannot count */
	const char *unit;
	const char *note; /* a caveat, or with no terms the reason */
	bool approximate; /* the terms only come near the name's meaning; the note says how */
	bool is_signed;	  /* otherwise a negative result reads 0 */
	bool is_preset;	  /* the library sets it */
};

/* Copies the definition. It replaces an earlier one of the same name, in any letter case. */
EVFIT_API int evfit_define(const struct evfit_definition *definition);
/* NULL for a name that has none. What these two return lasts as long as the process. */
EVFIT_API const struct evfit_definition *evfit_definition_find(const char *name);
/* The definitions of the user's files and of evfit_define(), but no preset; NULL past the last. */
EVFIT_API const struct evfit_definition *evfit_user_event(size_t index);
/*
 * Reads the user's files again; otherwise they are read when the first name is looked up. Returns
 * the number of faulty lines, the first of which is then the last refusal.
 */
EVFIT_API int evfit_definitions_load(void);

/* Listings: what can be counted here. */

enum evfit_origin {
	EVFIT_ORIGIN_PRESET,
	EVFIT_ORIGIN_USER,
	EVFIT_ORIGIN_MEMORY,	   /* for a sampler: evfit:::MEM_TIME */
	EVFIT_ORIGIN_GENERIC,	   /* perf's names: cycles, page-faults */
	EVFIT_ORIGIN_BUILTIN,	   /* SMI_COUNT, SMI_CYCLES */
	EVFIT_ORIGIN_SYSFS,	   /* pmu/alias/ */
	EVFIT_ORIGIN_LIBPFM,	   /* the CPU's own tables */
	EVFIT_ORIGIN_LIBPFM_ALIAS, /* perf::NAME, which repeat the generic names */
};

enum evfit_list_flag {
	EVFIT_LIST_REFUSED = 1 << 0, /* also what cannot be counted */
	EVFIT_LIST_DEFINED = 1 << 1, /* also presets and user events */
	EVFIT_LIST_SAMPLED = 1 << 2, /* also memory events */
};

/* It is valid during the visit. Later releases may add fields at the end. */
struct evfit_listed {
	const char *name;
	const char *description;
	enum evfit_origin origin;
	enum evfit_status status; /* unless EVFIT_OK, evfit_last_refusal() says why */
};

/* A visitor that returns non-zero ends the walk, which returns that value. */
typedef int evfit_visitor(const struct evfit_listed *event, void *argument);

/* Visits the events that pass evfit_check(), in the order of their origins. No tracepoints. */
EVFIT_API int evfit_list(const struct evfit_options *options, uint32_t flags, evfit_visitor *visit,
			 void *argument);
/* Visits the unit masks and attributes, passing evfit_check(), of a libpfm4 event. */
EVFIT_API int evfit_list_qualifiers(const char *name, const struct evfit_options *options,
				    evfit_visitor *visit, void *argument);

struct evfit_table {
	const char *name; /* such as "skx" or "perf" */
	int32_t id;
	uint32_t events;
	uint32_t counters;
	bool main; /* the one that describes this CPU */
};

/* libpfm4's tables that apply here, uncore ones aside; NULL past the last. */
EVFIT_API const struct evfit_table *evfit_table(size_t index);

/*
 * Metrics: figures such as "ipc" and "frontend_bound", with the same names on every CPU. Each is a
 * formula over counts, which can be stored and evaluated later, on any machine.
 */

/* The library allocates this and the next, so later releases may add fields at their ends. */
struct evfit_metric {
	const char *name;
	const char *group;     /* such as "topdown"; NULL for a user's metric that names none */
	const char *parent;    /* the top-down metric that this one is a part of, or NULL */
	const char *core_type; /* on a hybrid CPU, the PMU that it is for, such as "cpu_atom" */
	const char *description;
	const char *unit;	      /* such as "%" or "GFLOP/s"; empty for a plain ratio */
	const char *formula;	      /* for evfit_metric_evaluate(); NULL if it is refused */
	const char *note;	      /* what to know before trusting the value, or NULL */
	struct evfit_refusal refusal; /* its status is EVFIT_OK if the metric is available */
	bool whole_socket;	      /* it includes what other programs do */
};

struct evfit_metric_event {
	const char *name;  /* for evfit_set_add(); it may recur in another group */
	const char *label; /* what the formulas call this count; no two are the same */
	uint32_t group;	   /* events with the same number are to be counted together */
	bool whole_socket; /* count it once on each node, and not in each thread or rank */
};

struct evfit_metrics;

/*
 * Expands a list of groups and metrics, such as "topdown,flops,ipc", or all of them for NULL, and
 * tries each under `options`, which may be NULL. Only a name that no CPU has makes it fail.
 */
EVFIT_API int evfit_metrics_new(const char *list, const struct evfit_options *options,
				struct evfit_metrics **metrics);
EVFIT_API void evfit_metrics_free(struct evfit_metrics *metrics);
/* In the order for display, each part after its parent. NULL past the last. */
EVFIT_API const struct evfit_metric *evfit_metrics_get(const struct evfit_metrics *metrics,
						       size_t index);
/* What the available metrics need counted, in the order of the groups. NULL past the last. */
EVFIT_API const struct evfit_metric_event *evfit_metrics_event(const struct evfit_metrics *metrics,
							       size_t index);
/* Whether the groups have to take turns on the counters, so that a set needs EVFIT_MULTIPLEX. */
EVFIT_API bool evfit_metrics_multiplexed(const struct evfit_metrics *metrics);

struct evfit_metric_count {
	const char *label;
	double count;	/* as evfit_set_read() gives it, or a sum of such; NAN if not counted */
	bool estimated; /* it was multiplexed */
};

/* Zero it, then set `size`. A time that was not measured is NAN. */
struct evfit_metric_inputs {
	size_t size; /* sizeof(struct evfit_metric_inputs) */
	const struct evfit_metric_count *counts;
	size_t count;
	double seconds;	     /* elapsed */
	double cpu_seconds;  /* of all the counted threads together */
	double user_seconds; /* the part of that in user mode */
};

struct evfit_metric_value {
	double value; /* NAN if an input is missing, a divisor is 0, or a share is impossible */
	bool estimated;
};

/*
 * Evaluates a formula such as "100 * {branch-misses} / {branches}" or "{cycles} / cpu_seconds".
 * It asks nothing of this machine, and fails only if the formula is malformed.
 */
EVFIT_API int evfit_metric_evaluate(const char *formula, const struct evfit_metric_inputs *inputs,
				    struct evfit_metric_value *value);

struct evfit_metric_result {
	const char *name;
	double value;
};

enum evfit_measured {
	EVFIT_MEASURED_PROGRAM,
	EVFIT_MEASURED_REGION,
	EVFIT_MEASURED_TEAM_REGION,
};

/*
 * Writes one sentence that names the largest top-down bound among the results, of one core type,
 * and the next command to run on `command`, such as "./app". False if they hold no top-down metric.
 */
EVFIT_API bool evfit_metric_advice(const struct evfit_metric_result *results, size_t count,
				   const char *command, enum evfit_measured measured, char *text,
				   size_t size);

/*
 * Regions: named stretches of a program, whose calls, time and counts add up in each thread. They
 * may nest. `evfit run --report DIR` says what to count, and `evfit report DIR` shows the result.
 */

/* If only the counters fail, the region is open all the same, and its counts are left out. */
EVFIT_API int evfit_region_begin(const char *name);
EVFIT_API int evfit_region_end(const char *name);

/* For a tool that chooses events itself, before the first region. `options` may be NULL. */
EVFIT_API int evfit_region_configure(const struct evfit_options *options);
/* Returns the event's index among a region's values. */
EVFIT_API int evfit_region_add(const char *name);
/* Gives a value that libevfit cannot count, in the calling thread, and returns 0 on success. */
typedef int evfit_region_reader(void *argument, int64_t *value);
/* An `instant` value is a level, such as a temperature, and not a count. */
EVFIT_API int evfit_region_add_reader(const char *name, evfit_region_reader *reader, void *argument,
				      bool instant);
/* Fills the first `count` values, since an open region began. The second also ends the region. */
EVFIT_API int evfit_region_read(const char *name, int64_t *values, size_t count);
EVFIT_API int evfit_region_end_read(const char *name, int64_t *values, size_t count);
/* Outside a region, leaves this thread's counters to others until its next region. */
EVFIT_API void evfit_region_pause(void);

/* The run report: with EVFIT_REPORT=DIR, a JSON file of what this process really measured. */

/* Returns whether a report is wanted. If so, it is written at exit. Regions call this themselves.
 */
EVFIT_API bool evfit_report_start(void);
/* Adds runs of an event. Those with the same decision become one entry. */
EVFIT_API void evfit_report_event(const struct evfit_decision *decision, uint64_t runs,
				  const struct evfit_coverage *sum);
/* Adds the calling thread's last refusal. */
EVFIT_API void evfit_report_refusal(const char *name);
/* Writes the file now too. */
EVFIT_API void evfit_report_write(void);

/*
 * Memory samples. A sampler takes one of MEM_TIME, MEM_LOADS, MEM_STORES, MEM_FAULTS and
 * MEM_SAMPLES, which :period=N, :ldlat=CYCLES and modifiers may follow. One thread at a time may
 * use it.
 */

enum evfit_source {
	EVFIT_SOURCE_UNKNOWN,
	EVFIT_SOURCE_FAULT,    /* a page fault: as a rule, the first touch of the page */
	EVFIT_SOURCE_PEBS = 3, /* sample files have another meaning for 2 */
	EVFIT_SOURCE_IBS,
	EVFIT_SOURCE_POWER,
	EVFIT_SOURCE_TIME, /* a clock tick, with the access that the thread was waiting for */
};

enum evfit_access {
	EVFIT_ACCESS_UNKNOWN,
	EVFIT_ACCESS_LOAD,
	EVFIT_ACCESS_STORE,
};

/* Where the data was found. */
enum evfit_level {
	EVFIT_LEVEL_UNKNOWN,
	EVFIT_LEVEL_L1,
	EVFIT_LEVEL_FILL_BUFFER, /* an earlier miss was already fetching the line */
	EVFIT_LEVEL_L2,
	EVFIT_LEVEL_L3,
	EVFIT_LEVEL_L4,
	EVFIT_LEVEL_OTHER_CACHE,
	EVFIT_LEVEL_REMOTE_CACHE,
	EVFIT_LEVEL_RAM,
	EVFIT_LEVEL_REMOTE_RAM,
	EVFIT_LEVEL_FAR_MEMORY, /* persistent or CXL memory */
	EVFIT_LEVEL_UNCACHED,	/* also I/O */
	EVFIT_LEVEL_BEYOND_L1,	/* a miss, and the source does not tell where it was served */
	EVFIT_LEVEL_BEYOND_L2,
	EVFIT_LEVEL_BEYOND_L3,
};

enum evfit_tlb {
	EVFIT_TLB_UNKNOWN,
	EVFIT_TLB_HIT,
	EVFIT_TLB_MISS,
};

/* What a number holds where the source cannot give it. */
#define EVFIT_UNKNOWN_64 UINT64_MAX
#define EVFIT_UNKNOWN_32 UINT32_MAX

/* Later releases may add fields at the end, and values to the enums. */
struct evfit_sample {
	uint64_t ip;
	uint64_t address; /* a fault on s390 gives only its page */
	uint64_t time;	  /* nanoseconds of CLOCK_MONOTONIC */
	uint64_t period;  /* how many events the sample stands for */
	uint32_t pid;
	uint32_t tid;
	uint32_t cpu;
	uint32_t latency;   /* in cycles */
	uint32_t page_size; /* in bytes */
	uint8_t source;	    /* enum evfit_source */
	uint8_t access;	    /* enum evfit_access */
	uint8_t level;	    /* enum evfit_level */
	uint8_t tlb;	    /* enum evfit_tlb */

	uint64_t caller;      /* where a leaf function such as memcpy will return to */
	uint32_t size;	      /* of the access, in bytes */
	uint32_t base;	      /* DWARF's number for the register that the address starts from */
	int32_t displacement; /* what the instruction adds to that register */
	bool exact;	      /* otherwise the address tells only the object, not the place in it */
	bool contended;	      /* hardware found the line modified in another core's cache */
	bool updates;	      /* a load, after which the code stores to the same address */
};

/* Since the last start. Once all is drained, the kernel produced delivered + discarded + lost. */
struct evfit_sample_totals {
	uint64_t count; /* of the sampled events: faults, loads, or with IBS all operations */
	uint64_t delivered;
	uint64_t discarded; /* of other operations than those asked for, or invalid */
	uint64_t lost;	    /* the ring was full */
	uint64_t throttled; /* how often the kernel paused the sampling; it produces nothing then */
	uint64_t invalid;   /* of the discarded: those that the hardware spoilt */
	uint64_t time_enabled; /* nanoseconds */
	uint64_t time_running; /* less where the PMU was shared; nothing is scaled up */
	uint64_t lost_changes; /* records of forks, execs, exits and mappings */
};

enum evfit_task_change {
	EVFIT_TASK_MMAP,
	EVFIT_TASK_EXEC,
	EVFIT_TASK_FORK, /* a new thread if pid is parent_pid */
	EVFIT_TASK_EXIT, /* of one thread */
};

struct evfit_task_record {
	enum evfit_task_change change;
	uint64_t time;
	uint32_t pid, tid;
	uint32_t parent_pid, parent_tid; /* fork and exit */
	uint64_t address, length, offset, inode;
	uint32_t protection, flags; /* PROT_* and MAP_* */
	const char *name; /* the mapped path, "//anon" and the like, or the command; never NULL */
};

/* The record is valid during the call. */
typedef void evfit_task_visitor(const struct evfit_task_record *record, void *argument);

struct evfit_sampler;

/* Zero it, then set `size`. */
struct evfit_sampler_options {
	size_t size;		      /* sizeof(struct evfit_sampler_options) */
	size_t ring_bytes;	      /* at most, for each ring; 0 for the source's own choice */
	struct evfit_sampler *output; /* writes to its rings, and is drained with it */
	evfit_task_visitor *visit;    /* a drain calls it first, for each change to a task */
	void *argument;
	uint64_t period;	/* as :period=N; 0 for the name's */
	uint32_t period_factor; /* multiplies the default periods; 0 is 1 */
	int signal;		/* sent to the calling thread at each sample; 0 for none */
};

struct evfit_sample_source {
	enum evfit_source source;
	const char *description;
	const char *limits; /* what it can and cannot see */
	/* Why MEM_SAMPLES has no hardware, or NULL. The fix is NULL if the machine has none. */
	const struct evfit_refusal *hardware;
};

/* `options` may be NULL. The sampler is stopped, or with EVFIT_ON_EXEC waits for the exec. */
EVFIT_API int evfit_sampler_new(const char *name, const struct evfit_options *options,
				struct evfit_sampler **sampler);
EVFIT_API int evfit_sampler_open(const char *name, const struct evfit_options *options,
				 const struct evfit_sampler_options *sampler_options,
				 struct evfit_sampler **sampler);
EVFIT_API void evfit_sampler_free(struct evfit_sampler *sampler);
/* A memory event's sampler, to drain, until the set next changes; NULL for any other slot. */
EVFIT_API struct evfit_sampler *evfit_set_sampler(struct evfit_set *set, int slot);
/* It lasts as long as the sampler. */
EVFIT_API const struct evfit_sample_source *
evfit_sampler_source(const struct evfit_sampler *sampler);

/* Drops what was not drained, and counts from zero. */
EVFIT_API int evfit_sampler_start(struct evfit_sampler *sampler);
/* What waits can still be drained. */
EVFIT_API int evfit_sampler_stop(struct evfit_sampler *sampler);

/* For poll(): readable when a ring is half full. The sampler owns the descriptor. */
EVFIT_API int evfit_sampler_fd(struct evfit_sampler *sampler);

/*
 * Takes up to `capacity` samples and returns their number; fewer means that no more waited. Pass
 * sizeof(struct evfit_sample) as `size`. Samples are in order of time only within one ring.
 * It neither allocates nor locks, and is safe in a signal handler.
 */
EVFIT_API int evfit_sampler_drain(struct evfit_sampler *sampler, struct evfit_sample *samples,
				  size_t capacity, size_t size);

/* Pass sizeof(struct evfit_sample_totals) as `size`. Safe in a signal handler. */
EVFIT_API int evfit_sampler_totals(struct evfit_sampler *sampler,
				   struct evfit_sample_totals *totals, size_t size);

/* The description names the source, and the notes say what it can and cannot see. */
EVFIT_API int evfit_sampler_explain(struct evfit_sampler *sampler,
				    struct evfit_decision **decision);

/* Short stable names, such as "pebs", "load", "L2" and "miss"; "unknown" for any other value. */
EVFIT_API const char *evfit_source_name(enum evfit_source source);
EVFIT_API const char *evfit_access_name(enum evfit_access access);
EVFIT_API const char *evfit_level_name(enum evfit_level level);
EVFIT_API const char *evfit_tlb_name(enum evfit_tlb tlb);

#ifdef __cplusplus
}
#endif

#endif
