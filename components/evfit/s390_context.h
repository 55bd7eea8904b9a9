/* SPDX-License-Identifier: BSD-3-Clause */
/* What PAPI's linux-context.h and linux-timer.c lack for s390. Rules.evfit makes it OSCONTEXT. */

/* The stock header's guard, which keeps that header out of the files that name it directly. */
#ifndef _LINUX_CONTEXT_H
#define _LINUX_CONTEXT_H

#include <signal.h>
#include <stdint.h>
#include <ucontext.h>

#undef hwd_siginfo_t
typedef siginfo_t hwd_siginfo_t;

#undef hwd_ucontext_t
typedef ucontext_t hwd_ucontext_t;

#define OVERFLOW_ADDRESS(ctx) ((ctx).ucontext->uc_mcontext.psw.addr)
#define GET_OVERFLOW_ADDRESS(ctx) ((vptr_t)OVERFLOW_ADDRESS(ctx))

/*
 * User space cannot read a cycle counter here, so this is the time-of-day clock: 4096 ticks a
 * microsecond. Its top bit has been set since 1971, and is dropped to keep the value positive.
 */
static inline long long get_cycles(void)
{
	uint64_t ticks;

	__asm__ volatile("stck %0" : "=Q"(ticks) : : "cc");
	return (long long)(ticks & INT64_MAX);
}

#endif
