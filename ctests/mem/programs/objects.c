// SPDX-License-Identifier: BSD-3-Clause
// Makes objects of every kind, and touches a different, known number of fresh pages in each.
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define NOINLINE __attribute__((noinline))
#define ANONYMOUS(bytes) \
	mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)

enum {
	LARGEST_PAGE = 65536
};

_Alignas(LARGEST_PAGE) char exported_table[64 * LARGEST_PAGE];
static _Alignas(LARGEST_PAGE) char private_table[64 * LARGEST_PAGE];
static size_t page;

static void require(int promise)
{
	if (!promise)
		abort();
}

// The first and last page may be shared with a neighbour, so they are left alone.
static size_t room_for(size_t pages)
{
	return (pages + 2) * page;
}

static NOINLINE void *touch(void *block, size_t pages)
{
	require(block && block != MAP_FAILED);
	for (size_t i = 1; i <= pages; i++)
		((volatile char *)block)[i * page] = 1; // site: touch
	return block;
}

static void use_allocators(void)
{
	void *block = NULL;

	free(touch(malloc(room_for(41)), 41));		    // site: malloc
	free(touch(calloc(room_for(42), 1), 42));	    // site: calloc
	free(touch(aligned_alloc(page, room_for(43)), 43)); // site: aligned_alloc
	free(touch(memalign(64, room_for(44)), 44));	    // site: memalign
	free(touch(valloc(room_for(45)), 45));		    // site: valloc
	require(!posix_memalign(&block, 64, room_for(46))); // site: posix_memalign
	free(touch(block, 46));
}

static void reuse_an_address(void)
{
	void *first = touch(malloc(room_for(48)), 47); // site: first_owner
	const volatile uintptr_t address = (uintptr_t)first;

	free(first);
	void *second = touch(malloc(room_for(48)), 48); // site: second_owner

	require((uintptr_t)second == address);
	free(second);
}

static void resize(void)
{
	const volatile size_t too_much = SIZE_MAX / 2;
	char *block = malloc(room_for(49)); // site: before_realloc

	require(!realloc(block, too_much));
	block = realloc(touch(block, 49), room_for(200)); // site: realloc
	require(block != NULL);
	touch(block + 100 * page, 50);
	free(block);
}

static void map(void)
{
	char *area = touch(ANONYMOUS(room_for(51)), 51); // site: mmap

	area = mremap(area, room_for(51), room_for(200), MREMAP_MAYMOVE); // site: mremap
	touch(area + 100 * page, 52);
	munmap(area, room_for(200));

	const int fd = open("mapped.dat", O_RDWR | O_CREAT | O_TRUNC, 0600);

	require(ftruncate(fd, (off_t)room_for(53)) == 0);
	touch(mmap(NULL, room_for(53), PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0), 53);
	close(fd);
}

static char *move_elsewhere(char *area, size_t old_size, size_t new_size)
{
	void *target = mmap(NULL, new_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	return mremap(area, old_size, new_size, MREMAP_MAYMOVE | MREMAP_FIXED, target);
}

// 62 pages in all: as mapped, moved and grown, shrunk, and seen a second time.
static void remap_a_file(void)
{
	const int fd = open("remapped.dat", O_RDWR | O_CREAT | O_TRUNC, 0600);

	require(ftruncate(fd, (off_t)room_for(300)) == 0);

	char *area = mmap(NULL, room_for(10), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	area = move_elsewhere(touch(area, 10), room_for(10), room_for(300));
	touch(area + 200 * page, 20);
	area = mremap(area, room_for(300), room_for(200), 0);
	touch(area + 100 * page, 30);
	touch(move_elsewhere(area + 50 * page, 0, room_for(2)), 2);
	close(fd);
}

static NOINLINE void *make_array(size_t pages)
{
	void *volatile array = malloc(room_for(pages)); // site: wrapped

	return array;
}

static void share_sites(void)
{
	free(touch(make_array(54), 54)); // site: first_caller
	free(touch(make_array(55), 55)); // site: second_caller
	for (volatile size_t pages = 56; pages <= 57; pages++)
		free(touch(malloc(room_for(pages)), pages)); // site: loop
}

static void *run_thread(void *unused)
{
	char locals[room_for(58)];

	touch(locals, 58);
	free(touch(malloc(room_for(59)), 59)); // site: thread
	return unused;
}

// Downwards, so that each fault grows the stack. Its first 128 KiB are there from the start.
static NOINLINE void grow_the_stack(void)
{
	volatile char locals[2 * LARGEST_PAGE + room_for(63)];

	for (size_t i = 63; i > 0; i--)
		locals[i * page] = 1; // site: deep
	(void)locals;
}

static void start_children(char *program)
{
	void *inherited = malloc(room_for(60)); // site: inherited
	int status;

	if (fork() == 0) {
		touch(inherited, 60);
		execl(program, program, "again", NULL);
		abort();
	}
	require(wait(&status) > 0 && status == 0);
	free(inherited);
}

int main(int argc, char **argv)
{
	pthread_t thread;

	page = (size_t)getpagesize();
	prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
	mallopt(M_MMAP_THRESHOLD, 65536);
	mallopt(M_TOP_PAD, 0);
	if (argc > 1) {
		free(touch(malloc(room_for(61)), 61)); // site: after_exec
		return 0;
	}
	touch(exported_table, 39);
	touch(private_table, 40);
	use_allocators();
	reuse_an_address();
	resize();
	map();
	remap_a_file();
	share_sites();
	grow_the_stack();
	require(!pthread_create(&thread, NULL, run_thread, NULL) && !pthread_join(thread, NULL));
	start_children(argv[0]);
	return 0;
}
