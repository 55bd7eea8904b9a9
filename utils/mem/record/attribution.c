/* SPDX-License-Identifier: BSD-3-Clause */
/* Writes each sample with its object and place. */
#include "attribution.h"

enum {
	S390_PAGE = 4096
};

/* Of a page's owners, only one that has at least half of it can be blamed. */
static struct occupant owner_of_page(struct processes *processes, uint32_t pid, uint64_t page)
{
	const struct occupant middle = processes_data_at(processes, pid, page + S390_PAGE / 2);
	const uint64_t start = middle.origin > page ? middle.origin : page;
	const uint64_t end = middle.origin + middle.size;

	if ((middle.kind != OCCUPANT_GLOBAL && middle.kind != OCCUPANT_BLOCK) ||
	    (end < page + S390_PAGE ? end : page + S390_PAGE) - start >= S390_PAGE / 2)
		return middle;
	return (struct occupant){ OCCUPANT_SHARED_PAGE, .origin = page };
}

static struct occupant occupant_of(struct attribution *attribution,
				   const struct evfit_sample *sample)
{
	if (sample->address == EVFIT_UNKNOWN_64)
		return (struct occupant){ OCCUPANT_NO_ADDRESS, .origin = sample->address };
	if (attribution->faults_give_pages && sample->address % S390_PAGE == 0)
		return owner_of_page(&attribution->processes, sample->pid, sample->address);
	return processes_data_at(&attribution->processes, sample->pid, sample->address);
}

static uint64_t offset_in(const struct occupant *occupant, uint64_t address)
{
	if (occupant->kind == OCCUPANT_STACK)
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

	record.sample.object = objects_number(&attribution->objects, occupant);
	record.sample.place = objects_place(&attribution->objects, code);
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

	if (occupant.kind != OCCUPANT_STACK || occupant.serial != 0)
		occupant = (struct occupant){ OCCUPANT_UNKNOWN, .origin = held->sample.address };
	write_sample(attribution, &held->sample, held->code, &occupant);
	held->waits = false;
}

/* A small block gets no fresh pages, so what happened there before its birth still counts. */
static enum evfit_source infer_source(struct attribution *attribution,
				      const struct evfit_sample *fault,
				      const struct occupant *occupant)
{
	const bool is_small = occupant->kind == OCCUPANT_BLOCK && occupant->size < HEAP_LARGE_BLOCK;
	const uint64_t last = processes_note_fault(&attribution->processes, fault);

	if (!attribution->infers_sources)
		writer_note(attribution->writer,
			    "This kernel does not tell a re-armed fault from a first touch, so the "
			    "first fault that was seen on each page counts as its first touch.");
	attribution->infers_sources = true;
	return last && (is_small || last >= occupant->born) ? EVFIT_SOURCE_REARMED
							    : EVFIT_SOURCE_FAULT;
}

void attribution_start(struct attribution *attribution, struct writer *writer, uint64_t start_time,
		       bool faults_give_pages)
{
	*attribution = (struct attribution){
		.writer = writer,
		.start_time = start_time,
		.faults_give_pages = faults_give_pages,
		.objects = { writer, &attribution->processes },
	};
}

void attribute(struct attribution *attribution, const struct evfit_sample *sample)
{
	const struct code code =
		processes_code_at(&attribution->processes, sample->pid, sample->ip);
	const struct occupant occupant = occupant_of(attribution, sample);

	/* The tracker's code and data are no part of the program. */
	if (is_tracker(code.module) ||
	    (occupant.kind != OCCUPANT_BLOCK && is_tracker(occupant.source)))
		return;
	struct evfit_sample known = *sample;

	if (known.source == EVFIT_SOURCE_UNKNOWN)
		known.source = (uint8_t)infer_source(attribution, sample, &occupant);
	if (occupant.kind != OCCUPANT_UNKNOWN) {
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

void attribution_finish(struct attribution *attribution)
{
	struct held_sample *held;

	for (size_t cursor = 0; (held = table_next(&attribution->held, &cursor));)
		release(attribution, held);
	table_free(&attribution->held);
	objects_finish(&attribution->objects);
	processes_free(&attribution->processes);
}
