// SPDX-License-Identifier: BSD-3-Clause
// Plans for small pieces of code with known answers, and for random code, on any host.
#include "../support/support.h"
#include "access/instruction.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CODE 0x555500001000
#define DATA 0x666600002000
#define STACK 0x777700003000
#define CALLER 0x555500009000

enum {
	X86_64 = INSTRUCTION_SET_X86_64,
	AARCH64,
	S390X
};
enum {
	AX,
	BX,
	CX,
	DX,
	SI,
	DI,
	BP
};
enum {
	UNEXPLAINED,
	INEXACT,
	EXACT
};
enum {
	LOAD = EVFIT_ACCESS_LOAD,
	STORE
};

struct example {
	const char *name;
	int set;
	const char *code; // in hexadecimal, with ^ where it is interrupted
	uint64_t registers[ACCESS_REGISTERS];
	struct {
		int certainty;
		int access;
		uint64_t address;
	} expected;
};

static const struct example examples[] = {
	// movsd 8(rdi,rax,8),xmm0; add $2,rax; ^ret
	{ "an addition is undone",
	  X86_64,
	  "f20f1044c7084883c002^c3",
	  { [DI] = DATA, [AX] = 5 },
	  { EXACT, LOAD, DATA + 32 } },
	// mov rsi,rax; shr $40,rax; mov (rdi,rax,8),rax; ^ret
	{ "an index is worked out again",
	  X86_64,
	  "4889f048c1e828488b04c7^c3",
	  { [DI] = DATA, [SI] = 3L << 40 },
	  { EXACT, LOAD, DATA + 24 } },
	// mov (rdi,rax,8),rax; ^ret
	{ "a lost index leaves the object",
	  X86_64,
	  "488b04c7^c3",
	  { [DI] = DATA, [AX] = 1L << 40 },
	  { INEXACT, LOAD, DATA + 8 } },
	// mov 0x600ff8(,rax,8),rax; ^ret
	{ "also a static one that counts from 1",
	  X86_64,
	  "488b04c5f80f6000^c3",
	  { 0 },
	  { INEXACT, LOAD, 0x601000 } },
	// lea (rax,rax,2),rax; shl $4,rax; mov 0x600fd0(rax),rax; ^ret
	{ "and one of structures",
	  X86_64,
	  "488d044048c1e004488b80d00f6000^c3",
	  { 0 },
	  { INEXACT, LOAD, 0x601000 } },
	// mov (rax),rax; ^ret
	{ "a lost pointer is no address",
	  X86_64,
	  "488b00^c3",
	  { [AX] = DATA },
	  { UNEXPLAINED, 0, 0 } },
	// 1: mov 8(rax),rax; ^dec ecx; jne 1b
	{ "a chase names its next node",
	  X86_64,
	  "488b4008^ffc975f8",
	  { [AX] = DATA },
	  { INEXACT, LOAD, DATA } },
	// vgatherdpd ymm2,(rdi,xmm1,8),ymm0; ^ret
	{ "a gather names its array",
	  X86_64,
	  "c4e2ed9204cf^c3",
	  { [DI] = DATA },
	  { INEXACT, LOAD, DATA + 8 } },
	// vmovdqu8 zmm0,64(rdi){k1}; ^ret
	{ "a masked store has its start",
	  X86_64,
	  "62f17f497f4701^c3",
	  { [DI] = DATA },
	  { EXACT, STORE, DATA + 64 } },
	// lock addl $1,4(rdi); ^ret
	{ "an update is a store",
	  X86_64,
	  "f083470401^c3",
	  { [DI] = DATA },
	  { EXACT, STORE, DATA + 4 } },
	// prefetcht0 (rdi); ^ret
	{ "a prefetch is a load", X86_64, "0f180f^c3", { [DI] = DATA }, { EXACT, LOAD, DATA } },
	// mov 0x100(rip),eax; ^ret
	{ "data next to the code",
	  X86_64,
	  "8b0500010000^c3",
	  { 0 },
	  { EXACT, LOAD, CODE + 0x106 } },
	// mov (rdi),ecx; mov fs:0x28,eax; ^ret
	{ "the stack guard has no address",
	  X86_64,
	  "8b0f648b042528000000^c3",
	  { [DI] = DATA },
	  { UNEXPLAINED, 0, 0 } },
	// push rbx; ^pop rbx; ret
	{ "a push", X86_64, "53^5bc3", { 0 }, { EXACT, STORE, STACK } },
	// mov rdx,rdi; ^rep stosb
	{ "a string that is half done",
	  X86_64,
	  "4889d7^f3aa",
	  { [DI] = DATA + 9, [DX] = DATA },
	  { EXACT, STORE, DATA + 9 } },
	// rep stosb; ^ret
	{ "a string that is done",
	  X86_64,
	  "f3aa^c3",
	  { [DI] = DATA + 9 },
	  { INEXACT, STORE, DATA + 8 } },
	// mov 8(rsp),rax; mov 4(rax),eax; ^ret
	{ "a spilled pointer", X86_64, "488b4424088b4004^c3", { 0 }, { EXACT, LOAD, DATA + 4 } },
	// mov (rdi),eax; add eax,-4(rbp); ^ret
	{ "a frame variable is passed",
	  X86_64,
	  "8b070145fc^c3",
	  { [DI] = DATA, [BP] = STACK + 16 },
	  { EXACT, LOAD, DATA } },
	// mov (rdi),eax; add eax,-4(rbp); ^ret
	{ "rbp can point to data",
	  X86_64,
	  "8b070145fc^c3",
	  { [DI] = STACK, [BP] = DATA },
	  { EXACT, STORE, DATA - 4 } },
	// mov rdi,-8(rbp); jmp 2f; 1: mov -8(rbp),rax; mov (rax),eax; ^2: dec r10d; jne 1b
	{ "a pointer in the red zone",
	  X86_64,
	  "48897df8eb06488b45f88b00^41ffca75f5",
	  { [DI] = DATA, [BP] = STACK },
	  { INEXACT, LOAD, DATA } },
	// xor eax,eax; 1: ^mov (rdi,rax),cl; inc rax; cmp rax,rsi; jne 1b
	{ "a loop that has gone round",
	  X86_64,
	  "31c0^8a0c0748ffc04839c675f5",
	  { [DI] = DATA, [AX] = 7 },
	  { EXACT, LOAD, DATA + 6 } },
	// cld; 1: ^mov (rdi,rax),cl; inc rax; cmp rax,rsi; jne 1b
	{ "a loop that may have just begun",
	  X86_64,
	  "fc^8a0c0748ffc04839c675f5",
	  { [DI] = DATA, [AX] = 7 },
	  { INEXACT, LOAD, DATA + 6 } },
	// je 1f; mov (rdi),eax; 1: ^ret
	{ "two ways join", X86_64, "74028b07^c3", { [DI] = DATA }, { INEXACT, LOAD, DATA } },
	// mov (rdi),eax; call .+0x1000; ^ret
	{ "a call hides what ran",
	  X86_64,
	  "8b07e8fb0f0000^c3",
	  { [DI] = DATA },
	  { UNEXPLAINED, 0, 0 } },
	// movsd (rdi),xmm0; divsd xmm1,xmm0; ^movsd xmm0,(rdi)
	{ "a division is no access",
	  X86_64,
	  "f20f1007f20f5ec1^f20f1107",
	  { [DI] = DATA },
	  { UNEXPLAINED, 0, 0 } },
	// movsd (rdi),xmm1; addsd xmm1,xmm0; ^ret
	{ "a sum waits for its data",
	  X86_64,
	  "f20f100ff20f58c1^c3",
	  { [DI] = DATA },
	  { EXACT, LOAD, DATA } },
	// 1: movsd (rdi),xmm1; mulsd xmm1,xmm0; ^addsd xmm2,xmm0; mulsd xmm1,xmm0; addsd
	// xmm3,xmm0; jmp 1b
	{ "a polynomial does not",
	  X86_64,
	  "f20f100ff20f59c1^f20f58c2f20f59c1f20f58c3ebea",
	  { [DI] = DATA },
	  { UNEXPLAINED, 0, 0 } },
	// ldr d0,[x1],#8; ^ret
	{ "a post-index is undone",
	  AARCH64,
	  "208440fc^c0035fd6",
	  { [1] = DATA },
	  { EXACT, LOAD, DATA - 8 } },
	// stp q0,q1,[x1,#64]!; ^ret
	{ "a pair with a pre-index",
	  AARCH64,
	  "200482ad^c0035fd6",
	  { [1] = DATA },
	  { EXACT, STORE, DATA } },
	// ldr x0,[x1,w2,sxtw #3]; ^ret
	{ "a signed index",
	  AARCH64,
	  "20d862f8^c0035fd6",
	  { [1] = DATA, [2] = 0xffffffff },
	  { EXACT, LOAD, DATA - 8 } },
	// ubfx x2,x3,#4,#8; and x2,x2,#0xf0; ldrb w2,[x1,x2]; ^ret
	{ "a bit field and a mask",
	  AARCH64,
	  "622c44d3420c7c9222686238^c0035fd6",
	  { [1] = DATA, [3] = 0xf123 },
	  { EXACT, LOAD, DATA + 0x10 } },
	// ldaddal w0,w2,[x1]; ^ret
	{ "an atomic addition",
	  AARCH64,
	  "2200e0b8^c0035fd6",
	  { [1] = DATA },
	  { EXACT, STORE, DATA } },
	// ld2 {v0.4s,v1.4s},[x1],#32; ^ret
	{ "NEON steps over its registers",
	  AARCH64,
	  "2088df4c^c0035fd6",
	  { [1] = DATA },
	  { EXACT, LOAD, DATA - 32 } },
	// st1d z0.d,p0,[x1,x2,lsl #3]; ^ret
	{ "SVE with an index",
	  AARCH64,
	  "2040e2e5^c0035fd6",
	  { [1] = DATA, [2] = 4 },
	  { EXACT, STORE, DATA + 32 } },
	// ld1d z0.d,p0/z,[x1,x2,lsl #3]; incd x2; ^ret
	{ "SVE after a step of one vector",
	  AARCH64,
	  "2040e2a5e2e3f004^c0035fd6",
	  { [1] = DATA, [2] = 4 },
	  { INEXACT, LOAD, DATA + 24 } },
	// dc zva,x1; ^ret
	{ "a line is zeroed",
	  AARCH64,
	  "21740bd5^c0035fd6",
	  { [1] = DATA },
	  { EXACT, STORE, DATA } },
	// ldr x0,[x1]; ^ret
	{ "a tag is no part of the address",
	  AARCH64,
	  "200040f9^c0035fd6",
	  { [1] = DATA | 5L << 56 },
	  { EXACT, LOAD, DATA } },
	// ldr d0,[x1]; fsqrt d0,d0; ^ret
	{ "a root is no access",
	  AARCH64,
	  "200040fd00c0611e^c0035fd6",
	  { [1] = DATA },
	  { UNEXPLAINED, 0, 0 } },
	// lg r0,-8(r1,r2); aghi r1,8; ^br r14
	{ "an addition is undone",
	  S390X,
	  "e3012ff8ff04a71b0008^07fe",
	  { [1] = 24, [2] = DATA },
	  { EXACT, LOAD, DATA + 8 } },
	// risbg r1,r3,52,128+60,3; lg r1,0(r1,r2); ^br r14
	{ "a rotation and a mask",
	  S390X,
	  "ec1334bc0355e31120000004^07fe0707",
	  { [2] = DATA, [3] = 0xf001 },
	  { EXACT, LOAD, DATA + 8 } },
	// lg r1,8(r15); l r1,4(r1); ^br r14
	{ "a spilled pointer",
	  S390X,
	  "e310f008000458101004^07fe",
	  { 0 },
	  { EXACT, LOAD, DATA + 4 } },
	// stgrl r1,.+0x100; ^br r14
	{ "data next to the code",
	  S390X,
	  "c41b00000080^07fe",
	  { 0 },
	  { EXACT, STORE, CODE + 0x100 } },
	// vl v0,16(r2); ^br r14
	{ "a vector", S390X, "e70020100006^07fe", { [2] = DATA }, { EXACT, LOAD, DATA + 16 } },
	// exrl r4,1f; ^br r14; 1: xc 0(1,r2),0(r2)
	{ "an executed instruction",
	  S390X,
	  "c64000000004^07fed700200020000707",
	  { [2] = DATA },
	  { EXACT, STORE, DATA } },
	// br r14; mvc 0(1,r1),0(r3); nopr r7; ^br r14
	{ "what lies between functions did not run",
	  S390X,
	  "07fed200100030000707^07fe",
	  { [1] = DATA, [3] = DATA },
	  { UNEXPLAINED, 0, 0 } },
	// ld f0,0(r2); ddbr f0,f2; ^br r14
	{ "a division is no access",
	  S390X,
	  "68002000b31d0002^07fe0707",
	  { [2] = DATA },
	  { UNEXPLAINED, 0, 0 } },
};

static const struct decoder *const decoders[] = { &x86_64_decoder, &aarch64_decoder,
						  &s390x_decoder };

static void require_x86(void)
{
	if (access_prepare(INSTRUCTION_SET_X86_64) != EVFIT_OK)
		test_skip("this build lacks Zydis");
}

// The stack holds CALLER, and then DATA.
static struct evfit_sample resolve(int set, const char *text, const uint64_t *registers,
				   uint64_t time)
{
	const struct decoder *decoder = decoders[set];
	uint64_t stack[] = { htole64(CALLER), htole64(DATA) };
	struct thread_state state = { .stack = (uint8_t *)stack, .stack_size = sizeof(stack) };
	struct evfit_sample sample = { .time = time };
	uint8_t bytes[64];
	struct code_window window = { bytes, CODE, 0 };
	struct access_plan plan;

	for (; *text; text += 2) {
		if (*text == '^') {
			sample.ip = CODE + window.size;
			text++;
		}
		bytes[window.size++] = (uint8_t)strtoul((char[]){ text[0], text[1], 0 }, NULL, 16);
	}
	if (decoder->big_endian)
		stack[1] = htobe64(DATA);
	memcpy(state.registers, registers, sizeof(state.registers));
	state.registers[decoder->stack_pointer] = STACK;
	access_plan(set, &window, sample.ip, &plan);
	access_resolve(&plan, &state, &sample);
	return sample;
}

static void check_examples(int set)
{
	for (const struct example *e = examples; e < examples + ARRAY_SIZE(examples); e++) {
		struct evfit_sample sample;

		if (e->set != set)
			continue;
		sample = resolve(set, e->code, e->registers, 0);
		if (sample.address != e->expected.address || sample.access != e->expected.access ||
		    sample.exact != (e->expected.certainty == EXACT))
			test_fail("%s: address %#llx, access %d, exact %d", e->name,
				  (unsigned long long)sample.address, sample.access, sample.exact);
	}
}

static void x86_64_examples(void)
{
	require_x86();
	check_examples(X86_64);
}

static void aarch64_examples(void)
{
	check_examples(AARCH64);
}

static void s390x_examples(void)
{
	check_examples(S390X);
}

static void the_instruction_is_described(void)
{
	const uint64_t registers[ACCESS_REGISTERS] = { [BX] = DATA };
	struct evfit_sample sample;

	require_x86();
	// cld; movzwl 24(rbx),eax; inc eax; ^ret
	sample = resolve(X86_64, "fc0fb74318ffc0^c3", registers, 0);
	assert_int_equal(sample.ip, CODE + 1);
	assert_int_equal(sample.size, 2);
	assert_int_equal(sample.base, 3);
	assert_int_equal(sample.displacement, 24);
}

static void thread_local_data_is_counted_from_the_thread_pointer(void)
{
	static const struct {
		const char *code;
		int32_t displacement;
		bool exact;
	} accesses[] = {
		// mov fs:-0x1000(,rax,8),rcx; ^ret
		{ "64488b0cc500f0ffff^c3", -0x1000 + 5 * 8, true },
		// mov fs:-0x1000(,rax,8),rax; ^ret
		{ "64488b04c500f0ffff^c3", -0x1000 + 8, false },
		// mov fs:(rdx,rax,8),rcx; ^ret
		{ "64488b0cc2^c3", -0x2000 + 5 * 8, true },
		// mov fs:(rdx,rax,8),rax; ^ret
		{ "64488b04c2^c3", -0x2000 + 8, false },
	};
	const uint64_t registers[ACCESS_REGISTERS] = { [AX] = 5, [DX] = (uint64_t)-0x2000 };

	require_x86();
	for (size_t i = 0; i < ARRAY_SIZE(accesses); i++) {
		const struct evfit_sample sample = resolve(X86_64, accesses[i].code, registers, 0);

		assert_int_equal(sample.address, 0);
		assert_int_equal(sample.base, 58);
		assert_int_equal(sample.displacement, accesses[i].displacement);
		assert_int_equal(sample.exact, accesses[i].exact);
	}
}

static void a_load_that_is_stored_back_is_an_update(void)
{
	const uint64_t registers[ACCESS_REGISTERS] = { [0] = DATA, [1] = DATA };

	// ldr x2,[x1]; ^add x2,x2,#1; str x2,[x1]
	assert_true(resolve(AARCH64, "220040f9^42040091220000f9", registers, 0).updates);
	// ldr x2,[x1]; ^add x1,x1,#1; str x2,[x1]
	assert_false(resolve(AARCH64, "220040f9^21040091220000f9", registers, 0).updates);
	// ldr x2,[x1]; ^add x2,x2,#1; str x2,[x0]
	assert_false(resolve(AARCH64, "220040f9^42040091020000f9", registers, 0).updates);
	require_x86();
	// mov 0x100(rip),eax; ^mov eax,0xfa(rip)
	assert_true(resolve(X86_64, "8b0500010000^8905fa000000", registers, 0).updates);
}

static void a_copy_is_shared_between_its_ends(void)
{
	const uint64_t registers[ACCESS_REGISTERS] = { [2] = DATA, [3] = DATA + 4096 };
	int stores = 0;

	for (uint64_t time = 0; time < 1000000000; time += 1000000) {
		// mvc 0(256,r2),0(r3); ^br r14
		const struct evfit_sample sample =
			resolve(S390X, "d2ff20003000^07fe", registers, time);

		stores += sample.access == STORE;
		assert_int_equal(sample.address, registers[2 + (sample.access == LOAD)]);
		assert_int_equal(sample.size, 256);
	}
	assert_near(stores, 500, 50);
}

static void a_leaf_has_its_caller(void)
{
	const uint64_t registers[ACCESS_REGISTERS] = { [14] = CALLER, [30] = CALLER };

	// ^cbz x0,1f; bl .; 1: ret
	assert_int_equal(resolve(AARCH64, "^400000b400000094c0035fd6", registers, 0).caller,
			 CALLER);
	// ^ldp x29,x30,[sp],#16; ret
	assert_int_equal(resolve(AARCH64, "^fd7bc1a8c0035fd6", registers, 0).caller, 0);
	// ^br r14
	assert_int_equal(resolve(S390X, "^07fe", registers, 0).caller, CALLER);
	require_x86();
	// ^push rbx; sub $8,rsp; add $16,rsp; ret
	assert_int_equal(resolve(X86_64, "^534883ec084883c410c3", registers, 0).caller, CALLER);
	// ^leave; ret
	assert_int_equal(resolve(X86_64, "^c9c3", registers, 0).caller, 0);
}

// Code that is mapped elsewhere gets the same plan, and a plan names an instruction in its window.
static void check_random_code(int set)
{
	const size_t size = 1 + random_below(600), offset = random_below((uint32_t)size);
	struct evfit_sample sample = { .ip = CODE + offset };
	struct thread_state state = { 0 };
	uint8_t *bytes = malloc(size);
	struct access_plan plan, moved;

	for (size_t i = 0; i < size; i++)
		bytes[i] = (uint8_t)random_u64();
	for (int i = 0; i < ACCESS_REGISTERS; i++)
		state.registers[i] = random_u64() >> random_below(64);
	access_plan(set, &(struct code_window){ bytes, CODE, size }, CODE + offset, &plan);
	access_plan(set, &(struct code_window){ bytes, DATA, size }, DATA + offset, &moved);
	assert_int_equal(plan.step_count, moved.step_count);
	for (int i = 0; i < plan.step_count; i++)
		assert_int_equal(plan.steps[i].constant, moved.steps[i].constant);
	access_resolve(&plan, &state, &sample);
	assert_between(sample.ip - CODE, 0, size - 1);
	assert_int_equal(!sample.address, !sample.access);
	free(bytes);
}

static void any_bytes_get_a_plan(void)
{
	for (int set = X86_64; set <= S390X; set++) {
		for (int i = 0; i < 2000 && access_prepare(set) == EVFIT_OK; i++)
			check_random_code(set);
	}
}

static const struct test_case cases[] = {
	TEST(x86_64_examples, AS_CALLER),
	TEST(aarch64_examples, AS_CALLER),
	TEST(s390x_examples, AS_CALLER),
	TEST(the_instruction_is_described, AS_CALLER),
	TEST(thread_local_data_is_counted_from_the_thread_pointer, AS_CALLER),
	TEST(a_load_that_is_stored_back_is_an_update, AS_CALLER),
	TEST(a_copy_is_shared_between_its_ends, AS_CALLER),
	TEST(a_leaf_has_its_caller, AS_CALLER),
	TEST(any_bytes_get_a_plan, AS_CALLER),
};

TEST_MAIN(cases)
