/* SPDX-License-Identifier: BSD-3-Clause */
/* The instructions that read a counter and the clock from user space. */
#ifndef EVFIT_RING_REGISTERS_H
#define EVFIT_RING_REGISTERS_H

#include <stdbool.h>
#include <stdint.h>

#if defined(__x86_64__) || defined(__i386__)

static inline uint64_t read_counter_register(uint32_t number)
{
	uint32_t low;
	uint32_t high;

	__asm__ volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(number));
	return (uint64_t)high << 32 | low;
}

static inline uint64_t read_clock_register(void)
{
	return __builtin_ia32_rdtsc();
}

#elif defined(__aarch64__)

/* The register's number is part of the instruction, so jump into a table of them. */
static inline uint64_t read_counter_register(uint32_t number)
{
	uint64_t value;

	__asm__ volatile("adr x16, 1f\n"
			 "add x16, x16, %w1, uxtw #3\n"
			 "add x16, x16, %w1, uxtw #2\n"
			 "br x16\n"
			 "1:\n"
			 ".irp "
			 "n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,"
			 "27,28,29,30\n"
			 "hint #36\n" /* bti j */
			 "mrs %0, pmevcntr\\n\\()_el0\n"
			 "b 2f\n"
			 ".endr\n"
			 "hint #36\n"
			 "mrs %0, pmccntr_el0\n"
			 "b 2f\n"
			 "hint #36\n"
			 "mrs %0, s3_3_c9_c4_0\n" /* pmicntr_el0 */
			 "2:"
			 : "=&r"(value)
			 : "r"(number)
			 : "x16");
	return value;
}

static inline uint64_t read_clock_register(void)
{
	uint64_t value;

	__asm__ volatile("mrs %0, cntvct_el0" : "=r"(value));
	return value;
}

#else

/* Without HAVE_COUNTER_REGISTERS no page is mapped, so nothing calls these. */
static inline uint64_t read_counter_register(uint32_t number)
{
	(void)number;
	__builtin_trap();
}

static inline uint64_t read_clock_register(void)
{
	__builtin_trap();
}

#endif

#if defined(__x86_64__) || defined(__i386__) || defined(__aarch64__)
#define HAVE_COUNTER_REGISTERS true
#else
#define HAVE_COUNTER_REGISTERS false
#endif

#endif
