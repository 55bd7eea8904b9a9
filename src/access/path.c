/* SPDX-License-Identifier: BSD-3-Clause */
/* Walks backwards through code, over the branches that the window shows. */
#include "access/path.h"

enum {
	MAX_EDGES = 192,
	TARGET_RANGE = 256,
	MAX_PREDECESSORS = 2,
};

struct edge {
	int16_t source;
	int16_t target;
};

struct walk {
	const struct code *code;
	struct run run; /* what lies before the current instruction */
	/* All that looks like a branch to somewhere from `low` to `high`. */
	struct edge edges[MAX_EDGES];
	int edge_count;
	int low;
	int high;
};

/* From the least likely to the most. */
enum way {
	WAY_JUMP,
	WAY_BRANCH,
	WAY_CALL, /* out of a call or into one, where the registers cannot be followed */
	WAY_FALL_THROUGH,
	WAY_LOOP,
};

struct predecessor {
	int position;
	enum way way;
};

struct predecessors {
	struct predecessor likeliest[MAX_PREDECESSORS];
	int count; /* of all that there are */
};

static void find_edges(struct walk *walk, int target)
{
	const struct code *code = walk->code;

	if (target >= walk->low && target <= walk->high)
		return;
	walk->low = target - TARGET_RANGE;
	walk->high = target + TARGET_RANGE;
	walk->edge_count = 0;
	for (int at = 0; at < code->size; at += code->decoder->alignment) {
		const int64_t to = at + code->decoder->peek_target(code->bytes + at,
								   (size_t)(code->size - at));

		if (to != at && to >= walk->low && to <= walk->high && walk->edge_count < MAX_EDGES)
			walk->edges[walk->edge_count++] = (struct edge){ (int16_t)at, (int16_t)to };
	}
}

static void add_predecessor(struct predecessors *found, int position, enum way way)
{
	const struct predecessor new = { position, way };

	if (found->count == 0 || way > found->likeliest[0].way) {
		found->likeliest[1] = found->likeliest[0];
		found->likeliest[0] = new;
	} else if (found->count == 1) {
		found->likeliest[1] = new;
	}
	found->count++;
}

static void add_branches(struct walk *walk, int target, struct predecessors *found)
{
	find_edges(walk, target);
	for (int i = 0; i < walk->edge_count; i++) {
		struct instruction branch;
		int source;

		if (walk->edges[i].target != target)
			continue;
		source = code_instruction_at(walk->code, walk->edges[i].source);
		if (!code_decode(walk->code, source, &branch) || source + branch.target != target)
			continue;
		if (branch.flow == FLOW_CALL)
			add_predecessor(found, source, WAY_CALL);
		else if (branch.flow == FLOW_JUMP)
			add_predecessor(found, source, WAY_JUMP);
		else if (source > target)
			add_predecessor(found, source, WAY_LOOP);
		else
			add_predecessor(found, source, WAY_BRANCH);
	}
}

/* Padding runs only if what is before it falls through, or something branches into it. */
static void add_fall_through(struct walk *walk, struct predecessors *found)
{
	for (int i = walk->run.count - 1; i >= 0; i--) {
		const int previous = walk->run.positions[walk->run.count - 1];
		struct predecessors branches = { 0 };
		struct instruction before;

		if (!code_decode(walk->code, walk->run.positions[i], &before))
			return;
		if (before.latency == LATENCY_PADDING) {
			add_branches(walk, walk->run.positions[i], &branches);
			if (branches.count == 0)
				continue;
		}
		if (before.flow == FLOW_CALL)
			add_predecessor(found, previous, WAY_CALL);
		else if (before.flow == FLOW_NEXT || before.flow == FLOW_BRANCH)
			add_predecessor(found, previous, WAY_FALL_THROUGH);
		return;
	}
}

static struct predecessors find_predecessors(struct walk *walk, int position)
{
	struct predecessors found = { 0 };
	struct run *run = &walk->run;

	if (run->count > RUN_LENGTH / 4 && run->positions[run->count - 1] == position)
		run->count--;
	else
		code_run_before(walk->code, position, run);
	add_fall_through(walk, &found);
	add_branches(walk, position, &found);
	/* A compiler would have put such code in place of the jump. So it has callers, far away. */
	if (found.count == 1 && found.likeliest[0].way == WAY_JUMP)
		add_predecessor(&found, NO_POSITION, WAY_CALL);
	return found;
}

static bool follow(struct path *path, struct predecessor predecessor)
{
	if (predecessor.way == WAY_CALL || path->length == PATH_LENGTH)
		return false;
	path->positions[path->length++] = (int16_t)predecessor.position;
	return true;
}

/* Extends the path as far as the next join, and returns the ways that meet there. */
static struct predecessors walk_to_join(struct walk *walk, struct path *path)
{
	for (;;) {
		const struct predecessors found =
			find_predecessors(walk, path->positions[path->length - 1]);

		if (found.count != 1)
			return found;
		if (!follow(path, found.likeliest[0]))
			return (struct predecessors){ 0 };
	}
}

void paths_find(const struct code *code, struct paths *paths)
{
	struct walk walk = { .code = code, .low = 1 };
	struct path *likely = &paths->likely;
	struct instruction interrupted;
	struct predecessors join;

	*paths = (struct paths){ .likely = { .positions = { (int16_t)code->ip }, .length = 1 } };
	/* Its registers have moved on by an amount that nothing tells. */
	if (code_decode(code, code->ip, &interrupted) && interrupted.interruptible) {
		likely->sure = 1;
		return;
	}
	join = walk_to_join(&walk, likely);
	likely->sure = likely->length;

	if (join.count == 2) {
		paths->other = *likely;
		if (follow(&paths->other, join.likeliest[1]))
			walk_to_join(&walk, &paths->other);
		else
			paths->other.length = 0;
	}
	while (join.count && follow(likely, join.likeliest[0])) {
		join = walk_to_join(&walk, likely);
		if (!paths->sure_unless_other)
			paths->sure_unless_other = likely->length;
	}
}
