/* SPDX-License-Identifier: BSD-3-Clause */
/* Writes each sample with its object and place, and names those when they first come up. */
#include "attribution.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "message.h"
#include "names.h"
#include "sites.h"

enum {
	S390_PAGE = 4096
};

static uint64_t write_place(struct attribution *attribution, struct place_record place)
{
	writer_put(attribution->writer, &(struct record){ RECORD_PLACE, .place = place });
	return attribution->place_count++;
}

static uint64_t place_of(struct attribution *attribution, struct code code)
{
	bool added;
	uint64_t *number =
		table_get(&attribution->places, &code, sizeof(code), sizeof(*number), &added);

	if (added)
		*number = write_place(attribution, describe_code(&attribution->texts, code));
	return *number;
}

static void write_block(struct attribution *attribution, const struct occupant *block)
{
	const struct site_description *site =
		describe_site(&attribution->texts, &attribution->processes, block->source);
	char call[32] = "", number[48] = "";

	if (site->call > 1)
		snprintf(call, sizeof(call), " call %" PRIu64, site->call);
	if (block->serial > 1)
		snprintf(number, sizeof(number), " #%" PRIu64 "%s", block->serial,
			 block->serial > BLOCKS_TOLD_APART ? " and later" : "");

	char *name = format_text("%s%s%s", site->label, call, number);
	const struct object_record object = {
		OBJECT_HEAP, block->serial,	 write_place(attribution, site->place),
		name,	     site->place.module, site->callers
	};

	writer_put(attribution->writer, &(struct record){ RECORD_OBJECT, .object = object });
	free(name);
}

static char *name_of(const struct occupant *occupant)
{
	struct module *module = occupant->source;
	const uint64_t serial = occupant->serial;

	switch (occupant->tenancy) {
	case TENANCY_GLOBAL:
		return readable_name(module_symbol(module, serial)->name);
	case TENANCY_IMAGE:
		return format_text("code and unnamed data of %s", basename(module->path));
	case TENANCY_FILE:
		return format_text("%s", module->path);
	case TENANCY_STACK:
		return serial ? format_text("stack of thread %" PRIu64, serial)
			      : format_text("stack of the main thread");
	case TENANCY_BREAK:
		return format_text("small and untracked heap blocks");
	case TENANCY_ANONYMOUS:
		return serial ? format_text("anonymous mapping #%" PRIu64, serial)
			      : format_text("other anonymous memory");
	case TENANCY_SHARED_PAGE:
		return format_text("pages that small objects share");
	case TENANCY_NO_ADDRESS:
		return format_text("samples without an address");
	default:
		return format_text("unknown memory");
	}
}

static void write_object(struct attribution *attribution, const struct occupant *occupant)
{
	static const enum object_kind kinds[] = {
		[TENANCY_STACK] = OBJECT_STACK, [TENANCY_GLOBAL] = OBJECT_GLOBAL,
		[TENANCY_IMAGE] = OBJECT_FILE,	[TENANCY_FILE] = OBJECT_FILE,
		[TENANCY_BREAK] = OBJECT_HEAP,	[TENANCY_ANONYMOUS] = OBJECT_ANONYMOUS,
	};
	const struct module *module = occupant->source;
	char *name = name_of(occupant);
	const struct object_record object = { kinds[occupant->tenancy],
					      occupant->serial,
					      MISSING,
					      name,
					      module ? module->path : "",
					      "" };

	writer_put(attribution->writer, &(struct record){ RECORD_OBJECT, .object = object });
	free(name);
}

static uint64_t object_of(struct attribution *attribution, const struct occupant *occupant)
{
	const uint64_t key[] = { occupant->tenancy, occupant->serial, (uintptr_t)occupant->source };
	bool added;
	struct size_record *known =
		table_get(&attribution->objects, key, sizeof(key), sizeof(*known), &added);

	if (added) {
		known->object = attribution->objects.count - 1;
		(occupant->tenancy == TENANCY_BLOCK ? write_block : write_object)(attribution,
										  occupant);
	}
	if (occupant->size > known->size) {
		known->size = occupant->size;
		writer_put(attribution->writer, &(struct record){ RECORD_SIZE, .size = *known });
	}
	return known->object;
}

/* Of a page's owners, only one that has at least half of it can be blamed. */
static struct occupant owner_of_page(struct processes *processes, uint32_t pid, uint64_t page)
{
	const struct occupant middle = processes_data_at(processes, pid, page + S390_PAGE / 2);
	const uint64_t start = middle.origin > page ? middle.origin : page;
	const uint64_t end = middle.origin + middle.size;

	if ((middle.tenancy != TENANCY_GLOBAL && middle.tenancy != TENANCY_BLOCK) ||
	    (end < page + S390_PAGE ? end : page + S390_PAGE) - start >= S390_PAGE / 2)
		return middle;
	return (struct occupant){ TENANCY_SHARED_PAGE, .origin = page };
}

static struct occupant occupant_of(struct attribution *attribution,
				   const struct evfit_sample *sample)
{
	if (sample->address == EVFIT_UNKNOWN_64)
		return (struct occupant){ TENANCY_NO_ADDRESS, .origin = sample->address };
	if (attribution->faults_give_pages && sample->address % S390_PAGE == 0)
		return owner_of_page(&attribution->processes, sample->pid, sample->address);
	return processes_data_at(&attribution->processes, sample->pid, sample->address);
}

static uint64_t offset_in(const struct occupant *occupant, uint64_t address)
{
	if (occupant->tenancy == TENANCY_STACK)
		return occupant->origin - address;
	return address > occupant->origin ? address - occupant->origin : 0;
}

static uint64_t widen(uint32_t number)
{
	return number == EVFIT_UNKNOWN_32 ? MISSING : number;
}

static bool is_tracker(const struct module *module)
{
	return module && module->is_tracker;
}

static void write_sample(struct attribution *attribution, const struct evfit_sample *sample,
			 struct code code, const struct occupant *occupant)
{
	struct record record = { RECORD_SAMPLE,
				 .sample = {
					 .time = sample->time > attribution->start_time
							 ? sample->time - attribution->start_time
							 : 0,
					 .offset = offset_in(occupant, sample->address),
					 .source = sample->source,
					 .access = sample->access,
					 .level = sample->level,
					 .tlb = sample->tlb,
					 .latency = widen(sample->latency),
					 .ip = sample->ip,
					 .address = sample->address,
					 .cpu = widen(sample->cpu),
					 .page_size = widen(sample->page_size),
					 .pid = sample->pid,
					 .tid = sample->tid,
					 .period = sample->period,
				 } };

	record.sample.object = object_of(attribution, occupant);
	record.sample.place = place_of(attribution, code);
	writer_put(attribution->writer, &record);
}

struct held_sample {
	struct evfit_sample sample;
	struct code code;
	bool waits;
};

static struct held_sample *held_by(struct attribution *attribution, uint32_t tid)
{
	return table_get(&attribution->held, &tid, sizeof(tid), sizeof(struct held_sample), NULL);
}

/* A fault that grows the stack is sampled first, and the larger stack is reported right after. */
static void release(struct attribution *attribution, struct held_sample *held)
{
	if (!held->waits)
		return;
	struct occupant occupant = occupant_of(attribution, &held->sample);

	if (occupant.tenancy != TENANCY_STACK || occupant.serial != 0)
		occupant = (struct occupant){ TENANCY_UNKNOWN, .origin = held->sample.address };
	write_sample(attribution, &held->sample, held->code, &occupant);
	held->waits = false;
}

/* A small block gets no fresh pages, so what happened there before its birth still counts. */
static enum evfit_source infer_source(struct attribution *attribution,
				      const struct evfit_sample *fault,
				      const struct occupant *occupant)
{
	const bool is_small =
		occupant->tenancy == TENANCY_BLOCK && occupant->size < HEAP_LARGE_BLOCK;
	const uint64_t last = processes_note_fault(&attribution->processes, fault);

	if (!attribution->infers_sources)
		writer_note(attribution->writer,
			    "This kernel does not tell a re-armed fault from a first touch, so the "
			    "first fault that was seen on each page counts as its first touch.");
	attribution->infers_sources = true;
	return last && (is_small || last >= occupant->born) ? EVFIT_SOURCE_REARMED
							    : EVFIT_SOURCE_FAULT;
}

void attribute(struct attribution *attribution, const struct evfit_sample *sample)
{
	const struct code code =
		processes_code_at(&attribution->processes, sample->pid, sample->ip);
	const struct occupant occupant = occupant_of(attribution, sample);

	/* The tracker's code and data are no part of the program. */
	if (is_tracker(code.module) ||
	    (occupant.tenancy != TENANCY_BLOCK && is_tracker(occupant.source)))
		return;
	struct evfit_sample known = *sample;

	if (known.source == EVFIT_SOURCE_UNKNOWN)
		known.source = (uint8_t)infer_source(attribution, sample, &occupant);
	if (occupant.tenancy != TENANCY_UNKNOWN) {
		write_sample(attribution, &known, code, &occupant);
		return;
	}
	struct held_sample *held = held_by(attribution, sample->tid);

	release(attribution, held);
	*held = (struct held_sample){ known, code, true };
}

void attribution_follow_task(struct attribution *attribution,
			     const struct evfit_task_record *record)
{
	struct held_sample *held = held_by(attribution, record->tid);

	if (record->change != EVFIT_TASK_MMAP)
		release(attribution, held);
	processes_follow_task(&attribution->processes, record);
	release(attribution, held);
}

/* If none loaded it, heap_feed_close() says so. */
static void note_untracked(struct attribution *attribution)
{
	const struct processes *processes = &attribution->processes;
	const char *command;

	for (size_t cursor = 0;
	     processes->any_tracked && (command = table_next(&processes->untracked, &cursor));) {
		char *text = format_text(
			"'%s' did not load evfit's preload library, being static or run without "
			"LD_PRELOAD, so its heap blocks and threads' stacks have no names.",
			command);

		writer_note(attribution->writer, text);
		free(text);
	}
}

void attribution_finish(struct attribution *attribution)
{
	struct held_sample *held;

	for (size_t cursor = 0; (held = table_next(&attribution->held, &cursor));)
		release(attribution, held);
	note_untracked(attribution);
	table_free(&attribution->held);
	processes_free(&attribution->processes);
	table_free(&attribution->texts);
	table_free(&attribution->places);
	table_free(&attribution->objects);
}
