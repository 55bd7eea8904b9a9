/* SPDX-License-Identifier: BSD-3-Clause */
/* Beginning and ending regions. Only a region's first call allocates or locks. */
#include "region/region.h"

#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "region/thread.h"

#define DEPTH_MAX 100

/* The library that `evfit mem` preloads has this, so that samples can carry their region. */
__attribute__((weak, visibility("default"))) void evfit_region_changed(const char *path, bool team);

/* It lets the report tell apart a parallel section's calls from different regions. */
static atomic_size_t main_innermost;

bool grow_rows(int64_t **table, size_t rows, size_t wanted)
{
	const size_t row_size = reading_width() * sizeof(**table);
	char *grown = realloc(*table, wanted * row_size);

	if (!grown)
		return false;
	memset(grown + rows * row_size, 0, (wanted - rows) * row_size);
	*table = (void *)grown;
	return true;
}

__attribute__((noinline)) static bool grow(struct region *region, size_t rows)
{
	pthread_mutex_lock(&region_lock);
	if (grow_rows(&region->begun, region->rows, rows) &&
	    grow_rows(&region->total, region->rows, rows))
		region->rows = rows;
	pthread_mutex_unlock(&region_lock);
	return region->rows == rows;
}

void regions_disown(struct region *root)
{
	for (struct region *region = root->next; region; region = region->next) {
		region->calls = region->unfinished = region->threads = region->rows = 0;
		region->lost = 0;
		region->inherited = region->open;
	}
}

static void keep(void *region)
{
	(void)region;
}

void regions_free(struct region *root)
{
	for (struct region *region = root, *next; region; region = next) {
		next = region->next;
		tdestroy(region->children, keep);
		free(region->begun);
		free(region->total);
		if (region != root)
			free(region);
	}
}

static int by_key(const void *left, const void *right)
{
	const struct region_key *a = left, *b = right;

	if (a->during != b->during)
		return a->during < b->during ? -1 : 1;
	return strcmp(a->name, b->name);
}

__attribute__((noinline)) static struct region *add_region(struct thread *thread,
							   struct region_key key)
{
	struct region *parent = thread->innermost;
	const size_t prefix = parent->path ? strlen(parent->path) + 1 : 0;
	const size_t size = prefix + strlen(key.name) + 1;
	struct region *region = malloc(sizeof(*region) + size);
	char *path;

	if (!region)
		return NULL;
	path = (char *)(region + 1);
	snprintf(path, size, "%s%s%s", prefix ? parent->path : "", prefix ? "/" : "", key.name);
	*region = (struct region){ .key = { path + prefix, key.during },
				   .path = path,
				   .parent = parent,
				   .number = thread->region_count + 1,
				   .depth = parent->depth + 1 };
	if (!grow(region, thread->rows) || !tsearch(region, &parent->children, by_key)) {
		regions_free(region);
		free(region);
		return NULL;
	}
	pthread_mutex_lock(&region_lock);
	thread->last_made->next = region;
	thread->last_made = region;
	thread->region_count++;
	pthread_mutex_unlock(&region_lock);
	return region;
}

static int reported(const char *name, int status)
{
	evfit_report_refusal(name);
	return status;
}

/* The calling thread, or NULL with a refusal. */
static inline struct thread *caller_with(const char *name)
{
	struct thread *thread = this_thread();

	if (!thread || name)
		return thread;
	evfit_refuse(EVFIT_EINVALID, "give a name", "the region's name is NULL");
	return NULL;
}

static int take_reading(struct thread *thread, struct region *region, enum edge edge)
{
	int status = thread_read(thread, edge);

	if (region->rows < thread->rows && !grow(region, thread->rows))
		status = refuse_memory();
	if (status == EVFIT_OK && !thread->gaps.any && !thread->gaps.events)
		return EVFIT_OK;
	if (!region->lost && evfit_last_refusal()->status != EVFIT_OK)
		evfit_report_refusal(region->key.name);
	region->lost |= status == EVFIT_OK ? thread->gaps.events : ALL_EVENTS;
	return status == EVFIT_OK ? EVFIT_ENOTCOUNTED : status;
}

static void set_innermost(struct thread *thread, struct region *region)
{
	thread->innermost = region;
	if (thread->is_main)
		atomic_store_explicit(&main_innermost, region->number, memory_order_relaxed);
	if (evfit_region_changed)
		evfit_region_changed(region->path, plan.team && thread->is_main);
}

int evfit_region_begin(const char *name)
{
	struct thread *thread = caller_with(name);
	struct region_key key = { name, 0 };
	struct region *const *found;
	struct region *region;
	int status;

	if (!thread)
		return evfit_last_refusal()->status;
	if (thread->innermost->depth == DEPTH_MAX) {
		thread->too_deep++;
		return reported(name,
				evfit_refuse(EVFIT_EINVALID,
					     "end each region, and keep them out of recursion",
					     "regions nest more than %d deep", DEPTH_MAX));
	}
	if (!thread->is_main && thread->innermost == &thread->root)
		key.during = atomic_load_explicit(&main_innermost, memory_order_relaxed);
	found = tfind(&key, &thread->innermost->children, by_key);
	region = found ? *found : add_region(thread, key);
	if (!region)
		return refuse_memory();
	region->open = true;
	set_innermost(thread, region);
	if (!plan.in_use)
		return EVFIT_OK;
	status = take_reading(thread, region, AT_BEGIN);
	for (size_t i = 0, size = region->rows * reading_width(); i < size; i++)
		region->begun[i] = thread->now[i];
	return status;
}

static struct region *find_open(const struct thread *thread, const char *name)
{
	struct region *region = thread->innermost;

	while (region->parent && strcmp(region->key.name, name) != 0)
		region = region->parent;
	return region->parent ? region : NULL;
}

static int refuse_not_open(const char *name)
{
	return reported(name,
			evfit_refuse(EVFIT_EINVALID,
				     "end each region in the thread that began it, inner first",
				     "no region '%.100s' is open in this thread", name));
}

static void give_counts(const struct thread *thread, const struct region *region, int64_t *values,
			size_t count)
{
	const size_t width = reading_width();

	for (size_t event = 0; event < count && event < plan.event_count; event++) {
		size_t at = reading_offset(event);

		values[event] = plan.events[event].instant ? region->begun[at] : 0;
		for (; at < region->rows * width; at += width)
			values[event] += thread->now[at] - region->begun[at];
	}
}

static int refuse_inherited(void)
{
	return evfit_refuse(EVFIT_EINVALID, "begin the region after the fork",
			    "the region began in the parent process, which counts it");
}

int evfit_region_read(const char *name, int64_t *values, size_t count)
{
	struct thread *thread = caller_with(name);
	struct region *region;
	int status;

	if (!thread)
		return evfit_last_refusal()->status;
	region = find_open(thread, name);
	if (!region)
		return refuse_not_open(name);
	if (region->inherited)
		return refuse_inherited();
	status = plan.in_use ? take_reading(thread, region, AT_END) : EVFIT_OK;
	give_counts(thread, region, values, count);
	return status;
}

static void add_call(const struct thread *thread, struct region *region)
{
	for (size_t i = 0, size = region->rows * reading_width(); i < size; i++)
		region->total[i] += thread->now[i] - region->begun[i];
	/* A level, such as a temperature, adds its value and not its rise. */
	for (size_t event = 0; plan.has_readers && region->rows && event < plan.event_count;
	     event++)
		if (plan.events[event].instant)
			region->total[reading_offset(event)] +=
				region->begun[reading_offset(event)];
	if (thread->threads > region->threads)
		region->threads = thread->threads;
	if (region->calls++ == 0 && region->rows) {
		region->first_begin = region->begun[READING_NANOSECONDS];
		region->first_system_time = region->begun[READING_SYSTEM_NANOSECONDS];
	}
	region->last_end = thread->now[READING_NANOSECONDS];
	region->last_system_time = thread->now[READING_SYSTEM_NANOSECONDS];
}

/* An inner region whose end was passed over, as by an early return, must not stay open for good. */
static void close_up_to(struct thread *thread, struct region *region)
{
	for (struct region *inner = thread->innermost; inner != region->parent;
	     inner = inner->parent) {
		inner->unfinished += inner != region && !inner->inherited;
		inner->open = inner->inherited = false;
	}
	set_innermost(thread, region->parent);
}

int evfit_region_end_read(const char *name, int64_t *values, size_t count)
{
	struct thread *thread = caller_with(name);
	struct region *region;
	int status = EVFIT_OK;

	if (!thread)
		return evfit_last_refusal()->status;
	if (thread->too_deep > 0) {
		thread->too_deep--;
		return refuse_not_open(name);
	}
	region = find_open(thread, name);
	if (!region)
		return refuse_not_open(name);
	if (region->inherited) {
		status = count ? refuse_inherited() : EVFIT_OK;
	} else if (plan.in_use) {
		status = take_reading(thread, region, AT_END);
		give_counts(thread, region, values, count);
		add_call(thread, region);
	}
	close_up_to(thread, region);
	return status;
}

int evfit_region_end(const char *name)
{
	return evfit_region_end_read(name, NULL, 0);
}

void evfit_region_pause(void)
{
	struct thread *thread = this_thread();

	if (thread && thread->innermost == &thread->root)
		thread_pause(thread);
}
