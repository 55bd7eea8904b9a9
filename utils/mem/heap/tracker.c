/* SPDX-License-Identifier: BSD-3-Clause */
/* Inside the sampled program: chooses the blocks to follow, and reports them. */
#include "tracker.h"

#include <sys/mman.h>

enum {
	SMALL_ACCOUNTS = 1 << SMALL_ACCOUNT_BITS,
	LARGE_ACCOUNTS = 2048,
	/* For blocks that are followed without asking. */
	NO_ACCOUNT = SHADOW_ACCOUNTS - 1,
	KNOWN_SITES = 8192,
	RECENT_SITES = 17,
	WALKS_WITHOUT_CACHES = 256,

	/* A followed block costs about 0.3 microseconds in all, so this is under 1% of a CPU. */
	BLOCKS_A_MILLISECOND = 16,
	BURST = 2048,
	DEATHS_FORGIVEN = 64,
	/* How often in a tick a site's scratch block may move. */
	SCRATCH_MOVES = 8,
};

/* What has become of a site's followed blocks. Races only blur it. */
struct account {
	_Atomic int32_t live, most_live, deaths;
};

/* A token bucket that starts out full. */
struct allowance {
	_Atomic uint32_t tick, spent;
};

/* For one call stack in one thread. */
struct large_account {
	_Atomic uint64_t owner;
	struct account account;
	struct allowance allowance;
};

struct recent_site {
	uint64_t site;
	uint32_t tick, pid;
	struct fingerprint fingerprint;
};

/* What a thread gets once it allocates a lot. */
struct caches {
	struct busy_site busy[HEAP_SCRATCH_BLOCKS];
	struct recent_site recent[RECENT_SITES];
};

static const _Atomic uint32_t not_started = UINT32_MAX, not_following = 0;

_Atomic uint32_t tracker_passed_over[SMALL_ACCOUNTS];
const _Atomic uint32_t *tracker_tick = &not_started;
THREAD_LOCAL struct busy_sites tracker_busy;
THREAD_LOCAL uint64_t tracker_filling_since;

static struct account small_accounts[SMALL_ACCOUNTS];
static struct large_account large_accounts[LARGE_ACCOUNTS];
static _Atomic uint64_t known_sites[KNOWN_SITES];
static size_t min_size;

static THREAD_LOCAL struct caches *caches;
static THREAD_LOCAL uint32_t walks;
static THREAD_LOCAL bool has_ended;
static THREAD_LOCAL struct allowance small_allowance;

#define GET(atomic) atomic_load_explicit(&(atomic), memory_order_relaxed)
#define SET(atomic, value) atomic_store_explicit(&(atomic), value, memory_order_relaxed)

void tracker_start(bool follow)
{
	min_size = follow ? (size_t)channel->min_size : 0;
	tracker_tick = follow ? &channel->tick : &not_following;
}

/* A forked child tells of its sites again, since their numbers differ. */
static uint64_t site_number(uint64_t hash)
{
	return (hash + sender_pid() * 0x9e3779b97f4a7c15) | 1;
}

static _Atomic uint64_t *memory_of(uint64_t site)
{
	return &known_sites[(site >> 40) % KNOWN_SITES];
}

static uint64_t introduce(const struct call_stack *stack)
{
	const uint64_t site = site_number(stack->hash);

	if (*memory_of(site) != site) {
		send_event((struct heap_event){ tracker_filling_since, .site = site,
						.change = HEAP_SITE,
						.words = (uint32_t)stack->depth },
			   stack->frames);
		*memory_of(site) = site;
	}
	return site;
}

uint64_t tracker_site(struct origin origin)
{
	struct call_stack stack;

	walk_stack(&stack, origin);
	return introduce(&stack);
}

uint64_t tracker_named_site(const char *name)
{
	uint64_t hash = 0xcbf29ce484222325;

	for (const char *letter = name; *letter; letter++)
		hash = (hash ^ (unsigned char)*letter) * 0x9e3779b97f4a7c15;

	const uint64_t site = site_number(hash);

	if (*memory_of(site) != site) {
		send_text((struct heap_event){ .site = site, .change = HEAP_SITE_NAME }, name);
		*memory_of(site) = site;
	}
	return site;
}

/* NULL for NO_ACCOUNT. */
static struct account *account_of(uint32_t number)
{
	if (number < SMALL_ACCOUNTS)
		return &small_accounts[number];
	return number == NO_ACCOUNT ? NULL : &large_accounts[number - SMALL_ACCOUNTS].account;
}

/* Whether the site has freed several times what it ever held. Growing soon ends that. */
static bool churns(const struct account *account, int32_t margin)
{
	return GET(account->deaths) / 2 > GET(account->most_live) + margin;
}

static bool spend(struct allowance *allowance, uint32_t tick)
{
	const uint64_t earned = (uint64_t)(tick - GET(allowance->tick)) * BLOCKS_A_MILLISECOND;
	const uint32_t spent =
		GET(allowance->spent) > earned ? GET(allowance->spent) - (uint32_t)earned : 0;

	SET(allowance->tick, tick);
	SET(allowance->spent, spent + (spent < BURST));
	return spent < BURST;
}

static bool may_follow(const struct account *account, struct allowance *allowance, uint32_t tick)
{
	if (channel->closed)
		return false;
	if (!churns(account, DEATHS_FORGIVEN / 2) || spend(allowance, tick))
		return true;
	if (!channel->skipped)
		channel->skipped = true;
	return false;
}

static void set_scratch(struct busy_site *busy, uintptr_t start, uintptr_t end)
{
	const uint64_t number = (uint64_t)(busy - tracker_busy.sites);

	tracker_busy.scratch_blocks += (uint32_t)((end != 0) - (busy->end != 0));
	busy->start = start;
	busy->end = end;
	send_event((struct heap_event){ .address = start,
					.size = end - start,
					.site = busy->site,
					.change = HEAP_SCRATCH,
					.words = 1 },
		   &number);
}

static void forget_busy_sites(void)
{
	for (uint32_t i = 0; i < tracker_busy.count; i++) {
		if (tracker_busy.sites[i].end)
			set_scratch(&tracker_busy.sites[i], 0, 0);
	}
	tracker_busy.count = tracker_busy.tick = 0;
}

static bool make_caches(void)
{
	if (!caches && !has_ended)
		caches = map_private(sizeof(*caches));
	if (caches)
		tracker_busy.sites = caches->busy;
	return caches != NULL;
}

void tracker_end_thread(void)
{
	struct caches *own = caches;

	forget_busy_sites();
	has_ended = true;
	caches = NULL;
	if (own)
		munmap(own, sizeof(*own));
}

/* evfit will not hear of this block, so it must not take it for a scratch block that was there. */
static void pass_over(const void *block, size_t size)
{
	for (uint32_t i = 0; i < tracker_busy.count; i++) {
		struct busy_site *busy = &tracker_busy.sites[i];

		if ((uintptr_t)block < busy->end && (uintptr_t)block + size > busy->start)
			set_scratch(busy, 0, 0);
	}
}

static void follow(const void *block, size_t size, uint64_t site, uint32_t number)
{
	struct account *account = account_of(number);

	if (!shadow_mark(block, number)) {
		pass_over(block, size);
		return;
	}
	if (account) {
		const int32_t live = ++account->live;

		if (live > GET(account->most_live))
			SET(account->most_live, live);
	}
	if (tracker_filling_since)
		send_event((struct heap_event){ tracker_filling_since, (uintptr_t)block, size, site,
						HEAP_FILLING, 0 },
			   NULL);
	send_event((struct heap_event){ 0, (uintptr_t)block, size, site, HEAP_ALLOCATED, 0 }, NULL);
}

void tracker_follow(const void *block, size_t size, struct origin origin)
{
	if (size >= min_size)
		follow(block, size, tracker_site(origin), NO_ACCOUNT);
	else
		pass_over(block, size);
}

/* A loop that builds a list or a matrix comes from a few stacks, which need not be walked again. */
static uint64_t small_site(uint32_t account, struct origin origin, uint32_t tick)
{
	if (!caches && (++walks < WALKS_WITHOUT_CACHES || !make_caches()))
		return tracker_site(origin);

	struct recent_site *known = &caches->recent[account % RECENT_SITES];
	struct call_stack stack;

	if (known->tick == tick && known->pid == sender_pid() &&
	    has_fingerprint(&known->fingerprint, origin))
		return known->site;
	walk_stack(&stack, origin);
	known->site = introduce(&stack);
	known->tick = tick;
	known->pid = sender_pid();
	known->fingerprint = stack.fingerprint;
	return known->site;
}

static void allocated_small(const void *block, size_t size, struct origin origin, uint32_t tick)
{
	const uint32_t number = small_account(size, origin);

	if (GET(tracker_passed_over[number]) == tick) {
		pass_over(block, size);
	} else if ((uintptr_t)block % SHADOW_ALIGNMENT || size < min_size) {
		pass_over(block, size);
		if ((size | 15) < min_size)
			SET(tracker_passed_over[number], tick);
	} else if (may_follow(account_of(number), &small_allowance, tick)) {
		follow(block, size, small_site(number, origin, tick), number);
	} else {
		pass_over(block, size);
		SET(tracker_passed_over[number], tick);
	}
}

static inline void allocated_by_busy_site(struct busy_site *busy, const void *block, size_t size)
{
	const uintptr_t start = (uintptr_t)block, end = start + size;

	if (start == busy->start && end <= busy->end)
		return;
	pass_over(block, size);
	if (busy->moves_left) {
		busy->moves_left--;
		set_scratch(busy, start, end);
	} else if (busy->end) {
		set_scratch(busy, 0, 0);
	}
}

/* NULL if the thread has too many. */
static struct busy_site *busy_site_of(const struct call_stack *stack, uint32_t tick)
{
	const uint64_t site = introduce(stack);

	for (uint32_t i = 0; i < tracker_busy.count; i++) {
		if (tracker_busy.sites[i].site == site)
			return &tracker_busy.sites[i];
	}
	if (tracker_busy.count == HEAP_SCRATCH_BLOCKS || !make_caches())
		return NULL;
	struct busy_site *busy = &tracker_busy.sites[tracker_busy.count++];

	*busy = (struct busy_site){ .site = site,
				    .moves_left = SCRATCH_MOVES,
				    .fingerprint = stack->fingerprint };
	tracker_busy.tick = tick;
	return busy;
}

static __attribute__((noinline)) void allocated_large(const void *block, size_t size,
						      struct origin origin, uint32_t tick)
{
	struct call_stack stack;

	walk_stack(&stack, origin);

	const uint64_t owner = (stack.hash ^ (uintptr_t)&tracker_busy) * 0x9e3779b97f4a7c15;
	const uint32_t index = (owner >> 40) % LARGE_ACCOUNTS;
	struct large_account *large = &large_accounts[index];
	struct busy_site *busy;

	if (GET(large->owner) != owner) {
		SET(large->owner, owner);
		SET(large->account.live, 0);
		SET(large->account.most_live, 0);
		SET(large->account.deaths, 0);
	}
	if (may_follow(&large->account, &large->allowance, tick))
		follow(block, size, introduce(&stack), SMALL_ACCOUNTS + index);
	else if ((busy = busy_site_of(&stack, tick)))
		allocated_by_busy_site(busy, block, size);
	else
		pass_over(block, size);
}

void tracker_allocated(const void *block, size_t size, struct origin origin)
{
	const uint32_t tick = GET(*tracker_tick);

	if (tracker_busy.tick != tick && tracker_busy.count)
		forget_busy_sites();
	if (size <= SMALL_BLOCK) {
		allocated_small(block, size, origin, tick);
		return;
	}
	for (uint32_t i = 0; i < tracker_busy.count; i++) {
		if (has_fingerprint(&tracker_busy.sites[i].fingerprint, origin)) {
			allocated_by_busy_site(&tracker_busy.sites[i], block, size);
			return;
		}
	}
	if (size >= min_size)
		allocated_large(block, size, origin, tick);
	else
		pass_over(block, size);
}

static void report_death(const void *block, uint32_t number, uint64_t time)
{
	struct account *account = account_of(number);

	if (account) {
		account->live--;
		if (!churns(account, DEATHS_FORGIVEN))
			SET(account->deaths, GET(account->deaths) + 1);
	}
	send_event((struct heap_event){ time, (uintptr_t)block, .change = HEAP_FREED }, NULL);
}

void tracker_freed(const void *block)
{
	uint32_t number;

	if (shadow_unmark(block, &number))
		report_death(block, number, 0);
}

/* Once the allocator has it, another thread may get the block, mark it and report it. */
struct resizing tracker_before_resize(const void *block)
{
	struct resizing resizing = { 0 };

	if (shadow_unmark(block, &resizing.account)) {
		resizing.block = block;
		resizing.time = sender_time();
	}
	return resizing;
}

void tracker_after_resize(struct resizing resizing, bool freed)
{
	if (resizing.block && freed)
		report_death(resizing.block, resizing.account, resizing.time);
	else if (resizing.block)
		shadow_mark(resizing.block, resizing.account);
}
