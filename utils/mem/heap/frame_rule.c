/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads from .eh_frame how to step from a function's frame to its caller's. */
#include "frame_rule.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* The unwinder exports this, and declares it in no installed header. */
struct dwarf_eh_bases {
	void *text, *data, *function;
};
const void *_Unwind_Find_FDE(void *code, struct dwarf_eh_bases *bases);

/* DWARF's DW_CFA_ operations. The first three hold an operand in their low six bits. */
enum {
	ADVANCE_LOC = 0x40,
	OFFSET = 0x80,
	RESTORE = 0xc0,
	NOP = 0x00,
	ADVANCE_LOC1 = 0x02,
	ADVANCE_LOC2 = 0x03,
	ADVANCE_LOC4 = 0x04,
	OFFSET_EXTENDED = 0x05,
	RESTORE_EXTENDED = 0x06,
	UNDEFINED = 0x07,
	SAME_VALUE = 0x08,
	REGISTER = 0x09,
	REMEMBER_STATE = 0x0a,
	RESTORE_STATE = 0x0b,
	DEF_CFA = 0x0c,
	DEF_CFA_REGISTER = 0x0d,
	DEF_CFA_OFFSET = 0x0e,
	DEF_CFA_EXPRESSION = 0x0f,
	EXPRESSION = 0x10,
	OFFSET_EXTENDED_SF = 0x11,
	VAL_OFFSET = 0x14,
	AARCH64_NEGATE_RA_STATE = 0x2d,
	GNU_ARGS_SIZE = 0x2e,
};

enum {
	OP_DEREF = 0x06,
	OP_FROM_FRAME_POINTER = 0x70 + FRAME_REGISTER,
	MOST_REMEMBERED = 4,
	/* In place of a saved register's offset, which is never odd. */
	NOWHERE = 1,
	AT_FRAME_POINTER = 3,
	ELSEWHERE = 5,
};

struct reader {
	const uint8_t *at, *end;
	uint64_t code_factor, return_register;
	int64_t data_factor;
	uintptr_t location;
	struct frame_rule rule, initial, remembered[MOST_REMEMBERED];
	size_t depth;
};

static uint64_t get_unsigned(struct reader *reader)
{
	uint64_t value = 0;

	for (int shift = 0; shift < 64; shift += 7) {
		value |= (uint64_t)(*reader->at & 0x7f) << shift;
		if (*reader->at++ < 0x80)
			break;
	}
	return value;
}

static int64_t get_signed(struct reader *reader)
{
	const uint8_t *start = reader->at;
	uint64_t value = get_unsigned(reader);
	const ptrdiff_t bits = 7 * (reader->at - start);

	if (bits < 64 && reader->at[-1] & 0x40)
		value |= UINT64_MAX << bits;
	return (int64_t)value;
}

static uint16_t get_16(struct reader *reader)
{
	uint16_t value;

	memcpy(&value, reader->at, sizeof(value));
	reader->at += sizeof(value);
	return value;
}

static uint32_t get_32(struct reader *reader)
{
	uint32_t value;

	memcpy(&value, reader->at, sizeof(value));
	reader->at += sizeof(value);
	return value;
}

/* Of a DW_EH_PE_ encoding; 0 if it varies. */
static size_t pointer_size(uint8_t encoding)
{
	static const uint8_t sizes[8] = { sizeof(void *), 0, 2, 4, 8 };

	return sizes[encoding & 7];
}

static void save(struct reader *reader, uint64_t number, int64_t offset)
{
	if (offset != (int32_t)offset)
		offset = ELSEWHERE;
	if (number == reader->return_register)
		reader->rule.return_address = (int32_t)offset;
	if (number == (uint64_t)FRAME_REGISTER)
		reader->rule.frame_pointer = (int32_t)offset;
}

static void restore(struct reader *reader, uint64_t number)
{
	save(reader, number,
	     number == reader->return_register ? reader->initial.return_address
					       : reader->initial.frame_pointer);
}

static void set_base(struct reader *reader, uint64_t number)
{
	reader->rule.base = BASE_UNUSUAL;
	if (number == (uint64_t)STACK_REGISTER)
		reader->rule.base = BASE_STACK_POINTER;
	if (number == (uint64_t)FRAME_REGISTER)
		reader->rule.base = BASE_FRAME_POINTER;
}

static bool set_offset(struct reader *reader)
{
	const uint64_t offset = get_unsigned(reader);

	reader->rule.offset = (int32_t)offset;
	return offset <= INT32_MAX;
}

/* Only the two expressions that GCC writes for a realigned frame are understood. */
static void read_base_expression(struct reader *reader)
{
	const uint64_t size = get_unsigned(reader);
	const uint8_t *end = reader->at + size;

	reader->rule.base = BASE_UNUSUAL;
	if (*reader->at++ == OP_FROM_FRAME_POINTER) {
		reader->rule.offset = (int32_t)get_signed(reader);
		if (reader->at + 1 == end && *reader->at == OP_DEREF)
			reader->rule.base = BASE_REALIGNED;
	}
	reader->at = end;
}

static void read_register_expression(struct reader *reader)
{
	const uint64_t number = get_unsigned(reader), size = get_unsigned(reader);
	const bool is_plain = size == 2 && reader->at[0] == OP_FROM_FRAME_POINTER && !reader->at[1];

	save(reader, number, is_plain ? AT_FRAME_POINTER : ELSEWHERE);
	reader->at += size;
}

static bool do_register_operation(struct reader *reader, uint8_t operation)
{
	const uint64_t number = get_unsigned(reader);

	switch (operation) {
	case OFFSET_EXTENDED:
		save(reader, number, (int64_t)get_unsigned(reader) * reader->data_factor);
		return true;
	case OFFSET_EXTENDED_SF:
		save(reader, number, get_signed(reader) * reader->data_factor);
		return true;
	case RESTORE_EXTENDED:
		restore(reader, number);
		return true;
	case UNDEFINED:
		save(reader, number, NOWHERE);
		return true;
	case SAME_VALUE:
		save(reader, number, 0);
		return true;
	case REGISTER:
	case VAL_OFFSET:
		get_unsigned(reader);
		save(reader, number, ELSEWHERE);
		return true;
	case DEF_CFA:
		set_base(reader, number);
		return set_offset(reader);
	case DEF_CFA_REGISTER:
		set_base(reader, number);
		return true;
	default:
		return operation == GNU_ARGS_SIZE;
	}
}

static bool do_operation(struct reader *reader, uint8_t operation)
{
	const uint8_t operand = operation & 0x3f;

	switch (operation >= ADVANCE_LOC ? operation - operand : operation) {
	case ADVANCE_LOC:
		reader->location += operand * reader->code_factor;
		return true;
	case ADVANCE_LOC1:
		reader->location += *reader->at++ * reader->code_factor;
		return true;
	case ADVANCE_LOC2:
		reader->location += get_16(reader) * reader->code_factor;
		return true;
	case ADVANCE_LOC4:
		reader->location += get_32(reader) * reader->code_factor;
		return true;
	case OFFSET:
		save(reader, operand, (int64_t)get_unsigned(reader) * reader->data_factor);
		return true;
	case RESTORE:
		restore(reader, operand);
		return true;
	case REMEMBER_STATE:
		if (reader->depth == MOST_REMEMBERED)
			return false;
		reader->remembered[reader->depth++] = reader->rule;
		return true;
	case RESTORE_STATE:
		if (!reader->depth)
			return false;
		reader->rule = reader->remembered[--reader->depth];
		return true;
	case DEF_CFA_OFFSET:
		return set_offset(reader);
	case DEF_CFA_EXPRESSION:
		read_base_expression(reader);
		return true;
	case EXPRESSION:
		read_register_expression(reader);
		return true;
	case NOP:
	case AARCH64_NEGATE_RA_STATE:
		return true;
	default:
		return do_register_operation(reader, operation);
	}
}

static bool run_to(struct reader *reader, uintptr_t code)
{
	while (reader->at < reader->end && reader->location <= code) {
		if (!do_operation(reader, *reader->at++))
			return false;
	}
	return true;
}

/* Returns the word after the length. */
static uint32_t open_entry(struct reader *reader, const uint8_t *entry)
{
	reader->at = entry;

	const uint32_t length = get_32(reader);

	reader->end = reader->at + length;
	return get_32(reader);
}

/* Reads what functions have in common. Returns the size of their addresses, or 0 if unusual. */
static size_t read_common_entry(struct reader *reader, const uint8_t *entry)
{
	size_t address_size = sizeof(void *);

	open_entry(reader, entry);

	const uint8_t version = *reader->at++;
	const char *letter = (const char *)reader->at;

	if (version > 3 || *letter != 'z')
		return 0;
	while (*reader->at++)
		continue;
	reader->code_factor = get_unsigned(reader);
	reader->data_factor = get_signed(reader);
	reader->return_register = version == 1 ? *reader->at++ : get_unsigned(reader);

	const uint64_t size = get_unsigned(reader);
	const uint8_t *data = reader->at;

	while (*++letter) {
		if (*letter == 'R')
			address_size = pointer_size(*data++);
		else if (*letter == 'P' && pointer_size(*data))
			data += 1 + pointer_size(*data);
		else if (*letter == 'L')
			data++;
		else if (*letter != 'B')
			return 0;
	}
	reader->at += size;
	if (!run_to(reader, UINTPTR_MAX))
		return 0;
	reader->initial = reader->rule;
	return address_size;
}

static bool read_entry(struct reader *reader, const uint8_t *entry, uintptr_t start, uintptr_t code)
{
	const uint32_t to_common = open_entry(reader, entry);
	const size_t address_size = read_common_entry(reader, entry + sizeof(uint32_t) - to_common);

	if (!address_size)
		return false;
	open_entry(reader, entry);
	reader->at += 2 * address_size;

	const uint64_t augmentation = get_unsigned(reader);

	reader->at += augmentation;
	reader->location = start;
	return run_to(reader, code);
}

static bool is_usual(const struct frame_rule *rule)
{
	if (!rule->return_address || rule->return_address % 2)
		return false;
	if (rule->base == BASE_REALIGNED)
		return rule->frame_pointer == AT_FRAME_POINTER;
	return rule->frame_pointer % 2 == 0;
}

/* Elsewhere, the code that returns from a signal has no entry, and libgcc knows it by its bytes. */
#ifdef __x86_64__
#define WITHOUT_ENTRY BASE_NO_CALLER
#else
#define WITHOUT_ENTRY BASE_UNUSUAL
#endif

struct frame_rule read_frame_rule(uintptr_t code)
{
	struct dwarf_eh_bases bases;
	const uint8_t *entry = _Unwind_Find_FDE((void *)code, &bases);
	struct reader reader = { 0 };

	if (!entry)
		return (struct frame_rule){ WITHOUT_ENTRY, .function = (uint32_t)code };

	const bool understood = read_entry(&reader, entry, (uintptr_t)bases.function, code);

	if (understood && reader.rule.return_address == NOWHERE)
		reader.rule.base = BASE_NO_CALLER;
	else if (!understood || !is_usual(&reader.rule))
		reader.rule.base = BASE_UNUSUAL;
	reader.rule.function = (uint32_t)(uintptr_t)bases.function;
	return reader.rule;
}
