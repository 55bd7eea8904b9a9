/* SPDX-License-Identifier: BSD-3-Clause */
/* Writes each sample with its object and place. */
#include "attribution.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "message.h"

enum {
	S390_PAGE = 4096,
	ALLOCATOR_HEADER = 32,
	USUAL_CACHE_LINE = 64,
	DWARF_FS_BASE = 58,

	/* Less than this may be the kernel's error in splitting user time from its own. */
	LEAST_UNSAMPLED_NS = 50 * 1000 * 1000,
	LEAST_UNSAMPLED_PERCENT = 10,
	/* A task leaves a part of a period on each CPU that it ran on. */
	PERIODS_LEFT_BY_A_TASK = 4,
};

/* The threads of a process. */
struct team {
	uint64_t created;
	uint64_t region;
	uint32_t region_owner;
};

struct thread {
	struct team *team;
	uint64_t number, region;
	uint64_t pointer; /* the thread pointer; 0 if it is not known */
	/* A fault that the next event may explain. */
	bool holds_fault;
	struct evfit_sample fault;
	struct code fault_code, fault_caller;
	struct occupant fault_occupant;
};

static struct thread *thread_of(struct attribution *attribution, uint32_t pid, uint32_t tid)
{
	const uint32_t key[] = { pid, tid };
	bool added;
	struct thread *thread =
		table_get(&attribution->threads, key, sizeof(key), sizeof(*thread), &added);

	if (added) {
		thread->team = table_get(&attribution->teams, &pid, sizeof(pid),
					 sizeof(struct team), NULL);
		if (tid != pid)
			thread->number = ++thread->team->created;
	}
	return thread;
}

/* Of a page's owners, only one that has at least half of it can be blamed. */
static struct occupant owner_of_page(struct processes *processes, const struct evfit_sample *sample)
{
	const uint64_t page = sample->address;
	const struct occupant middle = processes_data_at(processes, sample, page + S390_PAGE / 2);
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
	if (attribution->faults_give_pages && sample->source == EVFIT_SOURCE_FAULT &&
	    sample->address % S390_PAGE == 0)
		return owner_of_page(&attribution->processes, sample);
	return processes_data_at(&attribution->processes, sample, sample->address);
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

static uint64_t flags_of(const struct evfit_sample *sample)
{
	uint64_t flags = 0;

	if (sample->source == EVFIT_SOURCE_TIME && !sample->exact)
		flags |= SAMPLE_INEXACT;
	if (sample->updates)
		flags |= SAMPLE_UPDATE;
	if (sample->contended)
		flags |= SAMPLE_CONTENDED;
	/* It is sampled before it is handled, so only NUMA balancing or a copy finds a page. */
	if (sample->source == EVFIT_SOURCE_FAULT && sample->page_size != EVFIT_UNKNOWN_32)
		flags |= SAMPLE_REFAULT;
	return flags;
}

static void write_sample(struct attribution *attribution, const struct evfit_sample *sample,
			 struct code code, struct code caller, const struct occupant *occupant)
{
	const struct thread *thread = thread_of(attribution, sample->pid, sample->tid);
	struct sample_record record = {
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
		.flags = flags_of(sample),
		.size = sample->size == EVFIT_UNKNOWN_32 ? 0 : sample->size,
		.region = thread->region ? thread->region : thread->team->region,
		.thread = thread->number,
		.node = MISSING,
		.cpu_node = node_of_cpu(&attribution->nodes, sample->cpu),
	};

	if (sample->time > attribution->start_time)
		record.time = sample->time - attribution->start_time;
	if (sample->source != EVFIT_SOURCE_FAULT && sample->address != EVFIT_UNKNOWN_64)
		record.node = node_of_page(&attribution->nodes, sample->tid, sample->address);
	record.object = objects_number(&attribution->objects, occupant);
	record.place = objects_place(&attribution->objects, code, caller);
	if (sample->source != EVFIT_SOURCE_FAULT && !(record.flags & SAMPLE_INEXACT))
		layouts_see(attribution->layouts, sample, code, occupant, record.object);
	writer_put(attribution->writer, &(struct record){ RECORD_SAMPLE, .sample = record });
}

/* A fault that grows the stack is sampled first, and the larger stack is reported right after. */
static void release_fault(struct attribution *attribution, struct thread *thread)
{
	if (!thread->holds_fault)
		return;
	struct occupant occupant = occupant_of(attribution, &thread->fault);

	if (occupant.kind != OCCUPANT_STACK || occupant.serial != 0)
		occupant = thread->fault_occupant;
	write_sample(attribution, &thread->fault, thread->fault_code, thread->fault_caller,
		     &occupant);
	thread->holds_fault = false;
}

static uint64_t cache_line_size(void)
{
	const long size = sysconf(_SC_LEVEL1_DCACHE_LINESIZE);

	return size > 0 ? (uint64_t)size : USUAL_CACHE_LINE;
}

void attribution_start(struct attribution *attribution, struct writer *writer, uint64_t start_time,
		       bool faults_give_pages)
{
	*attribution = (struct attribution){
		.writer = writer,
		.start_time = start_time,
		.faults_give_pages = faults_give_pages,
		.layouts = layouts_new(writer),
		.objects = { .writer = writer, .processes = &attribution->processes },
	};
	nodes_read(&attribution->nodes);
	writer_put(writer,
		   &(struct record){ RECORD_MACHINE,
				     .machine = { cache_line_size(), attribution->nodes.count } });
}

static bool has_owner(const struct occupant *occupant)
{
	return occupant->kind != OCCUPANT_UNKNOWN && occupant->kind != OCCUPANT_BREAK &&
	       occupant->kind != OCCUPANT_ANONYMOUS;
}

static void count_time(struct attribution *attribution, uint64_t period)
{
	attribution->sampled_time += period;
	if (!attribution->shortest_period || period < attribution->shortest_period)
		attribution->shortest_period = period;
}

static void leave_unexplained(struct evfit_sample *sample)
{
	sample->address = EVFIT_UNKNOWN_64;
	sample->access = EVFIT_ACCESS_UNKNOWN;
	sample->size = EVFIT_UNKNOWN_32;
	sample->exact = sample->updates = false;
}

static void locate_thread_local(struct attribution *attribution, struct evfit_sample *sample)
{
	const uint64_t pointer = thread_of(attribution, sample->pid, sample->tid)->pointer;

	if (pointer)
		sample->address = pointer + (uint64_t)sample->displacement;
	else
		leave_unexplained(sample);
}

/* Completes or corrects a time sample's address by what is known of its process. */
static struct occupant occupant_of_time(struct attribution *attribution,
					struct evfit_sample *sample)
{
	if (sample->address == EVFIT_UNKNOWN_64 && sample->base == DWARF_FS_BASE)
		locate_thread_local(attribution, sample);

	const struct occupant occupant = occupant_of(attribution, sample);

	if (sample->exact || occupant.kind != OCCUPANT_UNKNOWN)
		return occupant;
	/* The address was a guess, and nothing is there. */
	leave_unexplained(sample);
	return occupant_of(attribution, sample);
}

void attribute(struct attribution *attribution, struct evfit_sample *sample)
{
	const struct code code =
		processes_code_at(&attribution->processes, sample->pid, sample->ip);
	const struct code caller =
		processes_code_at(&attribution->processes, sample->pid, sample->caller - 1);
	struct occupant occupant;

	if (sample->source == EVFIT_SOURCE_TIME) {
		count_time(attribution, sample->period);
		occupant = occupant_of_time(attribution, sample);
	} else {
		occupant = occupant_of(attribution, sample);
	}
	/* The tracker's code and data are no part of the program. */
	if (is_tracker(code.module) ||
	    (occupant.kind != OCCUPANT_BLOCK && is_tracker(occupant.source)))
		return;
	if (sample->source != EVFIT_SOURCE_FAULT || has_owner(&occupant)) {
		write_sample(attribution, sample, code, caller, &occupant);
		return;
	}
	struct thread *thread = thread_of(attribution, sample->pid, sample->tid);

	release_fault(attribution, thread);
	thread->holds_fault = true;
	thread->fault = *sample;
	thread->fault_code = code;
	thread->fault_caller = caller;
	thread->fault_occupant = occupant;
}

/* The allocator is the first to touch a page of small blocks, just before it hands one out. */
void attribution_follow_block(struct attribution *attribution, uint32_t pid, uint32_t tid,
			      uint64_t start, uint64_t size)
{
	struct thread *thread = thread_of(attribution, pid, tid);
	const uint64_t address = thread->fault.address;

	if (!thread->holds_fault || size >= (uint64_t)getpagesize() ||
	    address + ALLOCATOR_HEADER < start || address > start + size + ALLOCATOR_HEADER)
		return;
	thread->fault_occupant = processes_data_at(&attribution->processes, &thread->fault, start);
	if (thread->fault_occupant.kind == OCCUPANT_BLOCK)
		thread->fault_caller =
			describe_site(&attribution->processes.sites, thread->fault_occupant.source)
				->call;
	release_fault(attribution, thread);
}

void attribution_follow_task(struct attribution *attribution,
			     const struct evfit_task_record *record)
{
	struct thread *thread = thread_of(attribution, record->pid, record->tid);

	attribution->tasks_ended += record->change == EVFIT_TASK_EXIT;
	if (record->change != EVFIT_TASK_MMAP)
		release_fault(attribution, thread);
	processes_follow_task(&attribution->processes, record);
	release_fault(attribution, thread);
	if (record->change != EVFIT_TASK_FORK && record->change != EVFIT_TASK_EXEC)
		return;
	thread->region = thread->pointer = 0;
	if (record->tid != record->pid)
		return;
	*thread->team = (struct team){ 0 };
	if (record->change == EVFIT_TASK_FORK)
		thread->pointer =
			thread_of(attribution, record->parent_pid, record->parent_tid)->pointer;
}

void attribution_follow_thread_pointer(struct attribution *attribution, uint32_t pid, uint32_t tid,
				       uint64_t pointer)
{
	thread_of(attribution, pid, tid)->pointer = pointer;
}

static uint64_t region_number(struct attribution *attribution, const char *name)
{
	uint64_t *number =
		table_get(&attribution->regions, name, strlen(name), sizeof(*number), NULL);

	if (!*number) {
		*number = attribution->regions.count;
		writer_put(attribution->writer, &(struct record){ RECORD_REGION, .region = name });
	}
	return *number;
}

void attribution_follow_region(struct attribution *attribution, uint32_t pid, uint32_t tid,
			       const char *name, bool whole_team)
{
	struct thread *thread = thread_of(attribution, pid, tid);

	thread->region = name ? region_number(attribution, name) : 0;
	if (whole_team) {
		thread->team->region = thread->region;
		thread->team->region_owner = tid;
	} else if (thread->team->region_owner == tid) {
		thread->team->region = 0;
	}
}

/* Each task's clock starts a whole period away from its first sample. */
void attribution_note_short_tasks(struct attribution *attribution, uint64_t user_time)
{
	const uint64_t period = attribution->shortest_period;

	if (user_time < attribution->sampled_time + LEAST_UNSAMPLED_NS)
		return;

	const uint64_t unsampled = user_time - attribution->sampled_time;
	const double percent = 100 * (double)unsampled / (double)user_time;

	if (percent < LEAST_UNSAMPLED_PERCENT ||
	    unsampled > attribution->tasks_ended * period * PERIODS_LEFT_BY_A_TASK)
		return;

	char *text = format_text(
		"About %.0f%% of the user time is in no sample, so the shares leave it out: many "
		"threads or processes ended before their next sample was due. To see their data, "
		"use -e MEM_TIME:period=%" PRIu64 ".",
		percent, period / 10);

	writer_note(attribution->writer, text);
	free(text);
}

void attribution_finish(struct attribution *attribution)
{
	struct thread *thread;

	for (size_t cursor = 0; (thread = table_next(&attribution->threads, &cursor));)
		release_fault(attribution, thread);
	table_free(&attribution->threads);
	table_free(&attribution->teams);
	table_free(&attribution->regions);
	layouts_finish(attribution->layouts);
	nodes_free(&attribution->nodes);
	objects_finish(&attribution->objects);
	processes_free(&attribution->processes);
}
