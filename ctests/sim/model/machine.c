// SPDX-License-Identifier: BSD-3-Clause
// Reads the simulated machine from the same tree that programs see, so the two agree.
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../change.h"
#include "model.h"

enum {
	MAX_TEXT = 512,
	MAX_SETTINGS = 32
};

static int host_event_init(struct event *event)
{
	return event->attr.type == event->pmu->type ? 0 : -ENOENT;
}

static const struct driver host_driver = { "host", HOST | SOFTWARE_CONTEXT, host_event_init };

static const struct driver *const drivers[] = {
	&host_driver,	 &intel_driver,	  &amd_driver,	 &ibs_driver,	&msr_driver, &rapl_driver,
	&cpum_cf_driver, &cpum_sf_driver, &armv8_driver, &apple_driver, &spe_driver, &power_driver,
};

static struct pmu pmus[MAX_PMUS];
static size_t pmu_count;

static struct {
	char name[MAX_NAME];
	long value;
} settings[MAX_SETTINGS];

/* Gives the first line of a file, or "". It runs in signal handlers too, so it avoids stdio. */
static const char *read_line(const char *directory, const char *pmu, const char *name, char *text,
			     size_t size)
{
	const int saved_errno = errno;
	char path[MAX_TEXT];
	ssize_t length = 0;
	int fd;

	snprintf(path, sizeof(path), "%s/%s/%s", directory, pmu, name);
	fd = NEXT(open)(path, O_RDONLY | O_CLOEXEC);
	if (fd >= 0) {
		length = NEXT(read)(fd, text, size - 1);
		NEXT(close)(fd);
	}
	text[length > 0 ? length - 1 : 0] = '\0';
	errno = saved_errno;
	return text;
}

static const char *pmu_text(const struct pmu *pmu, const char *file, char text[MAX_TEXT])
{
	return read_line(SIM_DEVICES, pmu->name, file, text, MAX_TEXT);
}

bool pmu_has(const struct pmu *pmu, const char *file)
{
	char text[MAX_TEXT];

	return *pmu_text(pmu, file, text);
}

long pmu_number(const struct pmu *pmu, const char *file)
{
	char text[MAX_TEXT];

	return strtol(pmu_text(pmu, file, text), NULL, 0);
}

bool pmu_covers_cpu(const struct pmu *pmu, int cpu)
{
	char text[MAX_TEXT], *end;
	const long first = strtol(pmu_text(pmu, "cpus", text), &end, 10);

	if (cpu < 0 || !*text)
		return true;
	return cpu >= first && cpu <= (*end == '-' ? strtol(end + 1, NULL, 10) : first);
}

static size_t pmu_list(const struct pmu *pmu, const char *file, uint64_t *numbers, size_t limit)
{
	char text[MAX_TEXT], *next = text;
	size_t count = 0;

	pmu_text(pmu, file, text);
	while (*next && count < limit)
		numbers[count++] = strtoull(next, &next, 0);
	return count;
}

static void load_pmu(struct pmu *pmu, const char *name)
{
	char driver[MAX_TEXT];

	snprintf(pmu->name, sizeof(pmu->name), "%.*s", MAX_NAME - 1, name);
	pmu_text(pmu, ".driver", driver);
	for (size_t i = 0; i < ARRAY_SIZE(drivers); i++)
		if (!strcmp(drivers[i]->name, driver))
			pmu->driver = drivers[i];
	if (!pmu->driver) {
		fprintf(stderr, "sim: PMU %s has no known .driver\n", name);
		abort();
	}
	pmu->type = (uint32_t)pmu_number(pmu, "type");
	pmu->counters = (int)pmu_number(pmu, ".counters");
	pmu->fixed = (unsigned int)pmu_number(pmu, ".fixed");
	pmu->share = pmu_has(pmu, ".share") ? (double)pmu_number(pmu, ".share") / 100 : 1;
	pmu_list(pmu, ".generic", pmu->generic, ARRAY_SIZE(pmu->generic));
	pmu_list(pmu, ".weights", pmu->weights, ARRAY_SIZE(pmu->weights));
	pmu->cache_count = pmu_list(pmu, ".cache", pmu->cache, ARRAY_SIZE(pmu->cache));
}

static void load_pmus(void)
{
	DIR *devices = opendir(SIM_DEVICES);

	if (!devices)
		return;
	for (const struct dirent *entry; pmu_count < MAX_PMUS && (entry = readdir(devices));)
		if (entry->d_name[0] != '.')
			load_pmu(&pmus[pmu_count++], entry->d_name);
	closedir(devices);
}

const struct pmu *pmu_at(size_t index)
{
	static pthread_once_t loaded = PTHREAD_ONCE_INIT;

	pthread_once(&loaded, load_pmus);
	return index < pmu_count ? &pmus[index] : NULL;
}

const struct pmu *pmu_by_type(uint32_t type)
{
	const struct pmu *pmu;

	for (size_t i = 0; (pmu = pmu_at(i)) && pmu->type != type; i++)
		;
	return pmu;
}

const struct pmu *pmu_by_name(const char *name)
{
	const struct pmu *pmu;

	for (size_t i = 0; (pmu = pmu_at(i)) && strcmp(pmu->name, name) != 0; i++)
		;
	return pmu;
}

const char *setting_text(const char *name, char *text, size_t size)
{
	return read_line(SIM_SETTINGS, ".", name, text, size);
}

static long *value_of(const char *name)
{
	char text[MAX_NAME];

	for (size_t i = 0; i < MAX_SETTINGS; i++) {
		if (!*settings[i].name) {
			settings[i].value = strtol(setting_text(name, text, sizeof(text)), NULL, 0);
			snprintf(settings[i].name, sizeof(settings[i].name), "%s", name);
		}
		if (!strcmp(settings[i].name, name))
			return &settings[i].value;
	}
	abort();
}

long setting(const char *name)
{
	return *value_of(name);
}

EXPORT void sim_change(const char *name, long value)
{
	for (struct event *event = NULL; (event = event_after(event));)
		event_settle(event);
	*value_of(name) = value;
	reschedule();
}

static bool user_is(const char *name)
{
	char user[MAX_NAME];

	return !strcmp(setting_text("user", user, sizeof(user)), name);
}

bool is_sys_admin(void)
{
	return user_is("root");
}

bool is_perfmon_capable(void)
{
	return user_is("perfmon") || is_sys_admin();
}
