/* SPDX-License-Identifier: BSD-3-Clause */
/* The layouts of the kernel's records, which come in this machine's byte order. */
#include "sample/decode.h"

#include <string.h>

#include "access/access.h"
#include "sample/data_source.h"

struct __attribute__((may_alias)) sample_record {
	struct perf_event_header header;
	uint64_t id, ip;
	uint32_t pid, tid;
	uint64_t time, address;
	uint32_t cpu, reserved;
	uint64_t optional[];
};

struct __attribute__((may_alias)) words_record {
	struct perf_event_header header;
	uint64_t words[];
};

struct __attribute__((may_alias)) mmap_record {
	struct perf_event_header header;
	uint32_t pid, tid;
	uint64_t address, length, offset;
	uint32_t major, minor;
	uint64_t inode, generation;
	uint32_t protection, flags;
};

struct __attribute__((may_alias)) comm_record {
	struct perf_event_header header;
	uint32_t pid, tid;
};

struct __attribute__((may_alias)) fork_record {
	struct perf_event_header header;
	uint32_t pid, parent_pid, tid, parent_tid;
	uint64_t time;
};

struct __attribute__((may_alias)) record_ending {
	uint32_t pid, tid;
	uint64_t time, id;
};

/* The kernel writes 0 for a latency or a page size that it does not have. */
static uint32_t known_32(uint64_t value)
{
	return value == 0 || value > UINT32_MAX ? EVFIT_UNKNOWN_32 : (uint32_t)value;
}

static void add_hardware(uint64_t weight, uint64_t word, const struct sample_format *format,
			 struct evfit_sample *sample)
{
	/* The access's latency is the low half in both byte orders. */
	const bool split = format->sample_type & PERF_SAMPLE_WEIGHT_STRUCT;

	sample->latency = known_32(split ? (uint32_t)weight : weight);
	sample->level = (uint8_t)data_source_level(word);
	sample->tlb = (uint8_t)data_source_tlb(word);
	/* The event knows best: some kernels call the stores of Intel's E-cores loads. */
	if (format->access == EVFIT_ACCESS_UNKNOWN)
		sample->access = (uint8_t)data_source_access(word);
	sample->contended = data_source_is_contended(word);
	if (sample->address == 0) {
		sample->address = EVFIT_UNKNOWN_64;
		sample->exact = false;
	}
}

bool decode_sample(const struct perf_event_header *record, const struct sample_format *format,
		   struct evfit_sample *sample)
{
	const struct sample_record *raw = (const void *)record;
	const size_t hardware_words = format->sample_type & PERF_SAMPLE_DATA_SRC ? 2 : 0;
	const size_t page_words = format->sample_type & PERF_SAMPLE_DATA_PAGE_SIZE ? 1 : 0;

	if (record->size < sizeof(*raw) + (hardware_words + page_words) * sizeof(uint64_t))
		return false;

	/* The page's size comes last, also after registers and a stack. */
	const uint64_t *end = raw->optional + (record->size - sizeof(*raw)) / sizeof(uint64_t);

	*sample = (struct evfit_sample){
		.ip = raw->ip ? raw->ip : EVFIT_UNKNOWN_64,
		.address = raw->address,
		.time = raw->time,
		.period = format->period,
		.pid = raw->pid,
		.tid = raw->tid,
		.cpu = raw->cpu,
		.latency = EVFIT_UNKNOWN_32,
		.page_size = known_32(page_words ? end[-1] : 0),
		.source = (uint8_t)format->source,
		.access = (uint8_t)format->access,
		.caller = EVFIT_UNKNOWN_64,
		.size = EVFIT_UNKNOWN_32,
		.base = EVFIT_UNKNOWN_32,
		.exact = true,
	};
	if (hardware_words)
		add_hardware(raw->optional[0], raw->optional[1], format, sample);
	return true;
}

bool decode_thread_state(const struct perf_event_header *record, uint64_t register_mask,
			 struct thread_state *state)
{
	const struct sample_record *raw = (const void *)record;
	const size_t register_count = (size_t)__builtin_popcountll(register_mask);
	/* The ABI, the registers, and the size of the room for the stack. */
	const size_t fixed = sizeof(*raw) + (1 + register_count + 1) * sizeof(uint64_t);
	const uint64_t *word = raw->optional;

	if (record->size < fixed || *word++ != PERF_SAMPLE_REGS_ABI_64)
		return false;
	for (size_t i = 0; i < ACCESS_REGISTERS; i++)
		state->registers[i] = (register_mask >> i) & 1 ? *word++ : 0;

	const uint64_t room = *word++;

	state->stack = (const uint8_t *)word;
	state->stack_size = 0;
	/* How much of the room the kernel could fill comes after it. */
	if (room > 0 && room / sizeof(*word) < (record->size - fixed) / sizeof(*word)) {
		const uint64_t filled = word[room / sizeof(*word)];

		state->stack_size = (size_t)(filled < room ? filled : room);
	}
	return true;
}

uint64_t decode_lost(const struct perf_event_header *record)
{
	const struct words_record *raw = (const void *)record;
	const size_t words = record->size / sizeof(uint64_t);

	if (record->type == PERF_RECORD_LOST && words > 2)
		return raw->words[1];
	if (record->type == PERF_RECORD_LOST_SAMPLES && words > 1)
		return raw->words[0];
	return 0;
}

/* The name lies between the fixed fields and the ending. */
static bool take_name(const void *record, size_t fixed, size_t size, struct evfit_task_record *task)
{
	if (size <= fixed)
		return false;
	task->name = (const char *)record + fixed;
	return memchr(task->name, '\0', size - fixed) != NULL;
}

static bool take_mmap(const struct mmap_record *raw, size_t size, struct evfit_task_record *task)
{
	if (!take_name(raw, sizeof(*raw), size, task))
		return false;
	task->change = EVFIT_TASK_MMAP;
	task->address = raw->address;
	task->length = raw->length;
	task->offset = raw->offset;
	task->inode = raw->inode;
	task->protection = raw->protection;
	task->flags = raw->flags;
	return true;
}

static bool take_fork(const struct fork_record *raw, size_t size, struct evfit_task_record *task)
{
	if (size < sizeof(*raw))
		return false;
	task->change = raw->header.type == PERF_RECORD_FORK ? EVFIT_TASK_FORK : EVFIT_TASK_EXIT;
	task->pid = raw->pid;
	task->tid = raw->tid;
	task->parent_pid = raw->parent_pid;
	task->parent_tid = raw->parent_tid;
	return true;
}

bool decode_task(const struct perf_event_header *record, struct evfit_task_record *task)
{
	if (record->size < sizeof(*record) + sizeof(struct record_ending) ||
	    record->size > RECORD_WORDS * sizeof(uint64_t))
		return false;

	const size_t size = record->size - sizeof(struct record_ending);
	const struct record_ending *ending = (const void *)((const char *)record + size);

	*task = (struct evfit_task_record){
		.time = ending->time, .pid = ending->pid, .tid = ending->tid, .name = ""
	};
	switch (record->type) {
	case PERF_RECORD_MMAP2:
		return take_mmap((const void *)record, size, task);
	case PERF_RECORD_COMM:
		task->change = EVFIT_TASK_EXEC;
		return (record->misc & PERF_RECORD_MISC_COMM_EXEC) &&
		       take_name(record, sizeof(struct comm_record), size, task);
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		return take_fork((const void *)record, size, task);
	default:
		return false;
	}
}
