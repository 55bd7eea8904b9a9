/* SPDX-License-Identifier: BSD-3-Clause */
/* Walks the calling thread's stack, in a few nanoseconds for each frame that it has seen before. */
#include "call_stack.h"

#include <unwind.h>

#include "frame_rule.h"

enum {
	RULE_BITS = 13,
	MOST_STEPS = 512,
	/* Bits above these sign a return address on Arm, and tell the code's generation here. */
	CODE_BITS = 48,
	BEING_WRITTEN = 1,
};

/* All threads share these. A reader checks the key before and after. */
static struct known_rule {
	_Alignas(32) _Atomic uint64_t key;
	struct frame_rule rule;
} known_rules[1 << RULE_BITS];

static _Atomic uint64_t generation;

struct walk {
	struct call_stack *stack;
	uintptr_t caller;
	size_t steps;
	uint64_t filter[4]; /* has the bit of each of `functions` */
	uint32_t functions[HEAP_FRAMES];
};

struct registers {
	uintptr_t code, stack, frame;
};

void forget_code(void)
{
	generation += UINT64_C(1) << CODE_BITS;
}

static inline bool recall(const struct known_rule *known, uint64_t key, struct frame_rule *rule)
{
	if (atomic_load_explicit(&known->key, memory_order_acquire) != key)
		return false;
	*rule = known->rule;
	atomic_thread_fence(memory_order_acquire);
	return atomic_load_explicit(&known->key, memory_order_relaxed) == key;
}

static __attribute__((noinline)) struct frame_rule learn(size_t index, uint64_t key, uintptr_t code)
{
	struct known_rule *known = &known_rules[index];
	struct frame_rule rule;

	if (recall(&known_rules[index ^ 1], key, &rule))
		return rule;
	if (known->key && (known->key ^ key) >> CODE_BITS == 0)
		known = &known_rules[index ^ 1];
	/* A return address may already belong to the next function. */
	rule = read_frame_rule(code - 1);
	if (atomic_exchange(&known->key, BEING_WRITTEN) != BEING_WRITTEN) {
		known->rule = rule;
		known->key = key;
	}
	return rule;
}

static inline struct frame_rule rule_at(uintptr_t code, uint64_t current)
{
	/* Neighbouring code gets neighbouring entries, so that few pages are touched. */
	const size_t index = ((code >> 2) ^ (code >> (RULE_BITS + 2))) % (1 << RULE_BITS);
	struct frame_rule rule;

	if (recall(&known_rules[index], code | current, &rule))
		return rule;
	return learn(index, code | current, code);
}

static inline bool is_recursion(struct walk *walk, uint32_t function)
{
	const uint32_t bit = function * 0x9e3779b1 >> 24;
	uint64_t *word = &walk->filter[bit / 64];

	if (*word >> bit % 64 & 1) {
		for (size_t i = walk->stack->depth; i-- > 0;) {
			if (walk->functions[i] == function)
				return true;
		}
	}
	*word |= UINT64_C(1) << bit % 64;
	return false;
}

/* Returns whether there is room for more. */
static inline bool add_frame(struct walk *walk, uintptr_t code, uint32_t function)
{
	struct call_stack *stack = walk->stack;

	/* The walk begins in this library. */
	if ((stack->depth || code == walk->caller) && !is_recursion(walk, function)) {
		walk->functions[stack->depth] = function;
		stack->frames[stack->depth++] = code;
		stack->hash = ((stack->hash >> 29 | stack->hash << 35) ^ code) * 0x9e3779b97f4a7c15;
	}
	return stack->depth < HEAP_FRAMES && ++walk->steps < MOST_STEPS;
}

static inline void add_to_fingerprint(struct fingerprint *fingerprint, uintptr_t word)
{
	const intptr_t offset = (intptr_t)(word - fingerprint->frame);

	if (fingerprint->count < FINGERPRINT_FRAMES && offset == (int32_t)offset)
		fingerprint->offsets[fingerprint->count++] = (int32_t)offset;
	else
		fingerprint->frame = 0;
}

static inline uintptr_t offset_by(uintptr_t address, int32_t offset)
{
	return address + (uintptr_t)(intptr_t)offset;
}

static inline uintptr_t word_at(uintptr_t address, int32_t offset)
{
	return *(const uintptr_t *)offset_by(address, offset);
}

/* Makes the registers the caller's. False if they make no sense. */
static inline bool step(struct call_stack *stack, struct registers *registers,
			struct frame_rule rule)
{
	uintptr_t cfa;

	if (rule.base == BASE_STACK_POINTER)
		cfa = offset_by(registers->stack, rule.offset);
	else if (rule.base == BASE_FRAME_POINTER)
		cfa = offset_by(registers->frame, rule.offset);
	else
		cfa = word_at(registers->frame, rule.offset);
	if (cfa - CFA_BIAS <= registers->stack)
		return false;
	if (rule.base == BASE_REALIGNED)
		registers->frame = word_at(registers->frame, 0);
	else if (rule.frame_pointer)
		registers->frame = word_at(cfa, rule.frame_pointer);
	registers->stack = cfa - CFA_BIAS;
	registers->code = word_at(cfa, rule.return_address) & ((UINT64_C(1) << CODE_BITS) - 1);
	if (stack->depth)
		add_to_fingerprint(&stack->fingerprint, offset_by(cfa, rule.return_address));
	return registers->code > BEING_WRITTEN;
}

/* `code` is 0 on other machines. */
static inline __attribute__((always_inline)) struct registers own_registers(void)
{
	struct registers own = { 0 };

#if defined(__x86_64__)
	__asm__ volatile("mov %%rbp, %2; mov %%rsp, %1; lea 0(%%rip), %0"
			 : "=r"(own.code), "=r"(own.stack), "=r"(own.frame)::"memory");
#elif defined(__aarch64__)
	__asm__ volatile("mov %2, x29; mov %1, sp; adr %0, ."
			 : "=r"(own.code), "=r"(own.stack), "=r"(own.frame)::"memory");
#elif defined(__s390x__)
	__asm__ volatile("lgr %2, %%r11; lgr %1, %%r15; larl %0, ."
			 : "=r"(own.code), "=r"(own.stack), "=r"(own.frame)::"memory");
#endif
	return own;
}

static inline void begin(struct walk *walk, struct call_stack *stack, struct origin origin)
{
	walk->stack = stack;
	walk->steps = 0;
	memset(walk->filter, 0, sizeof(walk->filter));
	stack->hash = atomic_load_explicit(&generation, memory_order_relaxed);
	stack->depth = 0;
	walk->caller = origin.caller;
	stack->fingerprint.frame = origin.frame;
	stack->fingerprint.count = 0;
}

static _Unwind_Reason_Code add_unusual_frame(struct _Unwind_Context *context, void *walk)
{
	const uintptr_t code = _Unwind_GetIP(context);

	if (code && add_frame(walk, code, (uint32_t)_Unwind_GetRegionStart(context)))
		return _URC_NO_REASON;
	return _URC_END_OF_STACK;
}

void walk_stack(struct call_stack *stack, struct origin origin)
{
	struct walk walk;

	begin(&walk, stack, origin);

	const uint64_t current = stack->hash;
	struct registers registers = own_registers();
	struct frame_rule rule = { BASE_UNUSUAL };

	while (registers.code) {
		rule = rule_at(registers.code, current);
		if (rule.base == BASE_UNUSUAL || !add_frame(&walk, registers.code, rule.function) ||
		    rule.base == BASE_NO_CALLER || !step(stack, &registers, rule))
			break;
	}
	if (rule.base == BASE_UNUSUAL) {
		begin(&walk, stack, origin);
		stack->fingerprint.frame = 0;
		_Unwind_Backtrace(add_unusual_frame, &walk);
	}
	if (!stack->depth)
		add_frame(&walk, origin.caller, 0);
	if (stack->fingerprint.frame)
		stack->fingerprint.sum = sum_of(&stack->fingerprint, origin);
}
