/* SPDX-License-Identifier: BSD-3-Clause */
/* papi_hl_output/rank_N.json, in the form that PAPI's papi_hl_output_writer.py reads. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/directory.h"
#include "base/json.h"
#include "base/rank.h"
#include "high_level_calls.h"

/* A name that is taken gives way to one that no rank has. */
#define RANKS_MAX 1000000
#define RANK_FILE "%s/rank_%06ld.json"

static char directory[PATH_MAX + sizeof("/papi_hl_output")];
static PAPI_hw_info_t hardware; /* the program may shut PAPI down before it ends */
static struct timespec loaded;

__attribute__((constructor)) static void note_loading(void)
{
	clock_gettime(CLOCK_REALTIME, &loaded);
}

static bool is_of_earlier_run(void)
{
	char own_file[sizeof(directory) + 32];
	struct stat status;

	if (stat(directory, &status) != 0 || !S_ISDIR(status.st_mode))
		return false;
	if (status.st_mtim.tv_sec != loaded.tv_sec)
		return status.st_mtim.tv_sec < loaded.tv_sec;
	if (status.st_mtim.tv_nsec > loaded.tv_nsec)
		return false;
	/* A quick rank of the same job may have ended just before this one began. */
	snprintf(own_file, sizeof(own_file), RANK_FILE, directory, (long)job_rank());
	return job_rank() < 0 || access(own_file, F_OK) == 0;
}

static void move_aside(void)
{
	const time_t now = time(NULL);
	char aside[sizeof(directory) + 64], stamp[32];
	struct tm date;

	if (!strftime(stamp, sizeof(stamp), "%Y%m%d-%H%M%S", localtime_r(&now, &date)))
		return;
	snprintf(aside, sizeof(aside), "%s-%s", directory, stamp);
	for (int copy = 2; rename(directory, aside) != 0 && (errno == ENOTEMPTY || errno == EEXIST);
	     copy++)
		snprintf(aside, sizeof(aside), "%s-%s-%d", directory, stamp, copy);
}

void high_level_prepare_output(void)
{
	const char *setting = secure_getenv("PAPI_OUTPUT_DIRECTORY");
	char here[PATH_MAX] = "";

	hardware = _papi_hwi_system_info.hw_info;
	if (!setting)
		setting = "";
	/* The program may change its directory before it ends. */
	if (setting[0] != '/' && !getcwd(here, sizeof(here)))
		snprintf(here, sizeof(here), ".");
	if (snprintf(directory, sizeof(directory), "%s%s%s/papi_hl_output", here,
		     here[0] && setting[0] ? "/" : "", setting) >= (int)sizeof(directory))
		directory[0] = '\0';
	if (is_of_earlier_run())
		move_aside();
}

/* PAPI writes every number as a string. */
static void print_number(struct json *json, const char *key, int64_t value)
{
	char text[24];

	snprintf(text, sizeof(text), "%" PRId64, value);
	json_string(json, key, text);
}

static void print_value(struct json *json, const char *key, const struct call *call, size_t index)
{
	size_t count = 0;
	char name[32];

	if (!call->reads) {
		print_number(json, key, call->values[index]);
		return;
	}
	json_open(json, key, '{');
	print_number(json, "region_value", call->values[index]);
	for (const struct call_read *read = call->reads; read; read = read->next) {
		snprintf(name, sizeof(name), "read_%zu", ++count);
		print_number(json, name, read->values[index]);
	}
	json_close(json, '}');
}

static bool has_event(const struct high_level_events *events, const char *label)
{
	for (size_t i = 0; i < events->count; i++)
		if (strcmp(events->event[i].label, label) == 0)
			return true;
	return false;
}

static void print_call(struct json *json, const struct high_level_events *events,
		       const struct call *call)
{
	char id[16];

	snprintf(id, sizeof(id), "%" PRIu32, call->id);
	json_open(json, id, '{');
	json_string(json, "name", call->name);
	print_number(json, "parent_region_id", call->parent ? (int64_t)call->parent->id : -1);
	/* PAPI's name for its clock is also that of an event, and the user asked for that. */
	if (!has_event(events, "cycles"))
		print_value(json, "cycles", call, VALUE_CYCLES);
	print_value(json, "real_time_nsec", call, VALUE_NANOSECONDS);
	for (size_t i = 0; i < events->count; i++)
		print_value(json, events->event[i].label, call,
			    VALUE_EVENTS + (size_t)events->event[i].index);
	json_close(json, '}');
}

static void print_definitions(struct json *json, const struct high_level_events *events)
{
	json_open(json, "event_definitions", '{');
	for (size_t i = 0; i < events->count; i++) {
		const struct high_level_event *event = &events->event[i];

		json_open(json, event->label, '{');
		json_string(json, "component", event->component);
		json_string(json, "type", event->instant ? "instant" : "delta");
		json_close(json, '}');
	}
	json_close(json, '}');
}

static void print_threads(struct json *json, const struct high_level_events *events,
			  const struct call_log *logs)
{
	char number[24];
	size_t count = 0;

	json_open(json, "threads", '{');
	for (const struct call_log *log = logs; log; log = log->next) {
		snprintf(number, sizeof(number), "%zu", count++);
		json_open(json, number, '{');
		json_open(json, "regions", '{');
		for (const struct call *call = log->first; call; call = call->next)
			if (call->state == CALL_COUNTED)
				print_call(json, events, call);
		json_close(json, '}');
		json_close(json, '}');
	}
	json_close(json, '}');
}

static void print_output(FILE *out, const struct high_level_events *events,
			 const struct call_log *logs)
{
	struct json json = json_begin(out, "papi-hl-output", 1);
	char version[32];

	snprintf(version, sizeof(version), "%d.%d.%d.%d", PAPI_VERSION_MAJOR(PAPI_VERSION),
		 PAPI_VERSION_MINOR(PAPI_VERSION), PAPI_VERSION_REVISION(PAPI_VERSION),
		 PAPI_VERSION_INCREMENT(PAPI_VERSION));
	json_string(&json, "papi_version", version);
	json_string(&json, "cpu_info", hardware.model_string);
	print_number(&json, "max_cpu_rate_mhz", hardware.cpu_max_mhz);
	print_number(&json, "min_cpu_rate_mhz", hardware.cpu_min_mhz);
	print_definitions(&json, events);
	print_threads(&json, events, logs);
	json_end(&json);
}

static FILE *create_file(void)
{
	long number = job_rank() >= 0 ? job_rank() : getpid() % RANKS_MAX;
	char path[sizeof(directory) + 32];
	FILE *out;

	errno = directory[0] ? make_directories(directory) : ENAMETOOLONG;
	if (errno)
		return NULL;
	do {
		snprintf(path, sizeof(path), RANK_FILE, directory, number);
		out = fopen(path, "wxe");
		number += RANKS_MAX;
	} while (!out && errno == EEXIST);
	return out;
}

void high_level_write_output(const struct high_level_events *events, const struct call_log *logs)
{
	FILE *out = create_file();
	bool written = false;

	if (out) {
		print_output(out, events, logs);
		written = !ferror(out);
		written = fclose(out) == 0 && written;
	}
	/* Any rank may be the one whose disk is full. */
	if (!written)
		fprintf(stderr, "evfit: PAPI's high-level API: cannot write in %s: %s\n", directory,
			strerror(errno));
	else if (getenv("PAPI_HL_VERBOSE"))
		printf("PAPI-HL Info: The results are in %s.\n", directory);
	if (getenv("PAPI_REPORT")) {
		printf("\n\nPAPI-HL Output:\n");
		print_output(stdout, events, logs);
	}
}
