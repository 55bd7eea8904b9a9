// SPDX-License-Identifier: BSD-3-Clause
// The parts of the simulated kernel. Rules name the function of Linux 6.12 that they follow.
#ifndef SIM_MODEL_H
#define SIM_MODEL_H

#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "../../support/old_libc.h"
#include "../tree.h"
#include "../weights.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define EXPORT __attribute__((visibility("default")))

/* The definition that an interposed function hides. */
#define NEXT(function)                                                              \
	__extension__({                                                             \
		static __typeof__(function) *next;                                  \
		if (!next)                                                          \
			next = (__typeof__(function) *)dlsym(RTLD_NEXT, #function); \
		next;                                                               \
	})

enum {
	MAX_PMUS = 32,
	MAX_FDS = 1 << 16,
	MAX_NAME = 64,
	MAX_CACHE_EVENTS = 42,
	MAX_WEIGHTS = 16,
	MAX_GROUP = 2048 /* a group's read() is limited to 16 KiB */
};

struct event;

enum driver_flag {
	NO_EXCLUDE = 1 << 0,	   /* PERF_PMU_CAP_NO_EXCLUDE */
	SOFTWARE_CONTEXT = 1 << 1, /* perf_sw_context: joins any group, never multiplexed */
	CPU_ONLY = 1 << 2,	   /* perf_invalid_context */
	EXTENDED_TYPE = 1 << 3,	   /* PERF_PMU_CAP_EXTENDED_HW_TYPE */
	HOST = 1 << 4		   /* not simulated: the host's kernel has it */
};

struct driver {
	const char *name;
	unsigned int flags;
	/* Returns 0 having set the event's weight, or a negative errno. */
	int (*event_init)(struct event *event);
};

struct pmu {
	char name[MAX_NAME];
	const struct driver *driver;
	uint32_t type;
	int counters;	    /* general-purpose ones; 0 for no limit */
	unsigned int fixed; /* a bit for each generic event that has a counter of its own */
	double share;	    /* of a thread's time, spent on this type of core */
	uint64_t generic[PERF_COUNT_HW_MAX]; /* event codes; 0 where there is none */
	uint64_t cache[MAX_CACHE_EVENTS];
	size_t cache_count;
	uint64_t weights[2 * MAX_WEIGHTS]; /* a raw event's config, then its weight, and so on */
};

/* What read() has last seen of a backing event, and what it has made of all so far. */
struct tally {
	uint64_t seen;
	double simulated;
};

struct mapping {
	struct perf_event_mmap_page *shown, *real;
	size_t size;
	pid_t owner;
};

struct event {
	struct perf_event_attr attr;
	const struct pmu *pmu;
	struct event *leader; /* itself, for a leader */
	struct event *sibling;
	const char *rule; /* the kernel function that refused it */
	pid_t pid;	  /* a thread id, or -1 */
	int cpu;
	int fd;
	bool open;
	bool enabled;
	bool takes_counter;
	bool is_gauge;	 /* it reads its PMU's file .level */
	int generic;	 /* the generic event that it amounts to, or -1 */
	uint64_t weight; /* events for each page fault */
	double share;	 /* of its enabled time, for which its group now runs */
	struct tally count, time_enabled, time_running;
	struct mapping mapping;
};

/* machine.c */
const struct pmu *pmu_at(size_t index);
const struct pmu *pmu_by_type(uint32_t type);
const struct pmu *pmu_by_name(const char *name);
bool pmu_has(const struct pmu *pmu, const char *file);
long pmu_number(const struct pmu *pmu, const char *file);
bool pmu_covers_cpu(const struct pmu *pmu, int cpu);
long setting(const char *name); /* cached, so only for calls that hold the lock */
const char *setting_text(const char *name, char *text, size_t size);
bool is_sys_admin(void);
bool is_perfmon_capable(void);

/* admit.c */
int admit(struct event *event, struct perf_event_attr *user_attr, unsigned long flags);
int refuse(struct event *event, int error, const char *rule);
int allow_kernel(struct event *event);

/* drivers */
extern const struct driver intel_driver, amd_driver, ibs_driver, msr_driver, rapl_driver,
	cpum_cf_driver, cpum_sf_driver, armv8_driver, apple_driver, spe_driver, power_driver;
int forward_to_ibs(struct event *event);

/* counter.c */
bool is_core_event(const struct event *event);
int map_core_event(struct event *event, int if_missing, const char *rule);
uint64_t weight_in_domain(const struct perf_event_attr *attr, uint64_t user_weight);

/* schedule.c */
int validate_group(struct event *event);
bool group_can_run(const struct event *leader);
void reschedule(void);

/* events.c */
struct event *event_of(int fd);
struct event *event_after(const struct event *event);
long event_open(struct perf_event_attr *attr, pid_t pid, int cpu, int group, unsigned long flags);
int event_ioctl(struct event *event, unsigned long request, void *argument);
void event_close(struct event *event);

/* read.c */
ssize_t event_read(struct event *event, void *buffer, size_t size);
uint64_t event_settle(struct event *event);

/* pages.c. pages_map() gives NULL where the backing event's own mapping will do. */
void *pages_map(struct event *event, size_t size);
void pages_update(void);
void pages_unmap(struct event *event);

/* rdpmc.c */
bool offers_rdpmc(const struct event *event);
void update_user_page(struct event *event);

/* log.c */
void log_line(const char *format, ...) __attribute__((format(printf, 1, 2)));
void log_open(const struct event *event, const struct perf_event_attr *attr, pid_t pid, int group,
	      int error);
void log_ioctl(int fd, unsigned long request, const void *argument);

#endif
