// SPDX-License-Identifier: BSD-3-Clause
// The preload library's stack walk, against the compiler's unwinder.
#include <signal.h>
#include <unwind.h>

#include "mem/heap/call_stack.h"
#include "support.h"

#define NOINLINE __attribute__((noinline))

static struct call_stack walked, expected;
static volatile size_t sink;

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *caller)
{
	static uintptr_t callee;
	const uintptr_t code = _Unwind_GetIP(context), function = _Unwind_GetRegionStart(context);

	// A signal's trampoline that has no frame table passes for a recursion of the handler.
	if (code && (expected.depth ? function != callee : code == (uintptr_t)caller))
		expected.frames[expected.depth++] = code;
	callee = function;
	return expected.depth < HEAP_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static NOINLINE void allocate(void)
{
	const struct origin origin = ORIGIN;

	walk_stack(&walked, origin);
	expected.depth = 0;
	_Unwind_Backtrace(add_frame, (void *)origin.caller);
}

static void check_frames(void)
{
	assert_true(walked.depth > 3);
	assert_int_equal(walked.depth, expected.depth);
	assert_memory_equal(walked.frames, expected.frames, walked.depth * sizeof(*walked.frames));
}

static NOINLINE void with_array(size_t size)
{
	volatile char array[size];

	array[0] = 1;
	allocate();
	sink += (size_t)array[0];
}

static NOINLINE void realigned(size_t size)
{
	_Alignas(128) volatile char aligned[128];
	volatile char array[size];

	aligned[0] = array[0] = 1;
	with_array(size);
	sink += (size_t)(aligned[0] + array[0]);
}

static NOINLINE void with_large_frame(size_t size)
{
	volatile char large[300000];

	large[0] = 1;
	realigned(size);
	sink += (size_t)large[0];
}

static void frames_of_every_shape_are_walked_quickly(void)
{
	for (int round = 0; round < 100; round++) {
		with_large_frame(1 + random_below(5000));
		check_frames();
#if defined(__x86_64__) || defined(__aarch64__) || defined(__s390x__)
		assert_true(walked.fingerprint.frame);
#endif
	}
}

static int compare(const void *left, const void *right)
{
	allocate();
	return memcmp(left, right, 1);
}

static void on_signal(int number)
{
	allocate();
	sink += (size_t)number;
}

static void so_are_the_c_library_and_a_signal(void)
{
	char letters[] = "ba";

	qsort(letters, 2, 1, compare);
	check_frames();
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = on_signal }, NULL);
	raise(SIGUSR1);
	check_frames();
}

static NOINLINE void recur(uint64_t path)
{
	if (path == 1) {
		allocate();
	} else if (path % 2) {
		recur(path / 2);
		sink++;
	} else {
		recur(path / 2);
		sink--;
	}
	sink++;
}

static void recursion_makes_no_new_stacks(void)
{
	uint64_t first = 0;

	for (volatile uint64_t path = 1; path < 100; path++) {
		recur(path);
		if (!first)
			first = walked.hash;
		assert_int_equal(walked.hash, first);
	}
}

static struct fingerprint known;
static bool recognised;

static NOINLINE void recognise(void)
{
	const struct origin origin = ORIGIN;

	if (!walked.depth) {
		walk_stack(&walked, origin);
		known = walked.fingerprint;
	}
	recognised = has_fingerprint(&known, origin);
}

static NOINLINE void wrapper(void)
{
	recognise();
	sink++;
}

static void a_fingerprint_tells_a_wrapper_s_callers_apart(void)
{
	for (volatile int round = 0; round < 3; round++) {
		wrapper();
		if (!known.frame)
			test_skip("only the compiler's unwinder knows this machine");
		assert_true(recognised);
		wrapper();
		assert_false(recognised);
	}
}

static const struct test_case cases[] = {
	TEST(frames_of_every_shape_are_walked_quickly, AS_CALLER),
	TEST(so_are_the_c_library_and_a_signal, AS_CALLER),
	TEST(recursion_makes_no_new_stacks, AS_CALLER),
	TEST(a_fingerprint_tells_a_wrapper_s_callers_apart, AS_CALLER),
};

TEST_MAIN(cases)
