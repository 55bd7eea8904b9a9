// Time samples on the live kernel: whose code is read from where, and what each sample says.
#include <sys/auxv.h>
#include <sys/mman.h>
#include <time.h>

#include "../support/samples.h"
#include "evfit_papi.h"
#include "live.h"

enum {
	PAGES = 256,
	ENOUGH = 30,
	// In an emulator, too, this is far more than it takes.
	MOST_ROUNDS = 2000,
};

static struct array hot;

static void prepare(void)
{
	require_time_samples();
	hot = fresh_array(PAGES);
	store_to_pages(hot.start, PAGES);
}

static void sweep_hot(void)
{
	sweep_array(&hot, 100);
}

static void sweep_until_sampled(struct evfit_sampler *sampler, void (*sweep)(void))
{
	for (int round = 0; hot.samples < ENOUGH && round < MOST_ROUNDS; round++) {
		sweep();
		drain_into(sampler, &hot, 1);
	}
	assert_true(hot.samples >= ENOUGH);
}

static void a_thread_finds_the_array_that_it_reads(void)
{
	prepare();

	struct evfit_sampler *sampler = started_sampler("MEM_TIME", 0);

	sweep_until_sampled(sampler, sweep_hot);
	assert_true(hot.last.source == EVFIT_SOURCE_TIME && hot.last.access == EVFIT_ACCESS_LOAD);
	assert_true(hot.last.tid == (uint32_t)gettid() && hot.last.size == 1);
	assert_near(hot.last.period, NS_PER_MS, 100);
	assert_true(hot.last.latency == EVFIT_UNKNOWN_32 && !hot.last.level && !hot.last.tlb);
	evfit_sampler_free(sampler);
	assert_int_equal(count_perf_descriptors() + count_perf_mappings(), 0);
}

static void the_samples_add_up_to_the_user_time(void)
{
	require_time_samples();

	struct evfit_sampler *sampler =
		started_sampler(" evfit:::mem_time : period=2000000:u\n", 0);

	spin_ms(200);
	assert_evfit(evfit_sampler_stop(sampler), EVFIT_OK);
	assert_spun(totals_of(sampler).count, 200);
	assert_between(drain_into(sampler, NULL, 0), 50, totals_of(sampler).count / 2000000);
	evfit_sampler_free(sampler);
}

static void the_kernel_s_time_is_refused(void)
{
	struct evfit_sampler *sampler = NULL;

	require_time_samples();
	assert_evfit(evfit_sampler_new("MEM_TIME:k", NULL, &sampler), EVFIT_EUNSUPPORTED);
	assert_contains(evfit_last_error(), "user mode alone");
}

static void sweep_in_a_child(void)
{
	await_success(start_child(sweep_hot));
}

static void a_child_s_code_is_read_after_it_has_gone(void)
{
	prepare();

	struct evfit_sampler *sampler = started_sampler("MEM_TIME", EVFIT_INHERIT);

	sweep_until_sampled(sampler, sweep_in_a_child);
	assert_int_not_equal(hot.last.pid, getpid());
	evfit_sampler_free(sampler);
}

static struct timespec *now;

static void ask_the_time(void)
{
	for (int i = 0; i < 20000; i++)
		clock_gettime(CLOCK_MONOTONIC_COARSE, now);
}

static void ask_the_time_in_a_child(void)
{
	await_success(start_child(ask_the_time));
}

static void the_vdso_is_decoded(void)
{
	const uint64_t vdso = getauxval(AT_SYSINFO_EHDR);
	int explained = 0;

	prepare();
	require(vdso && !SANITIZED, "the clock is not read in the vDSO alone");
	now = (void *)hot.start;

	struct evfit_sampler *sampler = started_sampler("MEM_TIME:period=200000", EVFIT_INHERIT);
	struct evfit_sample sample;

	for (int round = 0; !explained && round < MOST_ROUNDS; round++) {
		ask_the_time_in_a_child();
		while (evfit_sampler_drain(sampler, &sample, 1, sizeof(sample)) == 1)
			explained += sample.pid != (uint32_t)getpid() && sample.ip - vdso < 16384 &&
				     sample.address != EVFIT_UNKNOWN_64;
	}
	assert_true(explained > 0);
	evfit_sampler_free(sampler);
}

static void (*generated)(const volatile char *start, const volatile char *end);

static void sweep_in_generated_code(void)
{
	for (int i = 0; i < 100; i++)
		generated(hot.start, hot.start + PAGES * (size_t)getpagesize());
}

// Loads a byte of each 64 from the first argument up to the second.
static void generated_code_is_decoded(void)
{
#if defined(__x86_64__)
	static const uint8_t code[] = { 0x8a, 0x07, 0x48, 0x83, 0xc7, 0x40,
					0x48, 0x39, 0xf7, 0x72, 0xf5, 0xc3 };
#elif defined(__aarch64__)
	static const uint32_t code[] = { 0x39400002, 0x91010000, 0xeb01001f, 0x54ffffa3,
					 0xd65f03c0 };
#else
	static const uint8_t code[] = { 0x43, 0x10, 0x20, 0x00, 0xa7, 0x2b, 0x00, 0x40, 0xb9,
					0x21, 0x00, 0x23, 0xa7, 0x44, 0xff, 0xfa, 0x07, 0xfe };
#endif
	const size_t page = (size_t)getpagesize();
	char *pages = map_fresh_pages(2);

	prepare();
	require(!SANITIZED, "a sanitizer looks for a signature before the code");
	memcpy(pages + page, code, sizeof(code));
	assert_int_equal(munmap(pages, page), 0);
	require(mprotect(pages + page, page, PROT_READ | PROT_EXEC) == 0,
		"no code may be made here");
	__builtin___clear_cache(pages + page, pages + 2 * page);
	generated = (void (*)(const volatile char *, const volatile char *))(pages + page);

	struct evfit_sampler *sampler = started_sampler("MEM_TIME", EVFIT_INHERIT);

	sweep_until_sampled(sampler, sweep_in_generated_code);
	assert_between(hot.last.ip - (uintptr_t)generated, 0, sizeof(code));
	evfit_sampler_free(sampler);
}

static void take_in_handler(int set, void *address, long long vector, void *context)
{
	struct evfit_sample batch[4];
	const int count = evfit_papi_samples(set, batch, ARRAY_SIZE(batch), sizeof(*batch));

	(void)address;
	(void)vector;
	(void)context;
	tally_samples(batch, count, &hot, 1);
}

static void papi_s_overflow_handler_can_drain(void)
{
	int set = PAPI_NULL;

	prepare();
	init_papi();
	assert_ok(PAPI_create_eventset(&set));
	assert_ok(PAPI_add_named_event(set, "evfit:::MEM_TIME"));
	assert_ok(PAPI_overflow(set, code_of("evfit:::MEM_TIME"), 2000000, 0, take_in_handler));
	assert_ok(PAPI_start(set));
	for (int round = 0; *(volatile int64_t *)&hot.samples < ENOUGH && round < MOST_ROUNDS;
	     round++)
		sweep_hot();
	assert_ok(PAPI_stop(set, NULL));
	assert_true(hot.samples >= ENOUGH && hot.last.period == 2000000);
	destroy_set(set);
}

static void two_samplers_share_their_rings(void)
{
	const struct evfit_options options = { .size = sizeof(options), .flags = EVFIT_INHERIT };
	struct array fresh = fresh_array(300);
	struct evfit_sampler *faults = NULL;

	prepare();

	struct evfit_sampler *ticks = started_sampler("MEM_TIME", EVFIT_INHERIT);
	const struct evfit_sampler_options joined = { .size = sizeof(joined),
						      .output = ticks,
						      .period_factor = 3 };
	const int mappings = count_perf_mappings();

	pin_to_cpu(allowed_cpu(0));
	assert_evfit(evfit_sampler_open("MEM_FAULTS", &options, &joined, &faults), EVFIT_OK);
	assert_int_equal(count_perf_mappings(), mappings);
	assert_evfit(evfit_sampler_start(faults), EVFIT_OK);
	touch_array(&fresh);
	assert_evfit(evfit_sampler_stop(faults), EVFIT_OK);
	drain_into(ticks, &fresh, 1);
	assert_near(totals_of(faults).delivered, 100, STRAY_FAULTS);
	assert_true(fresh.samples >= 100 - STRAY_FAULTS);
	evfit_sampler_free(faults);
	sweep_until_sampled(ticks, sweep_hot);
	evfit_sampler_free(ticks);
	assert_int_equal(count_perf_descriptors() + count_perf_mappings(), 0);
}

static const struct test_case cases[] = {
	TEST(a_thread_finds_the_array_that_it_reads, AS_BOTH),
	TEST(the_samples_add_up_to_the_user_time, AS_BOTH),
	TEST(the_kernel_s_time_is_refused, AS_CALLER),
	TEST(a_child_s_code_is_read_after_it_has_gone, AS_BOTH),
	TEST(the_vdso_is_decoded, AS_CALLER),
	TEST(generated_code_is_decoded, AS_BOTH),
	TEST(papi_s_overflow_handler_can_drain, AS_BOTH),
	TEST(two_samplers_share_their_rings, AS_BOTH),
};

LIVE_MAIN(cases)
