/* SPDX-License-Identifier: BSD-3-Clause */
/* Decodes A64: its loads and stores, its branches, and the arithmetic that makes addresses. */
#include "access/instruction.h"

enum {
	FP = 29,
	LR = 30,
	SP = 31, /* or the zero register, as each instruction says */
};

static uint32_t field(uint32_t word, int low, int bits)
{
	return word >> low & ((1u << bits) - 1);
}

static int64_t signed_field(uint32_t word, int low, int bits)
{
	return (int32_t)(word << (32 - low - bits)) >> (32 - bits);
}

static bool is_narrow(uint32_t word)
{
	return !field(word, 31, 1);
}

static uint64_t ones(unsigned int count)
{
	return UINT64_MAX >> (64 - count);
}

/* What is written to the zero register goes nowhere. */
static unsigned int target_at(uint32_t word, int low)
{
	if (field(word, low, 5) == SP)
		return OPERAND_UNKNOWN;
	return field(word, low, 5);
}

static struct sum source_at(uint32_t word, int low, int bits, unsigned int shift)
{
	if (field(word, low, 5) == SP)
		return sum_of_constant(0);
	return sum_of_term(field(word, low, 5), bits % 64, (int64_t)(UINT64_C(1) << shift));
}

static struct sum base_plus(uint32_t word, int64_t offset)
{
	return sum_of(field(word, 5, 5), offset);
}

static struct sum base_and_index(uint32_t word, int bits, unsigned int shift)
{
	struct sum sum = base_plus(word, 0);

	sum.index = source_at(word, 16, bits, shift).index;
	return sum;
}

static int extension_bits(uint32_t option)
{
	if (option & 4)
		return -(8 << (option & 3));
	return 8 << (option & 3);
}

static void writes_result(uint32_t word, struct instruction *instruction)
{
	instruction_writes(instruction, target_at(word, 0));
}

static void writes_result_or_sp(uint32_t word, struct instruction *instruction)
{
	instruction_writes(instruction, field(word, 0, 5));
}

static void writes_anything(uint32_t word, struct instruction *instruction)
{
	(void)word;
	instruction->written = aarch64_decoder.registers;
}

/* Arithmetic */

static void pc_relative(uint32_t word, struct instruction *instruction)
{
	const int64_t offset = signed_field(word, 5, 19) * 4 + field(word, 29, 2);

	if (field(word, 31, 1))
		instruction_computes(instruction, target_at(word, 0), false,
				     sum_of(OPERAND_PC, offset * 4096), OPERATION_AND,
				     sum_of_constant(-4096));
	else
		instruction_sets(instruction, target_at(word, 0), false,
				 sum_of(OPERAND_PC, offset));
}

/* The forms that set the flags cannot write the stack pointer. */
static unsigned int result_or_sp(uint32_t word, bool sets_flags)
{
	if (sets_flags)
		return target_at(word, 0);
	return field(word, 0, 5);
}

static void add_or_subtract(uint32_t word, unsigned int target, struct sum left, struct sum right,
			    struct instruction *instruction)
{
	if (field(word, 30, 1)) {
		right.offset = -right.offset;
		right.index.factor = (int64_t)(0 - (uint64_t)right.index.factor);
	}
	instruction_computes(instruction, target, is_narrow(word), left, OPERATION_ADD, right);
}

static void add_immediate(uint32_t word, struct instruction *instruction)
{
	add_or_subtract(word, result_or_sp(word, field(word, 29, 1)), base_plus(word, 0),
			sum_of_constant(field(word, 10, 12) << 12 * field(word, 22, 1)),
			instruction);
}

static void add_extended(uint32_t word, struct instruction *instruction)
{
	add_or_subtract(word, result_or_sp(word, field(word, 29, 1)), base_plus(word, 0),
			source_at(word, 16, extension_bits(field(word, 13, 3)), field(word, 10, 3)),
			instruction);
}

static void add_shifted(uint32_t word, struct instruction *instruction)
{
	add_or_subtract(word, target_at(word, 0), source_at(word, 5, 0, 0),
			source_at(word, 16, 0, field(word, 10, 6)), instruction);
}

static const enum operation logical_operations[] = { OPERATION_AND, OPERATION_OR, OPERATION_XOR,
						     OPERATION_AND };

/* A run of ones, rotated within an element that repeats. */
static uint64_t bit_mask(uint32_t word)
{
	const uint32_t lengths = field(word, 22, 1) << 6 | (field(word, 10, 6) ^ 63);
	const unsigned int size = 1u << (31 - __builtin_clz(lengths | 2));
	const unsigned int rotation = field(word, 16, 6) % size;
	uint64_t mask = ones(field(word, 10, 6) % size + 1);

	for (unsigned int filled = size; filled < 64; filled *= 2)
		mask |= mask << filled;
	return mask >> rotation | mask << (64 - rotation) % 64;
}

static void logical_immediate(uint32_t word, struct instruction *instruction)
{
	const uint32_t opcode = field(word, 29, 2);

	instruction_computes(instruction, result_or_sp(word, opcode == 3), is_narrow(word),
			     source_at(word, 5, 0, 0), logical_operations[opcode],
			     sum_of_constant((int64_t)bit_mask(word)));
}

static void logical_shifted(uint32_t word, struct instruction *instruction)
{
	instruction_computes(instruction, target_at(word, 0), is_narrow(word),
			     source_at(word, 5, 0, 0), logical_operations[field(word, 29, 2)],
			     source_at(word, 16, 0, field(word, 10, 6)));
}

static void move_register(uint32_t word, struct instruction *instruction)
{
	instruction_sets(instruction, target_at(word, 0), is_narrow(word),
			 source_at(word, 16, 0, 0));
}

static void move_wide(uint32_t word, struct instruction *instruction)
{
	uint64_t value = (uint64_t)field(word, 5, 16) << 16 * field(word, 21, 2);

	if (!field(word, 30, 1))
		value = ~value;
	instruction_sets(instruction, target_at(word, 0), is_narrow(word),
			 sum_of_constant((int64_t)value));
}

/* Shifts, extensions, and fields that are moved into zeroes. */
static void bit_field(uint32_t word, struct instruction *instruction)
{
	const unsigned int width = 64 >> is_narrow(word);
	const unsigned int rotation = field(word, 16, 6) % width, top = field(word, 10, 6);
	enum operation shift_right = OPERATION_SHIFT_RIGHT;
	int bits = (int)top + 1;

	if (!field(word, 30, 1)) {
		shift_right = OPERATION_SHIFT_RIGHT_SIGNED;
		bits = -bits;
	}
	if (top < rotation || rotation == 0)
		instruction_sets(instruction, target_at(word, 0), is_narrow(word),
				 source_at(word, 5, bits, (width - rotation) % width));
	else
		instruction_computes(instruction, target_at(word, 0), is_narrow(word),
				     source_at(word, 5, bits, 0), shift_right,
				     sum_of_constant(rotation));
}

static void multiply(uint32_t word, struct instruction *instruction)
{
	instruction_computes(instruction, target_at(word, 0), is_narrow(word),
			     source_at(word, 5, 0, 0), OPERATION_MULTIPLY,
			     source_at(word, 16, 0, 0));
}

/* By a multiple of the vector length, which samples do not tell. */
static void increment_by_vector(uint32_t word, struct instruction *instruction)
{
	instruction_advances(instruction, target_at(word, 0), 1);
}

static void add_vector_length(uint32_t word, struct instruction *instruction)
{
	if (field(word, 0, 5) == field(word, 16, 5) && signed_field(word, 5, 6) > 0)
		increment_by_vector(word, instruction);
	writes_result_or_sp(word, instruction);
}

/* Branches and the system */

static int64_t branch_target(uint32_t word)
{
	if ((word & 0x7c000000) == 0x14000000)
		return signed_field(word, 0, 26) * 4;
	if ((word & 0xff000000) == 0x54000000 || (word & 0x7e000000) == 0x34000000)
		return signed_field(word, 5, 19) * 4;
	if ((word & 0x7e000000) == 0x36000000)
		return signed_field(word, 5, 14) * 4;
	return 0;
}

static void writes_link(uint32_t word, struct instruction *instruction)
{
	(void)word;
	instruction_writes(instruction, LR);
}

static void system_call(uint32_t word, struct instruction *instruction)
{
	(void)word;
	instruction_writes(instruction, 0);
}

static void zero_cache_line(uint32_t word, struct instruction *instruction)
{
	instruction_accesses(instruction, EVFIT_ACCESS_STORE, sum_of(target_at(word, 0), 0), 0);
}

/* Loads and stores */

static enum evfit_access load_if(bool loads)
{
	if (loads)
		return EVFIT_ACCESS_LOAD;
	return EVFIT_ACCESS_STORE;
}

static bool is_vector(uint32_t word)
{
	return field(word, 26, 1);
}

static unsigned int size_shift(uint32_t word)
{
	if (is_vector(word) && field(word, 23, 1))
		return 4;
	return field(word, 30, 2);
}

static void transfer(uint32_t word, struct sum address, struct instruction *instruction)
{
	const unsigned int size = 1u << size_shift(word), opcode = field(word, 22, 2);
	const int bits = (int)size * 8 % 64;

	if (is_vector(word)) {
		instruction_accesses(instruction, load_if(opcode & 1), address, size);
		return;
	}
	instruction_accesses(instruction, load_if(opcode), address, size);
	if (opcode == 0)
		instruction_sets(instruction, OPERAND_MEMORY, size < 8, source_at(word, 0, 0, 0));
	else if (opcode == 1)
		instruction_sets(instruction, target_at(word, 0), false,
				 sum_of_term(OPERAND_MEMORY, bits, 1));
	else if (size < 8) /* or else it is a prefetch */
		instruction_sets(instruction, target_at(word, 0), opcode == 3,
				 sum_of_term(OPERAND_MEMORY, -bits, 1));
}

/* The address in a form with an immediate. Mode 1 is post-indexed, and mode 3 pre-indexed. */
static struct sum indexed(uint32_t word, uint32_t mode, int64_t offset,
			  struct instruction *instruction)
{
	if (mode & 1)
		instruction_sets(instruction, field(word, 5, 5), false, base_plus(word, offset));
	if (mode == 1)
		return base_plus(word, 0);
	return base_plus(word, offset);
}

static void scaled_offset(uint32_t word, struct instruction *instruction)
{
	transfer(word, base_plus(word, field(word, 10, 12) << size_shift(word)), instruction);
}

static void unscaled_offset(uint32_t word, struct instruction *instruction)
{
	transfer(word, indexed(word, field(word, 10, 2), signed_field(word, 12, 9), instruction),
		 instruction);
}

static void register_offset(uint32_t word, struct instruction *instruction)
{
	transfer(word,
		 base_and_index(word, extension_bits(field(word, 13, 3)),
				field(word, 12, 1) * size_shift(word)),
		 instruction);
}

static void literal(uint32_t word, struct instruction *instruction)
{
	const uint32_t opcode = field(word, 30, 2);
	unsigned int size = 4u << opcode;

	if (!is_vector(word)) {
		size = 4u << (opcode & 1);
		if (opcode != 3)
			writes_result(word, instruction);
	}
	instruction_accesses(instruction, EVFIT_ACCESS_LOAD,
			     sum_of(OPERAND_PC, signed_field(word, 5, 19) * 4), size);
}

static void pair(uint32_t word, struct instruction *instruction)
{
	const bool loads = field(word, 22, 1);
	unsigned int size = 4u << field(word, 31, 1);

	if (is_vector(word))
		size = 4u << field(word, 30, 2);
	if (loads && !is_vector(word)) {
		instruction_writes(instruction, target_at(word, 0));
		instruction_writes(instruction, target_at(word, 10));
	}
	instruction_accesses(
		instruction, load_if(loads),
		indexed(word, field(word, 23, 2), signed_field(word, 15, 7) * size, instruction),
		2 * size);
}

/* Exclusive, acquiring and releasing accesses, and compare-and-swap. */
static void synchronising(uint32_t word, struct instruction *instruction)
{
	const bool ordered = field(word, 23, 1), two = field(word, 21, 1);
	const bool swaps = two && (ordered || is_narrow(word));
	const bool loads = field(word, 22, 1) && !swaps;
	unsigned int size = 1u << field(word, 30, 2);

	if (two && !ordered)
		size = 8u << field(word, 30, 1);
	instruction_accesses(instruction, load_if(loads), base_plus(word, 0), size);
	if (loads) {
		instruction_writes(instruction, target_at(word, 0));
		instruction_writes(instruction, target_at(word, 10));
		return;
	}
	instruction_writes(instruction, target_at(word, 16));
	if (swaps && !ordered)
		instruction_writes(instruction, target_at(word | 1 << 16, 16));
}

static void atomic(uint32_t word, struct instruction *instruction)
{
	const bool only_loads = field(word, 12, 4) == 12;

	instruction_accesses(instruction, load_if(only_loads), base_plus(word, 0),
			     1u << field(word, 30, 2));
	writes_result(word, instruction);
}

static unsigned int structure_size(uint32_t word)
{
	static const uint8_t registers[16] = { 4, 0, 4, 0, 3, 0, 3, 1, 2, 0, 2 };
	const unsigned int elements = (field(word, 13, 1) << 1 | field(word, 21, 1)) + 1;
	const uint32_t scale = field(word, 14, 2);

	if (!field(word, 24, 1))
		return registers[field(word, 12, 4)] * (8u << field(word, 30, 1));
	if (scale == 3)
		return elements << field(word, 10, 2);
	if (scale == 2)
		return elements << (2 + field(word, 10, 1));
	return elements << scale;
}

/* NEON's ld1 to ld4 and st1 to st4. */
static void structure(uint32_t word, struct instruction *instruction)
{
	struct sum next = base_and_index(word, 0, 0);

	instruction_accesses(instruction, load_if(field(word, 22, 1)), base_plus(word, 0),
			     structure_size(word));
	if (!next.index.factor)
		next.offset = structure_size(word);
	if (field(word, 23, 1))
		instruction_sets(instruction, field(word, 5, 5), false, next);
}

/* SVE, where the size depends on the vector length and on a predicate. */

static void sve_access(uint32_t word, struct sum address, struct instruction *instruction)
{
	instruction_accesses(instruction, load_if(field(word, 29, 3) != 7), address, 0);
}

static void sve_vectors_from_base(uint32_t word, int64_t vectors, struct instruction *instruction)
{
	struct sum address = base_plus(word, 0);

	address.index = sum_of_term(OPERAND_UNKNOWN, 0, vectors).index;
	sve_access(word, address, instruction);
}

static void sve_immediate(uint32_t word, struct instruction *instruction)
{
	sve_vectors_from_base(word, signed_field(word, 16, 4), instruction);
}

static void sve_whole_register(uint32_t word, struct instruction *instruction)
{
	sve_vectors_from_base(word, signed_field(word, 16, 6) * 8 + field(word, 10, 3),
			      instruction);
}

static void sve_prefetch_immediate(uint32_t word, struct instruction *instruction)
{
	sve_vectors_from_base(word, signed_field(word, 16, 6), instruction);
}

static void sve_vector_index(uint32_t word, struct instruction *instruction)
{
	sve_vectors_from_base(word, 1, instruction);
}

static void sve_vector_base(uint32_t word, struct instruction *instruction)
{
	sve_access(word, sum_of(OPERAND_UNKNOWN, 0), instruction);
}

static void sve_scalar_index(uint32_t word, struct instruction *instruction)
{
	sve_access(word, base_and_index(word, 0, field(word, 23, 2)), instruction);
}

/* A load's two fields for the sizes in memory and in the register are inverted if it is signed. */
static unsigned int sve_element_shift(uint32_t in_memory, uint32_t in_register)
{
	if (in_memory > in_register)
		return 3 - in_memory;
	return in_memory;
}

static void sve_extending_load(uint32_t word, struct instruction *instruction)
{
	const unsigned int shift = sve_element_shift(field(word, 23, 2), field(word, 21, 2));

	sve_access(word, base_and_index(word, 0, shift), instruction);
}

static void sve_broadcast(uint32_t word, struct instruction *instruction)
{
	const unsigned int shift = sve_element_shift(field(word, 23, 2), field(word, 13, 2));

	sve_access(word, base_plus(word, field(word, 16, 6) << shift), instruction);
}

static void sve_broadcast_block(uint32_t word, struct instruction *instruction)
{
	sve_access(word, base_plus(word, signed_field(word, 16, 4) * (16 << field(word, 21, 1))),
		   instruction);
}

struct encoding {
	uint32_t mask;
	uint32_t value;
	void (*decode)(uint32_t word, struct instruction *instruction); /* optional */
	enum latency latency;
	enum flow flow;
};

/* The first match counts. */
static const struct encoding encodings[] = {
	{ 0x3b000000, 0x39000000, .decode = scaled_offset },
	{ 0x3b200000, 0x38000000, .decode = unscaled_offset },
	{ 0x3b200c00, 0x38200800, .decode = register_offset },
	{ 0x3f200c00, 0x19000000, .decode = unscaled_offset }, /* ldapur, stlur */
	{ 0x3b000000, 0x18000000, .decode = literal },
	{ 0xfe400000, 0x68000000, .decode = writes_anything }, /* stgp */
	{ 0x3a000000, 0x28000000, .decode = pair },
	{ 0x3f000000, 0x08000000, .decode = synchronising },
	{ 0x3f208c00, 0x38200000, .decode = atomic },
	{ 0x3f20bc00, 0x38208000, .decode = atomic }, /* swp, ldapr */
	{ 0xbe000000, 0x0c000000, .decode = structure },

	{ 0x1f000000, 0x10000000, .decode = pc_relative },
	{ 0x1f800000, 0x11000000, .decode = add_immediate },
	{ 0x1f800000, 0x12000000, .decode = logical_immediate },
	{ 0x3f800000, 0x12800000, .decode = move_wide },
	{ 0x3f800000, 0x13000000, .decode = bit_field },
	{ 0x1f800000, 0x11800000, .decode = writes_result_or_sp },
	{ 0x1c000000, 0x10000000, .decode = writes_result },
	{ 0x7fe0ffe0, 0x2a0003e0, .decode = move_register },
	{ 0x1fe00000, 0x0a000000, .decode = logical_shifted },
	{ 0x1fe00000, 0x0b000000, .decode = add_shifted },
	{ 0x1fe00000, 0x0b200000, .decode = add_extended },
	{ 0x1fe00000, 0x1a400000, .latency = LATENCY_SHORT }, /* ccmp */
	{ 0x7fe0f800, 0x1ac00800, .decode = writes_result,
	  .latency = LATENCY_LONG }, /* udiv, sdiv */
	{ 0x7fe0fc00, 0x1b007c00, .decode = multiply, .latency = LATENCY_MEDIUM },
	{ 0x1f000000, 0x1b000000, .decode = writes_result, .latency = LATENCY_MEDIUM },
	{ 0x0e000000, 0x0a000000, .decode = writes_result },

	{ 0xfc000000, 0x14000000, .flow = FLOW_JUMP },
	{ 0xfc000000, 0x94000000, .decode = writes_link, .flow = FLOW_CALL },
	{ 0xff000000, 0x54000000, .flow = FLOW_BRANCH },
	{ 0x7c000000, 0x34000000, .flow = FLOW_BRANCH },
	{ 0xfeff0000, 0xd63f0000, .decode = writes_link, .flow = FLOW_CALL },
	{ 0xffffffff, 0xd65f03c0, .flow = FLOW_RETURN },
	{ 0xfe000000, 0xd6000000, .flow = FLOW_END },
	{ 0xffe0001f, 0xd4000001, .decode = system_call, .latency = LATENCY_LONG },
	{ 0xff000000, 0xd4000000, .flow = FLOW_END },
	{ 0xffff0000, 0x00000000, .flow = FLOW_END }, /* udf */
	{ 0xffffffff, 0xd503201f, .latency = LATENCY_PADDING },
	{ 0xffffff1f, 0xd503231f, .decode = writes_link },    /* paciasp, autiasp */
	{ 0xffffffff, 0xd50320ff, .decode = writes_link },    /* xpaclri */
	{ 0xffffff3f, 0xd503241f, .latency = LATENCY_SHORT }, /* bti */
	{ 0xfffff0ff, 0xd50330bf,
	  .latency = LATENCY_SHORT }, /* dmb, which waits for the stores before it */
	{ 0xffffe01f, 0xd503201f, .latency = LATENCY_LONG }, /* yield, wfe, isb */
	{ 0xffffffe0, 0xd50b7420, .decode = zero_cache_line },
	{ 0xffffffe0, 0xd53bd040, .decode = writes_result }, /* the thread pointer */
	{ 0xffe00000, 0xd5200000, .decode = writes_result, .latency = LATENCY_LONG },
	{ 0xffe00000, 0xd5000000, .latency = LATENCY_LONG },

	{ 0xff20fc00, 0x1e201800, .latency = LATENCY_LONG }, /* fdiv */
	{ 0xff3ffc00, 0x1e21c000, .latency = LATENCY_LONG }, /* fsqrt */
	{ 0xbfa0fc00, 0x2e20fc00, .latency = LATENCY_LONG },
	{ 0xbfbffc00, 0x2ea1f800, .latency = LATENCY_LONG },
	{ 0x7f26fc00, 0x1e220000, .latency = LATENCY_MEDIUM }, /* scvtf, ucvtf */
	{ 0x7f260000, 0x1e020000, .latency = LATENCY_MEDIUM },
	{ 0x7f27fc00, 0x1e270000, .latency = LATENCY_MEDIUM }, /* fmov from a general register */
	{ 0x7f20fc00, 0x1e200000, .decode = writes_result, .latency = LATENCY_MEDIUM },
	{ 0x7f200000, 0x1e000000, .decode = writes_result, .latency = LATENCY_MEDIUM },
	{ 0xbfe0ec00, 0x0e002c00, .decode = writes_result,
	  .latency = LATENCY_MEDIUM }, /* umov, smov */
	{ 0x0e000000, 0x0e000000, .latency = LATENCY_MEDIUM },

	{ 0xfe00c000, 0xa4004000, .decode = sve_extending_load },
	{ 0xfe00e000, 0xa4002000, .decode = sve_broadcast_block },
	{ 0xfe00a000, 0xa400a000, .decode = sve_immediate },
	{ 0xfe002000, 0xa4000000, .decode = sve_scalar_index },
	{ 0xffc0a000, 0xe5800000, .decode = sve_whole_register },
	{ 0xfe00c000, 0xe4004000, .decode = sve_scalar_index },
	{ 0xfe00e000, 0xe400e000, .decode = sve_immediate },
	{ 0xfe40e000, 0xe440a000, .decode = sve_vector_base },
	{ 0xfe008000, 0xe4008000, .decode = sve_vector_index },
	{ 0xfe000000, 0xe4000000, .decode = sve_vector_base },
	{ 0xffc0a000, 0x85800000, .decode = sve_whole_register },
	{ 0xffc08000, 0x85c00000, .decode = sve_prefetch_immediate },
	{ 0xfe408000, 0x84408000, .decode = sve_broadcast },
	{ 0xfe60e000, 0x8400c000, .decode = sve_scalar_index },
	{ 0xbe408000, 0x84008000, .decode = sve_vector_base },
	{ 0xbe000000, 0x84000000, .decode = sve_vector_index },
	{ 0xff30fc00, 0x0430e000, .decode = increment_by_vector },
	{ 0xffe0f800, 0x04205000, .decode = add_vector_length },
	{ 0xff20f000, 0x04205000, .decode = writes_result_or_sp }, /* addpl, rdvl */
	{ 0xff20e000, 0x0420e000, .decode = writes_result },	   /* cntb, decb */
	{ 0xff38c000, 0x25208000, .decode = writes_result },	   /* cntp */
	{ 0xff38f800, 0x25288800, .decode = writes_result },	   /* incp */
	{ 0xff2ee000, 0x0520a000, .decode = writes_result },	   /* lastb, clastb */
	{ 0xff3ee000, 0x650c8000, .latency = LATENCY_LONG },	   /* fdiv */
	{ 0xff3fe000, 0x650da000, .latency = LATENCY_LONG },	   /* fsqrt */
	{ 0xff3ce000, 0x04140000, .latency = LATENCY_LONG },	   /* sdiv */
	{ 0xff000000, 0x25000000, .latency = LATENCY_SHORT },	   /* predicates */
	{ 0x9e000000, 0x04000000, .latency = LATENCY_MEDIUM },

	{ 0, 0, .decode = writes_anything, .latency = LATENCY_LONG },
};

static uint32_t read_word(const uint8_t *bytes)
{
	return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
	       (uint32_t)bytes[3] << 24;
}

static size_t length(const uint8_t *bytes, size_t size)
{
	(void)bytes;
	if (size < 4)
		return 0;
	return 4;
}

static void find_edges(const uint8_t *bytes, int size, struct edges *edges)
{
	for (int at = 0; at + 4 <= size; at += 4)
		edges_add(edges, at, branch_target(read_word(bytes + at)));
}

static bool decode(const uint8_t *bytes, size_t size, struct instruction *instruction)
{
	const struct encoding *encoding = encodings;
	uint32_t word;

	if (size < 4)
		return false;
	word = read_word(bytes);
	while ((word & encoding->mask) != encoding->value)
		encoding++;
	instruction->length = 4;
	instruction->latency = (uint8_t)encoding->latency;
	instruction->flow = (uint8_t)encoding->flow;
	instruction->target = branch_target(word);
	if (encoding->decode)
		encoding->decode(word, instruction);
	return true;
}

const struct decoder aarch64_decoder = {
	.length = length,
	.decode = decode,
	.find_edges = find_edges,
	.registers = 0xffffffff,
	.alignment = 4,
	.stack_pointer = SP,
	.frame_pointer = FP,
	.link_register = LR,
};
