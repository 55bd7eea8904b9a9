/* SPDX-License-Identifier: BSD-3-Clause */
/* Decodes x86-64 with Zydis, which is loaded only when time samples are asked for. */
#include <config.h>

#include "access/instruction.h"
#include "base/error.h"

/* perf's numbers. */
enum {
	AX,
	BX,
	CX,
	DX,
	SI,
	DI,
	BP,
	SP,
	R8 = 16,
	SAMPLED_REGISTERS = 0xff00ff,
};

#ifdef HAVE_ZYDIS

#include <Zydis/Zydis.h>
#include <dlfcn.h>
#include <pthread.h>
#include <sys/param.h>

static struct {
	typeof(ZydisDecoderDecodeFull) *decode_full;
	typeof(ZydisDecoderDecodeInstruction) *decode_instruction;
	ZydisDecoder full;
	ZydisDecoder minimal;
	bool loaded;
} zydis;

struct decoded {
	ZydisDecodedInstruction head;
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

static void load_zydis(void)
{
	void *library = dlopen(ZYDIS_SONAME, RTLD_NOW);
	typeof(ZydisDecoderEnableMode) *enable_mode;
	typeof(ZydisDecoderInit) *init;

	if (!library)
		return;
	init = dlsym(library, "ZydisDecoderInit");
	enable_mode = dlsym(library, "ZydisDecoderEnableMode");
	zydis.decode_full = dlsym(library, "ZydisDecoderDecodeFull");
	zydis.decode_instruction = dlsym(library, "ZydisDecoderDecodeInstruction");
	if (!init || !enable_mode || !zydis.decode_full || !zydis.decode_instruction)
		return;
	init(&zydis.full, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	zydis.minimal = zydis.full;
	enable_mode(&zydis.minimal, ZYDIS_DECODER_MODE_MINIMAL, ZYAN_TRUE);
	zydis.loaded = true;
}

static int prepare(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, load_zydis);
	if (zydis.loaded)
		return EVFIT_OK;
	return evfit_refuse(
		EVFIT_EUNSUPPORTED, "install Zydis here, or add its directory to LD_LIBRARY_PATH",
		"time samples need %s to decode x86 code, and it cannot be loaded", ZYDIS_SONAME);
}

static size_t length(const uint8_t *bytes, size_t size)
{
	ZydisDecodedInstruction head;

	if (ZYAN_FAILED(zydis.decode_instruction(&zydis.minimal, NULL, bytes, size, &head)))
		return 0;
	return head.length;
}

static int64_t read_int32(const uint8_t *bytes)
{
	return (int32_t)(bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24);
}

static void find_edges(const uint8_t *bytes, int size, struct edges *edges)
{
	for (int at = MAX(0, edges->low - 130); at < MIN(size - 1, edges->high + 128); at++) {
		if (bytes[at] >> 4 == 7 || bytes[at] == 0xeb || bytes[at] >> 2 == 0xe0 >> 2)
			edges_add(edges, at, 2 + (int8_t)bytes[at + 1]);
	}
	/* The offset is tried before the opcode, since it fits far more rarely. */
	for (int at = 1; at + 4 <= size; at++) {
		const int64_t offset = read_int32(bytes + at);

		if (!edges_want(edges, at + 4 + offset))
			continue;
		if (bytes[at - 1] == 0xe8 || bytes[at - 1] == 0xe9)
			edges_add(edges, at - 1, 5 + offset);
		else if (at > 1 && bytes[at - 2] == 0x0f && bytes[at - 1] >> 4 == 8)
			edges_add(edges, at - 2, 6 + offset);
	}
}

/* perf's number for the general register that `name` is a part of. */
static uint8_t register_number(ZydisRegister name)
{
	static const uint8_t first_eight[] = { AX, CX, DX, BX, SP, BP, SI, DI };
	unsigned int encoding;

	if (name >= ZYDIS_REGISTER_AX && name <= ZYDIS_REGISTER_R15)
		encoding = (name - ZYDIS_REGISTER_AX) % 16;
	else if (name >= ZYDIS_REGISTER_SPL && name <= ZYDIS_REGISTER_R15B)
		encoding = name - ZYDIS_REGISTER_SPL + 4;
	else if (name >= ZYDIS_REGISTER_AL && name <= ZYDIS_REGISTER_BH)
		encoding = (name - ZYDIS_REGISTER_AL) % 4;
	else
		return OPERAND_UNKNOWN;
	if (encoding < 8)
		return first_eight[encoding];
	return (uint8_t)(R8 + encoding - 8);
}

static struct sum address_of(const struct decoded *decoded, const ZydisDecodedOperandMem *memory)
{
	struct sum sum = sum_of_constant(memory->disp.value);

	if (memory->base == ZYDIS_REGISTER_RIP)
		sum = sum_of(OPERAND_PC, sum.offset + decoded->head.length);
	else if (memory->base != ZYDIS_REGISTER_NONE)
		sum = sum_of(register_number(memory->base), sum.offset);
	if (memory->index != ZYDIS_REGISTER_NONE)
		sum.index = (struct term){ memory->scale, register_number(memory->index), 0 };
	return sum;
}

static bool touches_memory(const struct decoded *decoded, const ZydisDecodedOperand *operand)
{
	return operand->type == ZYDIS_OPERAND_TYPE_MEMORY &&
	       (operand->mem.type == ZYDIS_MEMOP_TYPE_MEM ||
		operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB) &&
	       decoded->head.mnemonic != ZYDIS_MNEMONIC_NOP;
}

static void add_access(const struct decoded *decoded, const ZydisDecodedOperand *operand,
		       struct instruction *instruction)
{
	const ZydisRegister segment = operand->mem.segment;
	struct sum address = address_of(decoded, &operand->mem);
	enum evfit_access kind = EVFIT_ACCESS_LOAD;

	if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
		kind = EVFIT_ACCESS_STORE;
	/* A push or a call. Zydis gives the stack pointer as it is afterwards. */
	if (kind == EVFIT_ACCESS_STORE && operand->mem.base == ZYDIS_REGISTER_RSP &&
	    operand->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN)
		address.offset = -operand->size / 8;
	if (segment == ZYDIS_REGISTER_FS)
		address.offset = (int64_t)((uint64_t)address.offset + THREAD_POINTER);
	if (segment == ZYDIS_REGISTER_GS || decoded->head.address_width != 64)
		address = sum_of(OPERAND_UNKNOWN, 0);
	instruction_accesses(instruction, kind, address, operand->size / 8);
}

/* The stack's side of `push (%rax)` or `call *(%rax)` is left out: it is the other that waits. */
static void add_operands(const struct decoded *decoded, struct instruction *instruction)
{
	const bool string = decoded->head.meta.category == ZYDIS_CATEGORY_STRINGOP;

	for (int i = 0; i < decoded->head.operand_count; i++) {
		const ZydisDecodedOperand *operand = &decoded->operands[i];

		if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
		    operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
			instruction_writes(instruction, register_number(operand->reg.value));
		if (touches_memory(decoded, operand) && instruction->access_count < 1 + string)
			add_access(decoded, operand, instruction);
	}
}

static uint8_t operand_number(const ZydisDecodedOperand *operand)
{
	if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
		return OPERAND_MEMORY;
	if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER ||
	    (operand->reg.value >= ZYDIS_REGISTER_AH && operand->reg.value <= ZYDIS_REGISTER_BH))
		return OPERAND_UNKNOWN;
	return register_number(operand->reg.value);
}

static struct sum value_of(const ZydisDecodedOperand *operand)
{
	if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
		return sum_of_constant(operand->imm.value.s);
	return sum_of(operand_number(operand), 0);
}

/* Sets the first operand to `left OPERATION right`. */
static void compute(const struct decoded *decoded, struct sum left, enum operation operation,
		    struct sum right, struct instruction *instruction)
{
	const ZydisDecodedOperand *target = &decoded->operands[0];

	if (target->size == 32 || target->size == 64)
		instruction_computes(instruction, operand_number(target), target->size == 32, left,
				     operation, right);
}

static void add_constant(const struct decoded *decoded, struct sum value, int64_t constant,
			 struct instruction *instruction)
{
	compute(decoded, value, OPERATION_ADD, sum_of_constant(constant), instruction);
}

static void combine(const struct decoded *decoded, enum operation operation,
		    struct instruction *instruction)
{
	const ZydisDecodedOperand *last =
		&decoded->operands[decoded->head.operand_count_visible - 1];
	const struct sum left = value_of(last - 1), right = value_of(last);
	const bool cancels = operation == OPERATION_SUBTRACT || operation == OPERATION_XOR;

	if (cancels && right.base.factor && left.base.operand == right.base.operand)
		add_constant(decoded, sum_of_constant(0), 0, instruction);
	else if (operation == OPERATION_SUBTRACT && !right.base.factor)
		add_constant(decoded, left, -right.offset, instruction);
	else
		compute(decoded, left, operation, right, instruction);
}

static void shift(const struct decoded *decoded, enum operation operation, int sign,
		  struct instruction *instruction)
{
	const ZydisDecodedOperand *operands = decoded->operands;
	const int bits = operands[0].size;

	if (operands[1].type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
		compute(decoded, sum_of_term(operand_number(&operands[0]), sign * (bits % 64), 1),
			operation, sum_of_constant(operands[1].imm.value.s & (bits - 1)),
			instruction);
}

static void extend(const struct decoded *decoded, int sign, struct instruction *instruction)
{
	const ZydisDecodedOperand *source = &decoded->operands[1];

	add_constant(decoded, sum_of_term(operand_number(source), sign * source->size, 1), 0,
		     instruction);
}

static void push_or_pop(const struct decoded *decoded, struct instruction *instruction)
{
	const uint8_t operand = operand_number(&decoded->operands[0]);
	const bool push = decoded->head.mnemonic == ZYDIS_MNEMONIC_PUSH;

	if (decoded->head.operand_width != 64 || operand == SP)
		return;
	instruction_sets(instruction, SP, false, sum_of(SP, push ? -8 : 8));
	if (operand >= ACCESS_REGISTERS)
		return;
	if (push)
		instruction_sets(instruction, OPERAND_MEMORY, false, sum_of(operand, 0));
	else
		instruction_sets(instruction, operand, false, sum_of(OPERAND_MEMORY, 0));
}

static void add_assignments(const struct decoded *decoded, struct instruction *instruction)
{
	const ZydisDecodedOperand *operands = decoded->operands;

	switch (decoded->head.mnemonic) {
	case ZYDIS_MNEMONIC_MOV:
		return add_constant(decoded, value_of(&operands[1]), 0, instruction);
	case ZYDIS_MNEMONIC_LEA:
		if (decoded->head.address_width == 64)
			add_constant(decoded, address_of(decoded, &operands[1].mem), 0,
				     instruction);
		return;
	case ZYDIS_MNEMONIC_MOVZX:
		return extend(decoded, 1, instruction);
	case ZYDIS_MNEMONIC_MOVSX:
	case ZYDIS_MNEMONIC_MOVSXD:
	case ZYDIS_MNEMONIC_CDQE:
		return extend(decoded, -1, instruction);
	case ZYDIS_MNEMONIC_INC:
		return add_constant(decoded, value_of(&operands[0]), 1, instruction);
	case ZYDIS_MNEMONIC_DEC:
		return add_constant(decoded, value_of(&operands[0]), -1, instruction);
	case ZYDIS_MNEMONIC_ADD:
		return combine(decoded, OPERATION_ADD, instruction);
	case ZYDIS_MNEMONIC_SUB:
		return combine(decoded, OPERATION_SUBTRACT, instruction);
	case ZYDIS_MNEMONIC_AND:
		return combine(decoded, OPERATION_AND, instruction);
	case ZYDIS_MNEMONIC_OR:
		return combine(decoded, OPERATION_OR, instruction);
	case ZYDIS_MNEMONIC_XOR:
		return combine(decoded, OPERATION_XOR, instruction);
	case ZYDIS_MNEMONIC_IMUL:
		if (decoded->head.operand_count_visible > 1)
			combine(decoded, OPERATION_MULTIPLY, instruction);
		return;
	case ZYDIS_MNEMONIC_SHL:
		return shift(decoded, OPERATION_SHIFT_LEFT, 0, instruction);
	case ZYDIS_MNEMONIC_SHR:
		return shift(decoded, OPERATION_SHIFT_RIGHT, 1, instruction);
	case ZYDIS_MNEMONIC_SAR:
		return shift(decoded, OPERATION_SHIFT_RIGHT_SIGNED, -1, instruction);
	case ZYDIS_MNEMONIC_PUSH:
	case ZYDIS_MNEMONIC_POP:
		return push_or_pop(decoded, instruction);
	case ZYDIS_MNEMONIC_SYSCALL:
		return instruction_writes(instruction, AX);
	default:
		return;
	}
}

static void add_string_effects(const struct decoded *decoded, struct instruction *instruction)
{
	instruction->interruptible =
		decoded->head.attributes &
		(ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE);
	for (int i = 0; i < instruction->access_count; i++)
		instruction_advances(instruction, instruction->accesses[i].address.base.operand, 1);
}

static enum flow flow_of(const struct decoded *decoded)
{
	switch (decoded->head.meta.category) {
	case ZYDIS_CATEGORY_COND_BR:
		return FLOW_BRANCH;
	case ZYDIS_CATEGORY_UNCOND_BR:
		if (decoded->operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
			return FLOW_JUMP;
		return FLOW_END;
	case ZYDIS_CATEGORY_CALL:
		return FLOW_CALL;
	case ZYDIS_CATEGORY_RET:
		return FLOW_RETURN;
	case ZYDIS_CATEGORY_INTERRUPT:
		return FLOW_END;
	default:
		if (decoded->head.mnemonic == ZYDIS_MNEMONIC_UD2 ||
		    decoded->head.mnemonic == ZYDIS_MNEMONIC_HLT)
			return FLOW_END;
		return FLOW_NEXT;
	}
}

/* Division and square roots have these opcodes in SSE, AVX and AVX-512 alike. */
static bool is_vector_division(const ZydisDecodedInstruction *head)
{
	return (head->opcode_map == ZYDIS_OPCODE_MAP_0F ||
		head->opcode_map == ZYDIS_OPCODE_MAP_MAP5) &&
	       (head->opcode == 0x51 || head->opcode == 0x5e);
}

static enum latency latency_of(const struct decoded *decoded)
{
	const ZydisElementType element = decoded->operands[0].element_type;

	switch (decoded->head.mnemonic) {
	case ZYDIS_MNEMONIC_NOP:
		return LATENCY_PADDING;
	case ZYDIS_MNEMONIC_IMUL:
	case ZYDIS_MNEMONIC_MUL:
	case ZYDIS_MNEMONIC_MULX:
		return LATENCY_MEDIUM;
	case ZYDIS_MNEMONIC_DIV:
	case ZYDIS_MNEMONIC_IDIV:
	case ZYDIS_MNEMONIC_FDIV ... ZYDIS_MNEMONIC_FDIVRP:
	case ZYDIS_MNEMONIC_FPATAN ... ZYDIS_MNEMONIC_FPTAN:
	case ZYDIS_MNEMONIC_FSIN ... ZYDIS_MNEMONIC_FSQRT:
	case ZYDIS_MNEMONIC_FCOS:
	case ZYDIS_MNEMONIC_F2XM1:
	case ZYDIS_MNEMONIC_FYL2X:
	case ZYDIS_MNEMONIC_CPUID:
	case ZYDIS_MNEMONIC_PAUSE:
	case ZYDIS_MNEMONIC_LFENCE:
	case ZYDIS_MNEMONIC_RDPMC:
	case ZYDIS_MNEMONIC_RDRAND:
	case ZYDIS_MNEMONIC_RDSEED:
	case ZYDIS_MNEMONIC_RDTSC:
	case ZYDIS_MNEMONIC_RDTSCP:
	case ZYDIS_MNEMONIC_SYSCALL:
		return LATENCY_LONG;
	default:
		break;
	}
	if (is_vector_division(&decoded->head))
		return LATENCY_LONG;
	if (element >= ZYDIS_ELEMENT_TYPE_FLOAT16 && element <= ZYDIS_ELEMENT_TYPE_FLOAT80 &&
	    decoded->head.meta.category != ZYDIS_CATEGORY_DATAXFER)
		return LATENCY_MEDIUM;
	return LATENCY_SHORT;
}

static bool decode(const uint8_t *bytes, size_t size, struct instruction *instruction)
{
	struct decoded decoded;

	if (ZYAN_FAILED(
		    zydis.decode_full(&zydis.full, bytes, size, &decoded.head, decoded.operands)))
		return false;
	instruction->length = decoded.head.length;
	instruction->flow = (uint8_t)flow_of(&decoded);
	instruction->latency = (uint8_t)latency_of(&decoded);
	if (decoded.operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE &&
	    decoded.operands[0].imm.is_relative)
		instruction->target = decoded.head.length + decoded.operands[0].imm.value.s;
	add_operands(&decoded, instruction);
	if (decoded.head.meta.category == ZYDIS_CATEGORY_STRINGOP)
		add_string_effects(&decoded, instruction);
	else
		add_assignments(&decoded, instruction);
	return true;
}

static uint8_t dwarf_number(uint8_t perf_number)
{
	static const uint8_t first_eight[] = { 0, 3, 2, 1, 4, 5, 6, 7 };

	if (perf_number < R8)
		return first_eight[perf_number];
	return perf_number - R8 + 8;
}

#else

static int prepare(void)
{
	return evfit_refuse(EVFIT_EUNSUPPORTED, "install Zydis 4 and build evfit again",
			    "time samples need Zydis to decode x86 code, and this build lacks it");
}

#endif

const struct decoder x86_64_decoder = {
	.prepare = prepare,
#ifdef HAVE_ZYDIS
	.length = length,
	.decode = decode,
	.find_edges = find_edges,
	.dwarf_number = dwarf_number,
#endif
	.registers = SAMPLED_REGISTERS,
	.arguments = 1 << DI | 1 << SI | 1 << DX | 1 << CX | 3 << R8,
	.alignment = 1,
	.stack_pointer = SP,
	.frame_pointer = BP,
	.link_register = OPERAND_MEMORY,
};
