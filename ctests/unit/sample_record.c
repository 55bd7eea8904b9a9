// SPDX-License-Identifier: BSD-3-Clause
// Decoding of samples and task records. The s390x guest runs the same cases big-endian.
#include <string.h>

#include "../fuzz/ring_records.h"
#include "../support/support.h"
#include "access/access.h"
#include "sample/data_source.h"
#include "sample/decode.h"

#define S(field, value) PERF_MEM_S(field, value)
#define HIT(level) (S(LVL, HIT) | S(LVL, level))
#define NUMBER(n) ((uint64_t)(n) << PERF_MEM_LVLNUM_SHIFT)
#define HOPS(n) ((uint64_t)((n) + 1) << 43)
#define REMOTE S(REMOTE, REMOTE)
#define NOT_AVAILABLE \
	(S(OP, NA) | S(LVL, NA) | S(SNOOP, NA) | S(LOCK, NA) | S(TLB, NA) | NUMBER(15))

// The words are those that Linux's drivers build.
static void each_driver_s_levels_are_understood(void)
{
	static const struct {
		uint64_t word;
		const char *level;
	} words[] = {
		{ 0, "unknown" },
		{ NOT_AVAILABLE, "unknown" },
		{ S(LVL, L1), "unknown" },
		{ HIT(L1) | S(LVL, MISS), "unknown" },
		// Intel
		{ HIT(L1) | NUMBER(1), "L1" },
		{ HIT(LFB) | NUMBER(12), "fill-buffer" },
		{ HIT(L2) | NUMBER(2), "L2" },
		{ HIT(L3) | NUMBER(3), "L3" },
		{ S(LVL, HIT) | NUMBER(4), "L4" },
		{ S(LVL, MISS) | NUMBER(3), "beyond-L3" },
		{ HIT(REM_CCE1) | REMOTE | NUMBER(3), "remote-cache" },
		{ HIT(LOC_RAM) | NUMBER(13), "RAM" },
		{ HIT(REM_RAM1) | REMOTE | NUMBER(3), "remote-RAM" },
		{ HIT(REM_RAM1) | REMOTE | NUMBER(13), "remote-RAM" },
		{ HIT(IO) | NUMBER(15), "uncached" },
		{ S(LVL, L1) | S(LVL, MISS) | NUMBER(15), "beyond-L1" },
		// AMD, on Linux 6.1 and then 6.12
		{ HIT(L2) | NUMBER(15), "L2" },
		{ HIT(L3) | S(LVL, REM_CCE1) | NUMBER(15), "other-cache" },
		{ HIT(L3) | S(LVL, REM_CCE1) | NUMBER(11), "other-cache" },
		{ HIT(REM_CCE2) | REMOTE | NUMBER(11) | HOPS(1), "remote-cache" },
		{ HIT(REM_CCE1) | REMOTE | NUMBER(11) | HOPS(0), "other-cache" },
		{ NUMBER(9) | REMOTE, "far-memory" },
		// POWER
		{ HIT(L2) | NUMBER(2) | REMOTE | HOPS(0), "other-cache" },
		{ HIT(REM_RAM2), "remote-RAM" },
		{ HIT(REM_CCE2), "remote-cache" },
		{ S(LVL, HIT) | NUMBER(14), "far-memory" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		assert_string_equal(evfit_level_name(data_source_level(words[i].word)),
				    words[i].level);
}

static void what_is_not_available_is_no_hit(void)
{
	assert_int_equal(data_source_access(NOT_AVAILABLE), EVFIT_ACCESS_UNKNOWN);
	assert_int_equal(data_source_tlb(NOT_AVAILABLE), EVFIT_TLB_UNKNOWN);
	assert_int_equal(data_source_access(S(OP, LOAD) | S(OP, STORE)), EVFIT_ACCESS_UNKNOWN);
	assert_int_equal(data_source_tlb(S(TLB, L2)), EVFIT_TLB_UNKNOWN);
	assert_string_equal(evfit_level_name((enum evfit_level)200), "unknown");
	assert_string_equal(evfit_access_name(EVFIT_ACCESS_LOAD), "load");
	assert_string_equal(evfit_tlb_name(EVFIT_TLB_MISS), "miss");
}

static void a_miss_is_never_a_hit(void)
{
	for (int i = 0; i < 10000; i++) {
		const enum evfit_level level = data_source_level(random_u64() | S(LVL, MISS));

		assert_true(level == EVFIT_LEVEL_UNKNOWN || level >= EVFIT_LEVEL_BEYOND_L1);
	}
}

struct hardware_record {
	struct perf_event_header header;
	uint64_t id, ip;
	uint32_t pid, tid;
	uint64_t time, address;
	uint32_t cpu, reserved;
	union perf_sample_weight weight;
	union perf_mem_data_src source;
	uint64_t page_size;
};

// The kernel's own bit-fields lay this out for the machine's byte order.
static struct hardware_record a_store(void)
{
	return (struct hardware_record){
		.header = { PERF_RECORD_SAMPLE, 0, sizeof(struct hardware_record) },
		.ip = 0x401000,
		.pid = 7,
		.tid = 9,
		.time = 123456789012,
		.address = 0x7f0000001008,
		.cpu = 3,
		.weight = { .var1_dw = 250, .var2_w = 900 },
		.source = { .mem_op = PERF_MEM_OP_STORE,
			    .mem_lvl = PERF_MEM_LVL_HIT,
			    .mem_lvl_num = PERF_MEM_LVLNUM_RAM,
			    .mem_remote = 1,
			    .mem_snoop = PERF_MEM_SNOOP_HITM,
			    .mem_dtlb = PERF_MEM_TLB_L2 | PERF_MEM_TLB_MISS },
		.page_size = 4096,
	};
}

static struct evfit_sample decoded(const struct hardware_record *record, uint64_t sample_type,
				   enum evfit_access access)
{
	const struct sample_format format = { sample_type, 2003, EVFIT_SOURCE_PEBS, access };
	struct evfit_sample sample;

	assert_true(decode_sample(&record->header, &format, &sample));
	return sample;
}

static void a_hardware_record_gives_every_field(void)
{
	const struct hardware_record record = a_store();
	const struct evfit_sample sample = decoded(&record, SAMPLE_HARDWARE, EVFIT_ACCESS_UNKNOWN);
	const struct evfit_sample expected = { 0x401000,
					       0x7f0000001008,
					       123456789012,
					       2003,
					       7,
					       9,
					       3,
					       250,
					       4096,
					       EVFIT_SOURCE_PEBS,
					       EVFIT_ACCESS_STORE,
					       EVFIT_LEVEL_REMOTE_RAM,
					       EVFIT_TLB_MISS,
					       EVFIT_UNKNOWN_64,
					       EVFIT_UNKNOWN_32,
					       EVFIT_UNKNOWN_32,
					       0,
					       true,
					       true,
					       false };

	assert_memory_equal(&sample, &expected, offsetof(struct evfit_sample, contended) + 1);
	assert_int_equal(decoded(&record, SAMPLE_HARDWARE, EVFIT_ACCESS_LOAD).access,
			 EVFIT_ACCESS_LOAD);
}

static void an_old_kernel_s_weight_is_the_whole_word(void)
{
	struct hardware_record record = a_store();
	const uint64_t type = SAMPLE_COMMON | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC;

	record.weight.full = 70000;
	record.header.size -= sizeof(record.page_size);
	assert_int_equal(decoded(&record, type, 0).latency, 70000);
	assert_int_equal(decoded(&record, type, 0).page_size, EVFIT_UNKNOWN_32);
}

static void zeroes_become_unknown(void)
{
	const struct hardware_record record = { .header = a_store().header };
	const struct evfit_sample sample = decoded(&record, SAMPLE_HARDWARE, 0);

	assert_true(sample.ip == EVFIT_UNKNOWN_64 && sample.address == EVFIT_UNKNOWN_64);
	assert_true(sample.latency == EVFIT_UNKNOWN_32 && sample.page_size == EVFIT_UNKNOWN_32);
	assert_true(!sample.access && !sample.level && !sample.tlb);
}

static void a_short_sample_is_refused(void)
{
	const struct sample_format format = { .sample_type = SAMPLE_HARDWARE };
	struct hardware_record record = a_store();
	struct evfit_sample sample;

	record.header.size -= 8;
	assert_false(decode_sample(&record.header, &format, &sample));
}

static void a_tick_gives_its_registers_and_what_is_filled_of_the_stack(void)
{
	struct {
		struct perf_event_header header;
		uint64_t common[6], abi, registers[2], room, stack[2], filled;
	} record = { { PERF_RECORD_SAMPLE, 0, sizeof(record) },
		     { 42 },
		     PERF_SAMPLE_REGS_ABI_64,
		     { 11, 22 },
		     16,
		     { 33, 44 },
		     8 };
	const uint64_t mask = 1 << 2 | UINT64_C(1) << 33;
	struct thread_state state;

	assert_int_equal(decode_id(&record.header), 42);
	assert_true(decode_thread_state(&record.header, mask, &state));
	assert_true(state.registers[2] == 11 && state.registers[33] == 22 && !state.registers[3]);
	assert_true(state.stack == (const uint8_t *)record.stack && state.stack_size == 8);
	record.abi = PERF_SAMPLE_REGS_ABI_32;
	assert_false(decode_thread_state(&record.header, mask, &state));
}

static void the_page_size_follows_registers_and_stack(void)
{
	const struct {
		struct perf_event_header header;
		uint64_t common[6], abi, registers[1], room, stack[2], filled, page_size;
	} record = { { PERF_RECORD_SAMPLE, 0, sizeof(record) },
		     .abi = PERF_SAMPLE_REGS_ABI_64,
		     .room = 16,
		     .filled = 16,
		     .page_size = 4096 };
	const struct sample_format format = { .sample_type =
						      SAMPLE_TIME | PERF_SAMPLE_DATA_PAGE_SIZE };
	struct evfit_sample sample;

	assert_true(decode_sample(&record.header, &format, &sample));
	assert_int_equal(sample.page_size, 4096);
}

static void a_mapping_needs_a_whole_name(void)
{
	struct {
		struct perf_event_header header;
		uint32_t pid, tid;
		uint64_t address, length, offset, device, inode, generation;
		uint32_t protection, flags;
		char name[8];
		uint32_t ending[2];
		uint64_t time, id;
	} record = { { PERF_RECORD_MMAP2, 0, sizeof(record) },
		     5,
		     6,
		     0x1000,
		     0x2000,
		     0x3000,
		     0,
		     77,
		     0,
		     3,
		     2,
		     "/lib/a",
		     { 5, 6 },
		     99,
		     1 };
	struct evfit_task_record task;

	assert_true(decode_task(&record.header, &task));
	assert_true(task.change == EVFIT_TASK_MMAP && task.pid == 5 && task.tid == 6);
	assert_true(task.address == 0x1000 && task.length == 0x2000 && task.offset == 0x3000);
	assert_true(task.inode == 77 && task.protection == 3 && task.flags == 2 && task.time == 99);
	assert_string_equal(task.name, "/lib/a");
	memset(record.name, 'x', sizeof(record.name));
	assert_false(decode_task(&record.header, &task));
}

static void random_records_do_no_harm(void)
{
	size_t decoded_records = 0;

	for (int round = 0; round < 200; round++) {
		uint8_t bytes[2 + 1024];

		for (size_t i = 0; i < sizeof(bytes); i++)
			bytes[i] = random_below(4) ? (uint8_t)random_u64() : 0;
		for (size_t at = 2; at + 8 <= sizeof(bytes) && random_below(16);) {
			const struct perf_event_header header = {
				random_below(15), (uint16_t)random_u64(),
				(uint16_t)(8 + 8 * random_below(16))
			};

			memcpy(bytes + at, &header, sizeof(header));
			at += header.size;
		}
		decoded_records += decode_as_ring(bytes, sizeof(bytes));
	}
	assert_true(decoded_records > 200);
}

static const struct test_case cases[] = {
	TEST(each_driver_s_levels_are_understood, AS_CALLER),
	TEST(what_is_not_available_is_no_hit, AS_CALLER),
	TEST(a_miss_is_never_a_hit, AS_CALLER),
	TEST(a_hardware_record_gives_every_field, AS_CALLER),
	TEST(an_old_kernel_s_weight_is_the_whole_word, AS_CALLER),
	TEST(zeroes_become_unknown, AS_CALLER),
	TEST(a_short_sample_is_refused, AS_CALLER),
	TEST(a_tick_gives_its_registers_and_what_is_filled_of_the_stack, AS_CALLER),
	TEST(the_page_size_follows_registers_and_stack, AS_CALLER),
	TEST(a_mapping_needs_a_whole_name, AS_CALLER),
	TEST(random_records_do_no_harm, AS_CALLER),
};

TEST_MAIN(cases)
