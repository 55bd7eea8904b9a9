// SPDX-License-Identifier: BSD-3-Clause
// habits HABIT: things that real programs do, and that sampling must neither break nor miss.
#include <linux/userfaultfd.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define MIB ((size_t)1 << 20)
#define WORKERS 5

static char hot[8 * MIB], cold[16 * MIB];

static double cpu_seconds(void)
{
	struct timespec time;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void sweep(volatile char *array, size_t size, double seconds)
{
	const double end = cpu_seconds() + seconds;

	do
		for (size_t i = 0; i < size; i += 64)
			array[i]++;
	while (cpu_seconds() < end);
}

static char *map(size_t size, int protection)
{
	return mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void *sweep_hot(void *unused)
{
	sweep(hot, sizeof(hot), 0.3);
	return unused;
}

static int update_once(void)
{
	sweep(cold, sizeof(cold), 0);
	return sweep_hot(NULL) != NULL;
}

static int leave_main_thread(void)
{
	pthread_t worker;

	sweep(cold, sizeof(cold), 0.05);
	pthread_create(&worker, NULL, sweep_hot, NULL);
	pthread_exit(NULL);
}

// It first waits, as any thread does on a busy machine.
static void *sweep_hot_briefly(void *unused)
{
	usleep(5000);

	const double end = cpu_seconds() + 0.0006;

	for (size_t start = 0; cpu_seconds() < end; start = (start + MIB / 8) % sizeof(hot))
		for (size_t i = start; i < start + MIB / 8; i += 64)
			((volatile char *)hot)[i]++;
	return unused;
}

static int start_short_threads(void)
{
	sweep(hot, sizeof(hot), 0);
	sweep(cold, sizeof(cold), 0.1);
	for (int step = 0; step < 200; step++) {
		pthread_t workers[WORKERS];

		for (int i = 0; i < WORKERS; i++)
			pthread_create(&workers[i], NULL, sweep_hot_briefly, NULL);
		for (int i = 0; i < WORKERS; i++)
			pthread_join(workers[i], NULL);
	}
	return 0;
}

// The child ends when its input does.
static int leave_a_child(void)
{
	char byte = 0;

	return fork() == 0 ? (int)read(STDIN_FILENO, &byte, 1) : 0;
}

static int grow_in_steps(void)
{
	char *area = map(16 * MIB, PROT_NONE);

	mprotect(area, 2 * MIB, PROT_READ | PROT_WRITE);
	sweep(area, 2 * MIB, 0.1);
	mprotect(area + 2 * MIB, 2 * MIB, PROT_READ | PROT_WRITE);
	area[2 * MIB] = 1;
	return mremap(area, 4 * MIB, 32 * MIB, MREMAP_MAYMOVE) == MAP_FAILED;
}

static int use_userfaultfd(void)
{
	const int user_mode_only = 1;
	char *area = map(2 * MIB, PROT_READ | PROT_WRITE);
	struct uffdio_api api = { .api = UFFD_API };
	struct uffdio_register range = { .range = { (uintptr_t)area, 2 * MIB },
					 .mode = UFFDIO_REGISTER_MODE_MISSING };

	sweep(area, 2 * MIB, 0.1);

	const int fd = (int)syscall(SYS_userfaultfd, user_mode_only);

	return ioctl(fd, UFFDIO_API, &api) != 0 || ioctl(fd, UFFDIO_REGISTER, &range) != 0;
}

static long huge_kib(void)
{
	static const char label[] = "AnonHugePages:";
	FILE *file = fopen("/proc/self/smaps_rollup", "r");
	char line[128];
	long size = 0;

	while (file && fgets(line, sizeof(line), file))
		if (strncmp(line, label, strlen(label)) == 0)
			size = strtol(line + strlen(label), NULL, 10);
	if (file)
		fclose(file);
	return size;
}

static int keep_huge_pages(void)
{
	char *area = map(34 * MIB, PROT_READ | PROT_WRITE);

	madvise(area, 34 * MIB, MADV_HUGEPAGE);
	sweep(area, 34 * MIB, 0);

	const long before = huge_kib();

	sweep(area, 34 * MIB, 0.2);
	return before == 0 ? 77 : huge_kib() < before;
}

static int make_temporaries(void)
{
	while (cpu_seconds() < 1) {
		volatile char *temporary = map(16 * MIB, PROT_READ | PROT_WRITE);

		madvise((void *)temporary, 16 * MIB, MADV_NOHUGEPAGE);
		for (size_t i = 0; i < 16 * MIB; i += 4096)
			temporary[i] = 1;
		munmap((void *)temporary, 16 * MIB);
	}
	return 0;
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		int (*run)(void);
	} habits[] = {
		{ "update-once", update_once },
		{ "leave-main-thread", leave_main_thread },
		{ "leave-a-child", leave_a_child },
		{ "grow-in-steps", grow_in_steps },
		{ "userfaultfd", use_userfaultfd },
		{ "huge-pages", keep_huge_pages },
		{ "short-threads", start_short_threads },
		{ "temporaries", make_temporaries },
	};

	for (size_t i = 0; argc == 2 && i < sizeof(habits) / sizeof(*habits); i++)
		if (strcmp(argv[1], habits[i].name) == 0)
			return habits[i].run();
	return 2;
}
