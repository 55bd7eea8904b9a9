/* SPDX-License-Identifier: BSD-3-Clause */
/* Walks backwards through code, over the branches that the window shows. */
#include "access/path.h"

#include "access/idiom.h"

#include <sys/param.h>

enum {
	TARGET_RANGE = 192,
	MAX_PREDECESSORS = 2,
	USUAL_LENGTH = 28,
	LEAST_RUN = 4, /* enough to see past padding */
};

struct walk {
	const struct code *code;
	struct run run; /* what lies before the current instruction */
	struct edges edges;
	int max_length;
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
	struct predecessor earliest;
	int count; /* of all that there are */
};

static const struct edges *edges_around(struct walk *walk, int target)
{
	struct edges *edges = &walk->edges;

	if (edges->low == edges->high || !edges_want(edges, target)) {
		edges->low = target - TARGET_RANGE;
		edges->high = target + TARGET_RANGE;
		edges->count = 0;
		walk->code->decoder->find_edges(walk->code->bytes, walk->code->size, edges);
	}
	return edges;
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
	if (found->count == 0 || position < found->earliest.position)
		found->earliest = new;
	found->count++;
}

static void add_branches(struct walk *walk, int target, struct predecessors *found)
{
	const struct edges *edges = edges_around(walk, target);

	for (int i = 0; i < edges->count; i++) {
		struct instruction branch;
		int source;

		if (edges->targets[i] != target)
			continue;
		source = code_instruction_at(walk->code, edges->sources[i], target);
		if (!code_decode(walk->code, source, &branch) || source + branch.target != target)
			continue;
		if (branch.flow == FLOW_CALL)
			add_predecessor(found, source, WAY_CALL);
		else if (branch.flow == FLOW_JUMP && !idiom_is_loop(walk->code, target, source))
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
		if (before.latency == LATENCY_PADDING || before.pattern) {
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

	if (run->count > LEAST_RUN && run->positions[run->count - 1] == position)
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

static bool follow(const struct walk *walk, struct path *path, struct predecessor predecessor)
{
	if (predecessor.way == WAY_CALL || path->length >= walk->max_length)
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
		if (!follow(walk, path, found.likeliest[0]))
			return (struct predecessors){ 0 };
	}
}

/* If the path has come round to the interrupted instruction, lets it go on round. */
static bool goes_round(struct path *path)
{
	for (int turn = 1; turn < path->length; turn++) {
		if (path->positions[turn] != path->positions[0])
			continue;
		for (; path->length < USUAL_LENGTH; path->length++)
			path->positions[path->length] = path->positions[path->length - turn];
		return true;
	}
	return false;
}

static void take_other_way(struct walk *walk, const struct predecessors *join, struct paths *paths)
{
	paths->other = paths->usual;
	if (join->count == 2 && follow(walk, &paths->other, join->likeliest[1]))
		walk_to_join(walk, &paths->other);
	else
		paths->other.length = 0;
}

void paths_find(const struct code *code, struct paths *paths)
{
	struct walk walk = { .code = code, .max_length = USUAL_LENGTH };
	struct path *usual = &paths->usual;
	struct instruction interrupted;
	struct predecessors join;

	*paths = (struct paths){ .usual = { { (int16_t)code->ip }, 1, 1, 1 } };
	/* Its registers may have moved on, by an amount that nothing tells. */
	if (!code_decode(code, code->ip, &interrupted) || interrupted.interruptible)
		return;
	join = walk_to_join(&walk, usual);
	usual->sure = usual->length;
	usual->likely = 0;
	take_other_way(&walk, &join, paths);

	for (int join_count = 1; join.count && follow(&walk, usual, join.likeliest[0]);
	     join_count++) {
		if (!usual->likely && join.likeliest[0].way != WAY_LOOP)
			usual->likely = MAX(usual->length - 1, 2);
		join = walk_to_join(&walk, usual);
		if (!paths->sure_unless_other)
			paths->sure_unless_other = usual->length;
		if (goes_round(usual)) {
			/* With no choice inside it, any way into a loop is a loop's. */
			if (join_count == 1)
				usual->likely = 0;
			break;
		}
	}
	if (!usual->likely)
		usual->likely = usual->length;
}

void path_to_entry(const struct code *code, struct path *path)
{
	struct walk walk = { .code = code, .max_length = PATH_LENGTH };
	struct predecessors join;

	do
		join = walk_to_join(&walk, path);
	while (join.count && follow(&walk, path, join.earliest));
}
