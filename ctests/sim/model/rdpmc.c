// SPDX-License-Identifier: BSD-3-Clause
// User-space counter reads, on x86-64 hosts: the instruction faults, and is answered here.
#include <signal.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

#include "model.h"

#ifdef __x86_64__

enum {
	COUNTER_WIDTH = 48,
	CLOCK_SHIFT = 12,
	/* Counters run up towards zero, so a reader must extend the register's sign. */
	OFFSET = 1 << 30,
	/* What a register holds that is not the event's count. */
	JUNK = 0x5a5a5a5a
};

static uint64_t register_of(struct event *event)
{
	/* Another thread's event is on another CPU; PEBS reloads; top-down metrics are packed. */
	if (!event || event->pid != gettid() || event->attr.precise_ip || !event->takes_counter)
		return JUNK;
	return (event_settle(event) - OFFSET) & ((UINT64_C(1) << COUNTER_WIDTH) - 1);
}

static void answer_rdpmc(int signal_number, siginfo_t *info, void *context)
{
	static const uint8_t rdpmc[] = { 0x0f, 0x33 };
	greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
	const int fd = (int)registers[REG_RCX];
	uint64_t value;

	if (info->si_code != SI_KERNEL ||
	    // NOLINTNEXTLINE(performance-no-int-to-ptr)
	    memcmp((const void *)registers[REG_RIP], rdpmc, sizeof(rdpmc)) != 0) {
		signal(signal_number, SIG_DFL);
		return;
	}
	log_line("rdpmc fd=%d", fd);
	value = register_of(event_of(fd));
	registers[REG_RAX] = (greg_t)(value & UINT32_MAX);
	registers[REG_RDX] = (greg_t)(value >> 32);
	registers[REG_RIP] += (greg_t)sizeof(rdpmc);
}

bool offers_rdpmc(const struct event *event)
{
	struct sigaction action = { .sa_sigaction = answer_rdpmc, .sa_flags = SA_SIGINFO };

	if (!event->pmu->counters || !setting("rdpmc"))
		return false;
	sigfillset(&action.sa_mask);
	return !sigaction(SIGSEGV, &action, NULL);
}

/* perf_event_update_userpage(). An event that runs part of the time is always caught off the PMU.
 */
void update_user_page(struct event *event)
{
	struct perf_event_mmap_page *page = event->mapping.shown;
	const bool on_pmu = event->enabled && event->leader->enabled && event->share >= 1;
	const uint64_t count = event_settle(event);

	page->lock += 2;
	page->cap_bit0_is_deprecated = 1;
	page->cap_user_rdpmc = 1;
	page->pmc_width = COUNTER_WIDTH;
	page->index = on_pmu ? (uint32_t)event->fd + 1 : 0;
	page->offset = on_pmu ? OFFSET : (int64_t)count;
	page->time_enabled = (uint64_t)event->leader->time_enabled.simulated;
	page->time_running = (uint64_t)event->leader->time_running.simulated;
	/* A slow clock, so that it never overtakes the times that read() gives. */
	page->cap_user_time = 1;
	page->time_mult = 1;
	page->time_shift = CLOCK_SHIFT;
	page->time_offset = -(__builtin_ia32_rdtsc() >> CLOCK_SHIFT);
}

#else

bool offers_rdpmc(const struct event *event)
{
	(void)event;
	return false;
}

void update_user_page(struct event *event)
{
	(void)event;
}

#endif
