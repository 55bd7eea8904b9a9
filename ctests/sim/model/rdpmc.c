// SPDX-License-Identifier: BSD-3-Clause
// User-space counter reads, on x86-64 hosts: the instruction faults, and is answered here.
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include "model.h"

#ifdef __x86_64__

enum {
	COUNTER_WIDTH = 48,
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

/*
 * perf_event_update_userpage(), for an event that is always on the PMU. Gives NULL where the
 * backing event's own page, which offers no rdpmc, is the right one.
 */
void *user_page_of(struct event *event)
{
	struct sigaction action = { .sa_sigaction = answer_rdpmc, .sa_flags = SA_SIGINFO };
	struct perf_event_mmap_page *page;

	if (!event->pmu->counters || event->pmu->share < 1 || event->attr.inherit ||
	    !setting("rdpmc"))
		return NULL;
	page = NEXT(mmap)(NULL, sizeof(*page), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			  -1, 0);
	if (page == MAP_FAILED)
		return NULL;
	page->cap_bit0_is_deprecated = 1;
	page->cap_user_rdpmc = 1;
	page->cap_user_time = 1;
	page->pmc_width = COUNTER_WIDTH;
	page->index = setting("rdpmc") == 1 ? (uint32_t)event->fd + 1 : 0;
	page->offset = OFFSET;
	/* Each reading of the clock is later than any time that read() gave. */
	page->time_enabled = page->time_running = UINT64_C(1) << 40;
	page->time_mult = 1;
	sigfillset(&action.sa_mask);
	sigaction(SIGSEGV, &action, NULL);
	return page;
}

#else

void *user_page_of(struct event *event)
{
	(void)event;
	return NULL;
}

#endif
