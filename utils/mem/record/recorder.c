/* SPDX-License-Identifier: BSD-3-Clause */
/* Sorts what is drained by time, and has a thread attribute and write it. */
#include "recorder.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "heap_queue.h"
#include "message.h"

enum {
	/* An event is stamped before it can be drained; this covers a preemption in between. */
	SETTLING_NS = 100 * 1000 * 1000,
	WAKE_INTERVAL_NS = 100 * 1000 * 1000,
	/* Beyond this backlog samples are dropped, and counted as lost. */
	MOST_WAITING = 2 << 20,
};

/* At equal times, in this order. */
enum entry_type {
	ENTRY_SOURCE,
	ENTRY_NOTE,
	ENTRY_TASK,
	ENTRY_HEAP,
	ENTRY_SAMPLE,
};

struct entry {
	uint64_t time;
	uint32_t number; /* keeps the order of arrival */
	enum entry_type type;
	union {
		struct evfit_sample sample;
		void *detail;
	};
};

typedef ARRAY(struct entry) entries;

struct recorder {
	pthread_t thread;
	pthread_mutex_t lock; /* guards the next group */
	pthread_cond_t wake;

	entries waiting;
	uint64_t settled_time; /* UINT64_MAX at the end */
	uint32_t arrivals;
	struct loss_record loss;
	uint64_t dropped;

	_Atomic uint64_t file_size;
	heap_queue heap_events;
	struct attribution attribution;
	struct writer writer;
};

static int compare(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	if (a->time != b->time)
		return ORDER(a->time, b->time);
	return a->type != b->type ? ORDER(a->type, b->type) : ORDER(a->number, b->number);
}

static void record(struct recorder *recorder, struct entry *entry)
{
	/* A task's records come before the heap events of their time. */
	if (entry->time)
		heap_queue_replay(&recorder->heap_events,
				  entry->time - (entry->type != ENTRY_SAMPLE),
				  &recorder->attribution);
	switch (entry->type) {
	case ENTRY_SAMPLE:
		attribute(&recorder->attribution, &entry->sample);
		return;
	case ENTRY_SOURCE:
		writer_put(&recorder->writer, entry->detail);
		break;
	case ENTRY_NOTE:
		writer_note(&recorder->writer, entry->detail);
		break;
	case ENTRY_TASK:
		attribution_follow_task(&recorder->attribution, entry->detail);
		break;
	case ENTRY_HEAP:
		heap_queue_add(&recorder->heap_events, entry->detail);
		return;
	}
	free(entry->detail);
}

/* Waits for the next batch. Returns whether more will follow. */
static bool take_settled(struct recorder *recorder, uint64_t *last_time, entries *batch,
			 struct loss_record *loss)
{
	size_t kept = 0;

	pthread_mutex_lock(&recorder->lock);
	while (recorder->settled_time == *last_time)
		pthread_cond_wait(&recorder->wake, &recorder->lock);
	*last_time = recorder->settled_time;
	for (size_t i = 0; i < recorder->waiting.count; i++) {
		const struct entry *entry = &recorder->waiting.items[i];

		if (entry->time <= *last_time)
			*APPEND(batch) = *entry;
		else
			recorder->waiting.items[kept++] = *entry;
	}
	recorder->waiting.count = kept;
	*loss = recorder->loss;
	loss->lost += recorder->dropped;
	pthread_mutex_unlock(&recorder->lock);
	return *last_time != UINT64_MAX;
}

static void *write_batches(void *argument)
{
	struct recorder *recorder = argument;
	struct loss_record written = { 0 }, loss;
	entries batch = { 0 };
	uint64_t last_time = 0;

	for (bool more = true; more; batch.count = 0) {
		more = take_settled(recorder, &last_time, &batch, &loss);
		if (memcmp(&loss, &written, sizeof(loss)) != 0)
			writer_put(&recorder->writer,
				   &(struct record){ RECORD_LOSS, .loss = loss });
		written = loss;
		SORT(&batch, compare);
		for (size_t i = 0; i < batch.count; i++)
			record(recorder, &batch.items[i]);
		heap_queue_replay(&recorder->heap_events, last_time, &recorder->attribution);
		writer_flush(&recorder->writer);
		recorder->file_size = (uint64_t)lseek(recorder->writer.fd, 0, SEEK_CUR);
	}
	free(batch.items);
	free(recorder->heap_events.items);
	return NULL;
}

int start_quiet_thread(pthread_t *thread, void *(*routine)(void *), void *argument)
{
	sigset_t all, former;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &former);
	const int error = pthread_create(thread, NULL, routine, argument);

	pthread_sigmask(SIG_SETMASK, &former, NULL);
	return error;
}

struct recorder *recorder_start(int fd, const struct run_record *run, uint64_t start_time,
				bool faults_give_pages)
{
	struct recorder *recorder = must(calloc(1, sizeof(*recorder)));

	pthread_mutex_init(&recorder->lock, NULL);
	pthread_cond_init(&recorder->wake, NULL);
	writer_start(&recorder->writer, fd);
	writer_put(&recorder->writer, &(struct record){ RECORD_RUN, .run = *run });
	attribution_start(&recorder->attribution, &recorder->writer, start_time, faults_give_pages);
	writer_flush(&recorder->writer);

	const int error = recorder->writer.error
				  ? recorder->writer.error
				  : start_quiet_thread(&recorder->thread, write_batches, recorder);

	if (!error)
		return recorder;
	attribution_finish(&recorder->attribution);
	writer_finish(&recorder->writer);
	free(recorder);
	errno = error;
	return NULL;
}

void recorder_add_samples(struct recorder *recorder, const struct evfit_sample *samples,
			  size_t count)
{
	pthread_mutex_lock(&recorder->lock);
	for (size_t i = 0; i < count; i++) {
		if (recorder->waiting.count >= MOST_WAITING)
			recorder->dropped++;
		else
			*APPEND(&recorder->waiting) =
				(struct entry){ samples[i].time, recorder->arrivals++, ENTRY_SAMPLE,
						.sample = samples[i] };
	}
	pthread_mutex_unlock(&recorder->lock);
}

static void add(struct recorder *recorder, uint64_t time, enum entry_type type, void *detail)
{
	pthread_mutex_lock(&recorder->lock);
	*APPEND(&recorder->waiting) =
		(struct entry){ time, recorder->arrivals++, type, .detail = detail };
	pthread_mutex_unlock(&recorder->lock);
}

void recorder_add_task(struct recorder *recorder, const struct evfit_task_record *record)
{
	const size_t name_size = strlen(record->name) + 1;
	struct evfit_task_record *copy = must(malloc(sizeof(*copy) + name_size));

	*copy = *record;
	copy->name = memcpy(copy + 1, record->name, name_size);
	add(recorder, record->time, ENTRY_TASK, copy);
}

void recorder_add_heap(struct recorder *recorder, struct heap_batch *batch)
{
	add(recorder, batch->words[0], ENTRY_HEAP, batch);
}

void recorder_add_note(struct recorder *recorder, const char *text)
{
	add(recorder, 0, ENTRY_NOTE, must(strdup(text)));
}

void recorder_add_source(struct recorder *recorder, const char *description, const char *limits)
{
	struct record *record = must(malloc(sizeof(*record)));

	*record = (struct record){ RECORD_SOURCE, .source = { description, limits } };
	add(recorder, 0, ENTRY_SOURCE, record);
}

uint64_t recorder_file_size(const struct recorder *recorder)
{
	return recorder->file_size;
}

void recorder_advance(struct recorder *recorder, uint64_t time, struct loss_record loss)
{
	pthread_mutex_lock(&recorder->lock);
	recorder->loss = loss;
	if (time >= recorder->settled_time + SETTLING_NS + WAKE_INTERVAL_NS) {
		recorder->settled_time = time - SETTLING_NS;
		pthread_cond_signal(&recorder->wake);
	}
	pthread_mutex_unlock(&recorder->lock);
}

int recorder_finish(struct recorder *recorder, struct end_record end)
{
	pthread_mutex_lock(&recorder->lock);
	recorder->settled_time = UINT64_MAX;
	pthread_cond_signal(&recorder->wake);
	pthread_mutex_unlock(&recorder->lock);
	pthread_join(recorder->thread, NULL);
	if (!recorder->loss.lost && !recorder->loss.throttled && !recorder->dropped)
		attribution_note_short_tasks(&recorder->attribution, end.user_time);
	attribution_finish(&recorder->attribution);
	writer_put(&recorder->writer, &(struct record){ RECORD_END, .end = end });

	const int error = writer_finish(&recorder->writer);

	free(recorder->waiting.items);
	free(recorder);
	return error;
}
