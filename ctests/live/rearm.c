// SPDX-License-Identifier: BSD-3-Clause
// Re-armed faults: they find the hot array, and leave the program's results alone.
#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "../support/samples.h"
#include "live.h"
#include "sample/offer.h"

enum {
	ARRAY_PAGES = 512,
	ENOUGH = ARRAY_PAGES / 2,
	HOT = 1,
};

static struct array arrays[3];
static bool only_read;

static void map_arrays(uint32_t flags)
{
	only_read = strstr(require_rearming(flags).sight, "sees loads");
	for (size_t i = 0; i < ARRAY_SIZE(arrays); i++)
		arrays[i] = fresh_array(ARRAY_PAGES);
}

static void fill_arrays(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(arrays); i++)
		touch_array(&arrays[i]);
}

static void sweep(void)
{
	for (size_t i = 0; i < ARRAY_PAGES; i++) {
		volatile char *page = arrays[HOT].start + i * (size_t)getpagesize();

		if (only_read)
			(void)*page;
		else
			page[1]++;
	}
	spin_ms(2);
}

static void assert_only_the_hot_array_was_seen(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(arrays); i++) {
		assert_int_equal(arrays[i].first_touches, ARRAY_PAGES);
		// A page can be re-armed between its first fault and the store's second try.
		if (i != HOT)
			assert_between(arrays[i].rearmed, 0, ARRAY_PAGES / 16);
	}
}

static int sweep_until_seen(struct evfit_sampler *sampler)
{
	int sweeps = 0;

	for (arrays[HOT].rearmed = 0; arrays[HOT].rearmed < ENOUGH; sweeps++) {
		evfit_sampler_rearm(sampler);
		sweep();
		drain_into(sampler, arrays, ARRAY_SIZE(arrays));
	}
	return sweeps;
}

static void the_hot_array_is_found_and_unharmed(void)
{
	map_arrays(0);

	struct evfit_sampler *sampler = started_sampler("MEM_FAULTS:rearm=50", 0);

	fill_arrays();

	const int sweeps = sweep_until_seen(sampler);

	assert_only_the_hot_array_was_seen();
	assert_true(totals_of(sampler).rearmed_pages >= ENOUGH);
	for (size_t i = 0; !only_read && i < ARRAY_PAGES; i++)
		assert_int_equal(arrays[HOT].start[i * (size_t)getpagesize() + 1], (char)sweeps);
	assert_contains(explanation_of(sampler), "re-armed by");
	evfit_sampler_free(sampler);
}

static void system_calls_still_fill_armed_pages(void)
{
	const size_t size = ARRAY_PAGES * (size_t)getpagesize();
	const int zeroes = open("/dev/zero", O_RDONLY);

	map_arrays(0);

	struct evfit_sampler *sampler = started_sampler("MEM_FAULTS:rearm=50", 0);

	fill_arrays();
	sweep_until_seen(sampler);
	assert_int_equal(read(zeroes, arrays[0].start, size), size);
	assert_null(memchr(arrays[0].start, 1, size));
	evfit_sampler_free(sampler);
}

static void huge_pages_are_seen_too(void)
{
	const size_t huge = 2 << 20;
	const size_t size = ARRAY_PAGES * (size_t)getpagesize();

	map_arrays(0);

	char *room = map_fresh_pages(ARRAY_PAGES + huge / (size_t)getpagesize());

	arrays[HOT].start = room + (huge - (uintptr_t)room % huge);
	require(madvise(arrays[HOT].start, size, MADV_HUGEPAGE) == 0, "there are no huge pages");
	fill_arrays();

	struct evfit_sampler *sampler = started_sampler("MEM_FAULTS:rearm=50", 0);

	while (arrays[HOT].rearmed < 3) {
		evfit_sampler_rearm(sampler);
		sweep();
		drain_into(sampler, arrays, ARRAY_SIZE(arrays));
	}
	assert_int_equal(arrays[HOT].first_touches, 0);
	assert_int_equal(*arrays[HOT].start, 1);
	evfit_sampler_free(sampler);
}

static bool can_register(const struct array *array, int *userfault)
{
	struct uffdio_api api = { .api = UFFD_API };
	struct uffdio_register range = {
		.range = { (uintptr_t)array->start, array->pages * (size_t)getpagesize() },
		.mode = UFFDIO_REGISTER_MODE_WP,
	};

	*userfault = userfault_create();
	return ioctl(*userfault, UFFDIO_API, &api) == 0 &&
	       ioctl(*userfault, UFFDIO_REGISTER, &range) == 0;
}

// Protecting the program's range would stall the store, for want of a handler.
static void the_program_s_own_userfaultfd_is_respected(void)
{
	int own = -1;

	require(strcmp(require_rearming(0).method, "userfaultfd") == 0, "another method is used");
	map_arrays(0);
	fill_arrays();
	assert_true(can_register(&arrays[0], &own));

	struct evfit_sampler *sampler = started_sampler("MEM_FAULTS:rearm=50", 0);

	sweep_until_seen(sampler);
	store_to_pages(arrays[0].start, ARRAY_PAGES);
	assert_evfit(evfit_sampler_stop(sampler), EVFIT_OK);
	drain_into(sampler, arrays, ARRAY_SIZE(arrays));
	assert_int_equal(arrays[0].rearmed, 0);
	assert_true(can_register(&arrays[HOT], &own));
	evfit_sampler_free(sampler);
}

static void one_sampler_s_end_leaves_the_other(void)
{
	map_arrays(0);
	fill_arrays();

	struct evfit_sampler *first = started_sampler("MEM_FAULTS:rearm=50", 0);
	struct evfit_sampler *second = started_sampler("MEM_FAULTS:rearm=50", 0);

	sweep_until_seen(first);
	evfit_sampler_free(first);
	drain_into(second, NULL, 0);
	assert_true(sweep_until_seen(second) > 0);
	evfit_sampler_free(second);
}

static int gate[2];

// start_child() would fault the arrays in.
static pid_t fork_to(void (*body)(void))
{
	const pid_t child = fork();

	if (child == 0) {
		body();
		_exit(EXIT_SUCCESS);
	}
	return child;
}

static void sweep_until_told(void)
{
	struct pollfd told = { gate[0], POLLIN, 0 };

	offer_rearming();
	fill_arrays();
	while (poll(&told, 1, 0) == 0)
		sweep();
}

static void start_a_sweeper_when_told(void)
{
	char go = 0;

	close(gate[1]);
	assert_int_equal(read(gate[0], &go, 1), 1);
	await_success(fork_to(sweep_until_told));
}

static void a_grandchild_is_rearmed_from_outside(void)
{
	struct evfit_options options = { .size = sizeof(options), .flags = EVFIT_INHERIT };
	struct evfit_sampler *sampler = NULL;
	const char *socket_name = evfit_rearm_socket();

	map_arrays(EVFIT_INHERIT);
	if (socket_name)
		setenv(OFFER_VARIABLE, socket_name, 1);
	assert_int_equal(pipe(gate), 0);
	options.pid = fork_to(start_a_sweeper_when_told);
	assert_evfit(evfit_sampler_new("MEM_FAULTS:rearm=50", &options, &sampler), EVFIT_OK);
	assert_evfit(evfit_sampler_start(sampler), EVFIT_OK);
	assert_int_equal(write(gate[1], "", 1), 1);
	while (arrays[HOT].rearmed < ENOUGH) {
		poll(&(struct pollfd){ evfit_sampler_fd(sampler), POLLIN, 0 }, 1,
		     EVFIT_REARM_INTERVAL_MS);
		drain_into(sampler, arrays, ARRAY_SIZE(arrays));
		evfit_sampler_rearm(sampler);
	}
	close(gate[1]);
	await_success(options.pid);
	drain_into(sampler, arrays, ARRAY_SIZE(arrays));
	assert_only_the_hot_array_was_seen();
	evfit_sampler_free(sampler);
}

static const struct test_case cases[] = {
	TEST(the_hot_array_is_found_and_unharmed, AS_BOTH),
	TEST(system_calls_still_fill_armed_pages, AS_BOTH),
	TEST(huge_pages_are_seen_too, AS_CALLER),
	TEST(the_program_s_own_userfaultfd_is_respected, AS_CALLER),
	TEST(one_sampler_s_end_leaves_the_other, AS_CALLER),
	TEST(a_grandchild_is_rearmed_from_outside, AS_BOTH),
};

LIVE_MAIN(cases)
