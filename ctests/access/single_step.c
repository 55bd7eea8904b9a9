// SPDX-License-Identifier: BSD-3-Clause
// Single-steps real code, most of it libc's. After each instruction, the address that looking back
// recovers is compared with the one that the registers gave before the access ran.
#include "../support/support.h"
#include "access/instruction.h"

#include <elf.h>
#include <inttypes.h>
#include <link.h>
#include <regex.h>
#include <search.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
#ifdef __x86_64__
	MAX_STEPS = 60000,
#else
	MAX_STEPS = 12000, // a step takes an emulator a millisecond
#endif
	HISTORY = 32,
	PLANS = 1 << 14,
};

#if defined(__x86_64__)
static const enum instruction_set host_set = INSTRUCTION_SET_X86_64;
static const struct decoder *const decoder = &x86_64_decoder;

static uint64_t take_registers(const uint64_t *words, uint64_t *registers)
{
	const struct user_regs_struct *r = (const void *)words;
	const uint64_t low[] = { r->rax, r->rbx, r->rcx, r->rdx, r->rsi, r->rdi, r->rbp, r->rsp };
	const uint64_t high[] = { r->r8, r->r9, r->r10, r->r11, r->r12, r->r13, r->r14, r->r15 };

	memcpy(registers, low, sizeof(low));
	memcpy(registers + 16, high, sizeof(high));
	return r->rip;
}
#elif defined(__aarch64__)
static const enum instruction_set host_set = INSTRUCTION_SET_AARCH64;
static const struct decoder *const decoder = &aarch64_decoder;

static uint64_t take_registers(const uint64_t *words, uint64_t *registers)
{
	memcpy(registers, words, 32 * sizeof(*words));
	return words[32];
}
#elif defined(__s390x__)
static const enum instruction_set host_set = INSTRUCTION_SET_S390X;
static const struct decoder *const decoder = &s390x_decoder;

static uint64_t take_registers(const uint64_t *words, uint64_t *registers)
{
	memcpy(registers, words + 2, 16 * sizeof(*words));
	return words[1];
}
#else
static const enum instruction_set host_set = INSTRUCTION_SET_X86_64;
static const struct decoder *const decoder = NULL;

static uint64_t take_registers(const uint64_t *words, uint64_t *registers)
{
	return registers[0] = words[0];
}
#endif

struct executed {
	uint64_t ip;
	uint64_t addresses[2];
	int address_count;
};

struct score {
	int steps, accesses, exact, wrong, inexact, near, callers, wrong_callers;
};

static struct executed history[HISTORY]; // by step
static uint64_t return_addresses[256];
static int call_depth;
static struct score score;

static int compare_numbers(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

static void sort_and_search(void)
{
	static int numbers[16];
	void *tree = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		numbers[i] = (int)(i * 7919 % 1009);
	qsort(numbers, ARRAY_SIZE(numbers), sizeof(int), compare_numbers);
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		tsearch(&numbers[i * 7 % ARRAY_SIZE(numbers)], &tree, compare_numbers);
}

static void format_and_parse(void)
{
	static volatile double sink;
	const time_t when = 1234567890;
	struct tm calendar;
	char text[200];

	for (int i = 1; i < 3; i++) {
		snprintf(text, sizeof(text), "%.12g %d %20s %#lx", 1e5 / i, i * 77, "word",
			 99L << i);
		sink += strtod(text, NULL);
	}
	strftime(text, sizeof(text), "%c", gmtime_r(&when, &calendar));
}

static void copy_and_scan(void)
{
	static char from[1 << 12], to[1 << 12];
	static volatile size_t sink;

	for (volatile size_t size = 1; size < sizeof(from) - 64; size = size * 3 + 1) {
		memset(from, 'a', size);
		memcpy(to + size % 7, from, size);
		memmove(to + 5, to, size);
		sink += strlen(from) + (size_t)memcmp(from, to + 5, size);
		sink += (size_t)strchr(from, 'b') + (size_t)strcmp(from, to + 9);
		free(strndup(from, size));
	}
}

static void match_a_pattern(void)
{
	regex_t pattern;

	regcomp(&pattern, "(ab|c+)[0-9]$", REG_EXTENDED);
	if (regexec(&pattern, "xxabccc7", 0, NULL, 0) != 0)
		_exit(1);
	regfree(&pattern);
}

static _Noreturn void run_traced(void)
{
	struct timespec now;

	if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) != 0)
		_exit(1);
	raise(SIGSTOP);
	copy_and_scan();
	format_and_parse();
	sort_and_search();
	clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
	match_a_pattern();
	_exit(0);
}

// The child is a fork, so its code is here too.
static int find_segment(struct dl_phdr_info *module, size_t size, void *data)
{
	struct code_window *window = data;

	(void)size;
	for (int i = 0; i < module->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
		const uint64_t start = module->dlpi_addr + segment->p_vaddr;

		if (segment->p_type == PT_LOAD && window->address - start < segment->p_memsz) {
			*window = (struct code_window){ (const uint8_t *)start, start,
							segment->p_memsz };
			return 1;
		}
	}
	return 0;
}

struct studied {
	uint64_t ip;
	struct access_plan plan;
	struct instruction instruction;
};

static const struct studied *study(uint64_t ip)
{
	static struct studied known[PLANS];
	struct studied *entry = &known[ip / decoder->alignment % PLANS];
	struct code_window window = { .address = ip };

	if (entry->ip == ip)
		return entry;
	*entry = (struct studied){ .ip = ip };
	assert_true(dl_iterate_phdr(find_segment, &window));
	access_plan(host_set, &window, ip, &entry->plan);
	assert_true(decoder->decode((const uint8_t *)ip, window.address + window.size - ip,
				    &entry->instruction));
	return entry;
}

static uint64_t term_value(const struct term *term, const uint64_t *registers, uint64_t ip)
{
	uint64_t value = ip;

	if (term->operand < ACCESS_REGISTERS)
		value = registers[term->operand];
	if (term->bits == 32)
		value = (uint32_t)value;
	if (term->bits == -32)
		value = (uint64_t)(int32_t)value;
	return value * (uint64_t)term->factor;
}

static void note_accesses(const struct studied *here, const uint64_t *registers)
{
	struct executed *now = &history[score.steps % HISTORY];

	*now = (struct executed){ .ip = here->ip, .address_count = here->instruction.access_count };
	for (int i = 0; i < now->address_count; i++) {
		const struct sum *sum = &here->instruction.accesses[i].address;

		now->addresses[i] = term_value(&sum->base, registers, here->ip) +
				    term_value(&sum->index, registers, here->ip) +
				    (uint64_t)sum->offset;
	}
	score.accesses += now->address_count && !here->instruction.interruptible;
}

// Whether the sample is within `margin` of what its instruction touched when it last ran, or
// is about to touch.
static bool agrees(const struct evfit_sample *sample, uint64_t margin)
{
	for (int age = 0; age < HISTORY; age++) {
		const struct executed *then = &history[(score.steps + HISTORY - age) % HISTORY];

		if (then->ip != sample->ip)
			continue;
		for (int i = 0; i < then->address_count; i++) {
			if (sample->address - then->addresses[i] + margin <= 2 * margin)
				return true;
		}
		if (age > 0)
			return false;
	}
	return false;
}

static void report_wrong(const char *what, uint64_t ip)
{
	Dl_info place = { 0 };

	dladdr((void *)ip, &place);
	printf("wrong %s at %s+%#lx\n", what, place.dli_fname, ip - (uint64_t)place.dli_fbase);
}

static void judge(const struct studied *here, const struct thread_state *state)
{
	struct evfit_sample sample = { .ip = here->ip, .time = (uint64_t)score.steps };

	access_resolve(&here->plan, state, &sample);
	if (sample.base == DWARF_FS_BASE)
		sample.address = THREAD_POINTER + (uint64_t)sample.displacement;
	if (sample.exact) {
		score.exact++;
		if (!agrees(&sample, 0) && score.steps > HISTORY) {
			score.wrong++;
			report_wrong("address", here->ip);
		}
	} else if (sample.address) {
		score.inexact++;
		score.near += agrees(&sample, 1 << 13);
	}
	if (sample.caller && call_depth > 0) {
		score.callers++;
		if (sample.caller != return_addresses[call_depth - 1]) {
			score.wrong_callers++;
			report_wrong("caller", here->ip);
		}
	}
}

// Looking back relies on knowing every register that an instruction changes.
static void check_writes(const struct instruction *previous, const uint64_t *before,
			 const uint64_t *after)
{
	for (int i = 0; i < ACCESS_REGISTERS; i++) {
		if (before[i] != after[i] && !(previous->written >> i & 1))
			test_fail("register %d changed unforeseen at step %d, ip %#" PRIx64, i,
				  score.steps, history[(score.steps - 1) % HISTORY].ip);
	}
}

static const struct studied *examine(pid_t child)
{
	static struct instruction previous = { .written = UINT64_MAX };
	static struct thread_state before;
	uint8_t stack[ACCESS_STACK_BYTES];
	struct thread_state state = { .stack = stack, .stack_size = sizeof(stack) };
	uint64_t words[64];
	struct iovec local = { words, sizeof(words) }, remote;
	const struct studied *here;

	assert_int_equal(ptrace(PTRACE_GETREGSET, child, NT_PRSTATUS, &local), 0);
	here = study(take_registers(words, state.registers));
	local = (struct iovec){ stack, sizeof(stack) };
	remote = (struct iovec){ (void *)state.registers[decoder->stack_pointer], sizeof(stack) };
	assert_int_equal(process_vm_readv(child, &local, 1, &remote, 1, 0), sizeof(stack));

	check_writes(&previous, before.registers, state.registers);
	if (call_depth > 0 && here->ip == return_addresses[call_depth - 1] &&
	    previous.flow != FLOW_NEXT && !previous.target)
		call_depth--;
	before = state;
	previous = here->instruction;
	note_accesses(here, state.registers);
	// A string instruction stops at each byte, which would swamp the score.
	if (history[(score.steps + HISTORY - 3) % HISTORY].ip != here->ip ||
	    !here->instruction.interruptible)
		judge(here, &state);
	if (here->instruction.flow == FLOW_CALL) {
		assert_true(call_depth < (int)ARRAY_SIZE(return_addresses));
		return_addresses[call_depth++] = here->ip + here->instruction.length;
	}
	return here;
}

#ifdef __s390x__
// QEMU loses branches under PTRACE_SINGLESTEP, so both ways on get a breakpoint.
static void step(pid_t child, const struct studied *here, int *status)
{
	const uint8_t *bytes = (const uint8_t *)here->ip;
	uint64_t stops[2] = { here->ip + here->instruction.length };
	uint64_t words[64], *registers = words + 2;
	struct iovec state = { words, sizeof(words) };

	ptrace(PTRACE_GETREGSET, child, NT_PRSTATUS, &state);
	registers[0] = 0;
	if (here->instruction.target)
		stops[1] = here->ip + (uint64_t)here->instruction.target;
	else if (bytes[0] == 0x07 || bytes[0] == 0x0d)
		stops[1] = registers[bytes[1] & 15];
	else if (bytes[0] == 0x47 && here->instruction.flow != FLOW_NEXT)
		stops[1] = registers[bytes[1] & 15] + registers[bytes[2] >> 4] +
			   ((bytes[2] & 15u) << 8 | bytes[3]);
	for (int i = 0; i < 2 && stops[i]; i++) {
		const uint64_t word = (uint64_t)ptrace(PTRACE_PEEKTEXT, child, stops[i], NULL);

		ptrace(PTRACE_POKETEXT, child, stops[i], word << 16 >> 16 | UINT64_C(1) << 48);
	}
	ptrace(PTRACE_CONT, child, NULL, NULL);
	waitpid(child, status, 0);
	for (int i = 0; i < 2 && stops[i]; i++)
		ptrace(PTRACE_POKETEXT, child, stops[i], *(const uint64_t *)stops[i]);
	ptrace(PTRACE_POKEUSER, child, 8, ptrace(PTRACE_PEEKUSER, child, 8, NULL) - 2);
}
#else
static void step(pid_t child, const struct studied *here, int *status)
{
	(void)here;
	assert_int_equal(ptrace(PTRACE_SINGLESTEP, child, NULL, NULL), 0);
	waitpid(child, status, 0);
}
#endif

static void exact_addresses_are_right(void)
{
	int status;
	pid_t child;

	if (!decoder || access_prepare(host_set) != EVFIT_OK)
		test_skip("this build has no decoder for this CPU");
	if (SANITIZED)
		test_skip("the steps would be the sanitizer's");
	child = fork();
	if (child == 0)
		run_traced();
	waitpid(child, &status, 0);
	if (!WIFSTOPPED(status))
		test_skip("ptrace is not allowed here");
	for (; WIFSTOPPED(status) && score.steps < MAX_STEPS; score.steps++) {
		step(child, examine(child), &status);
		assert_true(!WIFSTOPPED(status) || WSTOPSIG(status) == SIGTRAP);
	}
	if (WIFSTOPPED(status))
		kill(child, SIGKILL);

	printf("%d steps, %d with an access; %d exact, %d of them wrong; %d inexact, %d of them "
	       "near; "
	       "%d callers, %d of them wrong\n",
	       score.steps, score.accesses, score.exact, score.wrong, score.inexact, score.near,
	       score.callers, score.wrong_callers);
	assert_true(score.steps > 10000);
	assert_true(score.exact > score.accesses / 2);
	assert_between(score.wrong, 0, score.exact / 200);
	assert_true(score.callers > score.steps / 10);
	assert_between(score.wrong_callers, 0, score.callers / 200);
}

static const struct test_case cases[] = {
	TEST(exact_addresses_are_right, AS_CALLER, .seconds = 200),
};

TEST_MAIN(cases)
