// SPDX-License-Identifier: BSD-3-Clause
// Holds the decoders against objdump, on each C library that is installed and on random bytes.
#include "../support/support.h"
#include "access/code.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
	RANDOM_BYTES = 1 << 18,
	MAX_COMPLAINTS = 40,
};

struct line {
	uint64_t address;
	uint8_t bytes[16];
	size_t length;
	char *mnemonic;
	char *operands;
};

struct target {
	const struct decoder *decoder;
	const char *objdump;
	const char *machine;
	const char *library;
	// Returns what is wrong with the instruction, or NULL.
	const char *(*check)(const struct line *line, const struct instruction *instruction);
};

// Each pattern is compiled once, by its address.
static bool matches(const char *text, const char *pattern)
{
	static const char *patterns[16];
	static regex_t compiled[16];
	size_t i = 0;

	while (patterns[i] && patterns[i] != pattern)
		i++;
	if (!patterns[i]) {
		patterns[i] = pattern;
		assert_int_equal(regcomp(&compiled[i], pattern, REG_EXTENDED | REG_NOSUB), 0);
	}
	return regexec(&compiled[i], text, 0, NULL, 0) == 0;
}

static bool writes(const struct instruction *instruction, long number)
{
	return instruction->written >> number & 1;
}

// The address that objdump has worked out, which is the last operand.
static bool names_address(const struct line *line, int64_t offset)
{
	const char *last = strrchr(line->operands, ',');

	if (!last)
		return strtoull(line->operands, NULL, 16) == line->address + (uint64_t)offset;
	return strtoull(last + 1, NULL, 16) == line->address + (uint64_t)offset;
}

static bool same_term(const struct term *a, const struct term *b)
{
	if (a->operand == OPERAND_UNKNOWN && b->operand == OPERAND_UNKNOWN)
		return !a->factor == !b->factor;
	return a->factor == b->factor &&
	       (!a->factor || (a->operand == b->operand && a->bits == b->bits));
}

static const char *check_access(const struct instruction *instruction, struct sum address,
				bool stores)
{
	const struct memory_access *access = &instruction->accesses[0];

	if (!instruction->access_count)
		return "no access";
	if (!same_term(&access->address.base, &address.base) ||
	    !same_term(&access->address.index, &address.index) ||
	    access->address.offset != address.offset)
		return "address";
	if ((access->kind == EVFIT_ACCESS_STORE) != stores)
		return "load or store";
	return NULL;
}

// `text` is what stands between the brackets.
static struct sum arm_address(const char *text)
{
	const char *second = strchr(text, ','), *number = strchr(text, '#');
	struct sum sum = sum_of(31, 0);

	if (text[0] == 'z')
		return sum_of(OPERAND_UNKNOWN, 0);
	if (text[0] == 'x')
		sum = sum_of((unsigned int)strtoul(text + 1, NULL, 10), 0);
	if (!second || strstr(second, "zr"))
		return sum;
	if (strstr(second, "mul vl") || second[2] == 'z') {
		sum.index = (struct term){ 1, OPERAND_UNKNOWN, 0 };
	} else if (second[2] == '#') {
		sum.offset = strtol(number + 1, NULL, 0);
	} else {
		sum.index = (struct term){ 1, (uint8_t)strtoul(second + 3, NULL, 10), 0 };
		if (number)
			sum.index.factor <<= strtol(number + 1, NULL, 0);
		sum.index.bits =
			(int8_t)(32 * (!!strstr(second, "uxtw") - !!strstr(second, "sxtw")));
	}
	return sum;
}

static unsigned int arm_register_size(char letter)
{
	if (letter == 'w' || letter == 'x')
		return 4u << (letter - 'w');
	return 1u << (strchr("bhsdq", letter) - "bhsdq");
}

static const char *check_arm_memory(const struct line *line, const struct instruction *instruction,
				    char *bracket)
{
	char *end = strchr(bracket, ']');
	const char *wrong;

	*end = '\0';
	wrong = check_access(instruction, arm_address(bracket + 1),
			     matches(line->mnemonic, "^(st|cas|swp|ld(add|clr|eor|set|[su]m))"));
	*end = ']';
	if (!wrong && end[1] && !writes(instruction, instruction->accesses[0].address.base.operand))
		return "write-back";
	if (!wrong && matches(line->mnemonic, "^(ld|st)u?[rp]$") &&
	    strchr("bhsdqwx", line->operands[0]) &&
	    instruction->accesses[0].size != arm_register_size(line->operands[0])
						     << !!strchr(line->mnemonic, 'p'))
		return "size";
	return wrong;
}

static const char *check_aarch64(const struct line *line, const struct instruction *instruction)
{
	char *bracket = strrchr(line->operands, '[');
	const char *first = line->operands;

	if (strchr("wx", first[0]) && first[0] && !strchr("sz", first[1]) &&
	    !writes(instruction, strtol(first + 1, NULL, 10)) &&
	    !matches(line->mnemonic, "^(st|c?cm[pn]|tst|[ct]bn?z|bl?r|ret|swp|wf|setf|rmif|cterm|"
				     "ld(add|clr|eor|set|[su]m))"))
		return "result";
	if (instruction->target && !names_address(line, instruction->target))
		return "target";
	if (!instruction->target && matches(line->mnemonic, "^(bl?|b\\..*|[ct]bn?z)$") &&
	    !names_address(line, 0))
		return "no target";
	if (bracket && strchr("xsz", bracket[1]) && strcmp(line->mnemonic, "adr") != 0)
		return check_arm_memory(line, instruction, bracket);
	if (instruction->access_count && strcmp(line->mnemonic, "dc") != 0 &&
	    !names_address(line, instruction->accesses[0].address.offset))
		return "an access";
	return NULL;
}

// D(X,B), D(B) or D(L,B), where `open` is the parenthesis.
static struct sum s390_address(const char *mnemonic, const char *operands, const char *open)
{
	const char *start = open, *comma = strpbrk(open, ",)");
	unsigned long index = 0, base = 0;
	struct sum sum;

	while (start > operands && start[-1] != ',')
		start--;
	if (!strncmp(open, "(%r", 3))
		index = strtoul(open + 3, NULL, 10);
	if (!strncmp(comma, ",%r", 3))
		base = strtoul(comma + 3, NULL, 10);
	sum = sum_of_constant(strtol(start, NULL, 10));
	if (base)
		sum = sum_of((unsigned int)base, sum.offset);
	if (index && !base)
		sum = sum_of((unsigned int)index, sum.offset);
	if (index && base)
		sum.index = (struct term){ 1, (uint8_t)index, 0 };
	if (matches(mnemonic, "^v(ge|sce)"))
		sum.index = (struct term){ 1, OPERAND_UNKNOWN, 0 };
	return sum;
}

static const char *check_s390x(const struct line *line, const struct instruction *instruction)
{
	const char *open = strchr(line->operands, '(');
	const struct sum *address = &instruction->accesses[0].address;
	const bool stores =
		matches(line->mnemonic, "^(v?st|vsce|vupk|nt|mv|[nox](iy?|c)$|cd?s[gy]?$|"
					"la(a|n|o|x)|al?g?si|t[rs]$|cvd)");

	if (!strncmp(line->operands, "%r", 2) &&
	    !writes(instruction, strtol(line->operands + 2, NULL, 10)) &&
	    !matches(line->mnemonic, "^(st|nt|c|tm|b|nop|exrl|sfpc|sfasr)"))
		return "result";
	if (instruction->target && !names_address(line, instruction->target))
		return "target";
	if (!instruction->target &&
	    matches(line->mnemonic, "^(j[^gn]|jn[^o]|br[acx]|cl?g?[ri]j)") &&
	    !names_address(line, 0))
		return "no target";
	if (instruction->access_count && address->base.operand == OPERAND_PC &&
	    !names_address(line, address->offset))
		return "relative address";
	// With neither base nor index there is no parenthesis.
	if (!open || instruction->interruptible ||
	    (instruction->access_count && !address->base.factor))
		return NULL;
	if (matches(line->mnemonic,
		    "^(lae?y?$|s[lr]d?[al][gk]?$|rll|b|nop|tc|vl[gv][gv]|ve[sr]|lcbb|"
		    "cl?g?[ri]b)"))
		return instruction->access_count ? "an access" : NULL;
	return check_access(instruction, s390_address(line->mnemonic, line->operands, open),
			    stores);
}

static const struct target aarch64 = { &aarch64_decoder, "aarch64-linux-gnu-objdump", "aarch64",
				       "/usr/aarch64-linux-gnu/lib/libc.so.6", check_aarch64 };
static const struct target s390x = { &s390x_decoder, "s390x-linux-gnu-objdump", "s390:64-bit",
				     "/usr/s390x-linux-gnu/lib/libc.so.6", check_s390x };
static const struct target x86_64 = { &x86_64_decoder, "x86_64-linux-gnu-objdump", NULL,
				      "/usr/lib/x86_64-linux-gnu/libc.so.6", NULL };

// Splits "address:\tbytes\tmnemonic\toperands". Arm's bytes come as one number.
static bool parse_line(char *text, struct line *line)
{
	char *address = strsep(&text, "\t"), *bytes = strsep(&text, "\t"), *end;

	*line = (struct line){ .address = strtoull(address, NULL, 16) };
	line->mnemonic = strsep(&text, "\t");
	line->operands = text ? text : address + strlen(address);
	if (!line->mnemonic)
		return false;
	line->operands[strcspn(line->operands, "\t<")] = '\0';
	if ((end = strstr(line->operands, "//")))
		*end = '\0';
	for (; *bytes > ' '; bytes = end + 1) {
		unsigned long number = strtoul(bytes, &end, 16);

		for (; bytes < end; bytes += 2, number >>= 8)
			line->bytes[line->length++] = (uint8_t)number;
	}
	return true;
}

static char *disassemble(const char *const argv[])
{
	char *output;

	if (run_program(argv, &output) != 0)
		test_skip("%s is missing", argv[0]);
	return output;
}

static char *disassemble_library(const struct target *target, const char *stop)
{
	if (access(target->library, R_OK) != 0)
		test_skip("%s is missing", target->library);
	return disassemble((const char *[]){ target->objdump, "-dwz", "-j.text", stop,
					     target->library, NULL });
}

// Returns the percentage of instructions that the decoder does not know.
static int compare(const struct target *target, char *listing)
{
	int count = 0, unknown = 0, wrong = 0;
	struct line line;

	for (char *rest = listing; rest;) {
		struct instruction instruction = { 0 };
		const char *complaint = "length";

		if (!parse_line(strsep(&rest, "\n"), &line) || line.mnemonic[0] == '.' ||
		    !target->decoder->decode(line.bytes, line.length, &instruction))
			continue;
		count++;
		if (instruction.written == target->decoder->registers) {
			unknown++;
			continue;
		}
		if (instruction.length == line.length)
			complaint = target->check(&line, &instruction);
		if (complaint && wrong++ < MAX_COMPLAINTS)
			printf("%s: %s %s\n", complaint, line.mnemonic, line.operands);
	}
	printf("%d instructions, %d unknown, %d wrong\n", count, unknown, wrong);
	free(listing);
	assert_true(count > 10000);
	assert_int_equal(wrong, 0);
	return 100 * unknown / (count + 1);
}

static void libc_is_decoded(void)
{
	const struct target *target = test_data();

	assert_int_equal(compare(target, disassemble_library(target, "--stop-address=0xc0000")), 0);
}

// Any bytes at all, for the instructions that libc lacks.
static void random_code_is_decoded(void)
{
	static const uint8_t s390_families[] = { 0xe3, 0xe6, 0xe7, 0xeb, 0xec, 0xed, 0xb3, 0xb9 };
	const struct target *target = test_data();
	const char *path = write_test_file("code", "");
	FILE *file = fopen(path, "w");

	for (int i = 0; i < RANDOM_BYTES; i++) {
		if (target == &s390x && i % 6 == 0 && random_below(2))
			fputc(s390_families[random_below(sizeof(s390_families))], file);
		else
			fputc((int)random_below(256), file);
	}
	fclose(file);
	compare(target, disassemble((const char *[]){ target->objdump, "-Dwz", "-bbinary", "-m",
						      target->machine, path, NULL }));
}

static void boundaries_are_found(void)
{
	static uint8_t bytes[1 << 19];
	const struct target *target = test_data();
	int size = 0, previous = 0, lines = 0, count = 0, wrong = 0;
	struct line line;
	char *listing;

	if (target == &x86_64 && access_prepare(INSTRUCTION_SET_X86_64) != EVFIT_OK)
		test_skip("this build lacks Zydis");
	listing = disassemble_library(target, "--stop-address=0x70000");
	for (char *rest = listing; rest;) {
		struct code code = { target->decoder, NULL, 1024, 1024 };
		struct run run;

		if (!parse_line(strsep(&rest, "\n"), &line))
			continue;
		if (size > code.size && lines++ % 7 == 0) {
			code.bytes = bytes + size - code.size;
			code_run_before(&code, code.size, &run);
			count++;
			wrong += !run.count ||
				 code.size - run.positions[run.count - 1] != size - previous;
		}
		memcpy(bytes + size, line.bytes, line.length);
		previous = size;
		size += (int)line.length;
	}
	printf("%d boundaries, %d wrong or not found\n", count, wrong);
	free(listing);
	assert_true(count > 5000);
	assert_between(wrong, 0, count / 1000);
}

static const struct test_case cases[] = {
	{ "aarch64_libc_is_decoded", libc_is_decoded, .data = &aarch64 },
	{ "s390x_libc_is_decoded", libc_is_decoded, .data = &s390x },
	{ "random_aarch64_code_is_decoded", random_code_is_decoded, .data = &aarch64 },
	{ "random_s390x_code_is_decoded", random_code_is_decoded, .data = &s390x },
	{ "s390x_boundaries_are_found", boundaries_are_found, .data = &s390x },
	{ "x86_64_boundaries_are_found", boundaries_are_found, .data = &x86_64 },
};

TEST_MAIN(cases)
