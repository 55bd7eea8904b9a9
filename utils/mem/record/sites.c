/* SPDX-License-Identifier: BSD-3-Clause */
/* Describes code addresses and call sites in the terms of the program's source. */
#include "sites.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mem/labels.h"
#include "message.h"
#include "names.h"
#include "source_text.h"
#include "variables.h"

enum {
	/* A pool may get its memory through this many functions of the program's. */
	WRAPPERS_IN_A_POOL = 2,
	/* The calls of one statement come soon after each other. */
	SITES_OF_A_STATEMENT = 64,
};

/* A function on a stack, inlined or not. */
struct frame {
	struct code code;
	const struct source_line *line;
};

typedef ARRAY(struct frame) frame_list;

/* What is known of a code address. */
struct line_list {
	struct source_line *items; /* at least one, the innermost first */
	size_t count;
	bool serves_callers;
};

static const char *take(struct sites *sites, char *text)
{
	const char *kept = table_intern(&sites->texts, text);

	free(text);
	return kept;
}

static void enlist(struct sites *sites, struct call_site *site)
{
	site->number = sites->in_order.count;
	*APPEND(&sites->in_order) = site;
}

struct call_site *site_of_frames(struct sites *sites, const struct code *frames, size_t depth)
{
	const size_t size = depth * sizeof(*frames);
	bool added;
	struct call_site *site =
		table_get(&sites->by_frames, frames, size, sizeof(*site) + size, &added);

	if (added) {
		site->depth = depth;
		memcpy(site->frames, frames, size);
		enlist(sites, site);
	}
	return site;
}

struct call_site *site_of_name(struct sites *sites, const char *name)
{
	bool added;
	struct call_site *site =
		table_get(&sites->by_name, name, strlen(name), sizeof(*site), &added);

	if (added) {
		site->given_name = table_intern(&sites->texts, name);
		enlist(sites, site);
	}
	return site;
}

static bool is_in_runtime(struct code code)
{
	return code.module && is_runtime_library(code.module->path);
}

static const struct line_list *lines_at(struct sites *sites, struct code code)
{
	bool added;
	struct line_list *known =
		table_get(&sites->lines, &code, sizeof(code), sizeof(*known), &added);

	if (added) {
		struct source_line lines[INLINE_DEPTH] = { { .function = "", .file = "" } };

		known->count = code.module ? source_lines(code.module, code.address, lines) : 1;
		known->items = must(calloc(known->count, sizeof(lines[0])));
		memcpy(known->items, lines, known->count * sizeof(lines[0]));
		known->serves_callers =
			is_in_runtime(code) || string_function(lines[known->count - 1].function);
	}
	return known;
}

static struct place_record describe(struct sites *sites, struct frame frame)
{
	return (struct place_record){
		.address = frame.code.address,
		.line = frame.line->line,
		.function = take(sites, readable_name(frame.line->function)),
		.file = frame.line->file,
		.module = frame.code.module ? frame.code.module->path : "",
		.text = "",
		.callee = "",
	};
}

static const struct source_file *file_of(struct sites *sites, struct frame frame)
{
	return source_file_of(&sites->files, frame.code.module, frame.line);
}

static struct place_record describe_with_text(struct sites *sites, struct frame frame)
{
	struct place_record place = describe(sites, frame);
	const struct source_file *file = file_of(sites, frame);

	if (file)
		place.text = take(sites, source_file_line(file, place.line));
	return place;
}

/* An inlined std::vector::operator[] says less than the line that used it. */
static struct frame own_frame_at(struct sites *sites, struct code code)
{
	const struct line_list *lines = lines_at(sites, code);
	size_t chosen = 0;

	while (chosen + 1 < lines->count && is_runtime_code(&lines->items[chosen]))
		chosen++;
	return (struct frame){ code, &lines->items[chosen] };
}

bool serves_callers(struct sites *sites, struct code code)
{
	return lines_at(sites, code)->serves_callers;
}

struct place_record describe_code(struct sites *sites, struct code code, struct code caller)
{
	const struct frame frame = own_frame_at(sites, code);
	const char *helper = string_function(frame.line->function);

	if (!caller.module || is_in_runtime(caller))
		return describe_with_text(sites, frame);

	struct place_record place = describe_with_text(sites, own_frame_at(sites, caller));

	if (helper)
		place.callee = helper;
	else if (*frame.line->function)
		place.callee = take(sites, readable_name(frame.line->function));
	else
		place.callee = basename(code.module->path);
	return place;
}

static frame_list frames_of(struct sites *sites, const struct call_site *site)
{
	frame_list frames = { 0 };

	for (size_t depth = 0; depth < site->depth; depth++) {
		const struct line_list *lines = lines_at(sites, site->frames[depth]);

		for (size_t i = 0; i < lines->count; i++)
			*APPEND(&frames) = (struct frame){ site->frames[depth], &lines->items[i] };
	}
	return frames;
}

static bool is_in_program(struct frame frame)
{
	return frame.code.module && !is_in_runtime(frame.code) &&
	       strcmp(frame.line->function, "_start") != 0;
}

static bool is_own(struct frame frame)
{
	return is_in_program(frame) && !is_runtime_code(frame.line);
}

static frame_list select_frames(const frame_list *frames, bool (*wanted)(struct frame))
{
	frame_list selected = { 0 };

	for (size_t i = 0; i < frames->count; i++) {
		if (wanted(frames->items[i]))
			*APPEND(&selected) = frames->items[i];
	}
	return selected;
}

/* FNV-1a. */
static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
	return hash;
}

static uint64_t hash_text(const char *text)
{
	return hash_bytes(0xcbf29ce484222325, text, strlen(text));
}

static uint64_t hash_frames(const struct call_site *site)
{
	uint64_t hash = hash_text("");

	for (size_t i = 0; i < site->depth; i++) {
		const struct code code = site->frames[i];
		const char *file = code.module ? basename(code.module->path) : "";

		hash = hash_bytes(hash, file, strlen(file));
		hash = hash_bytes(hash, &code.address, sizeof(code.address));
	}
	return hash;
}

/* Whoever asked when the pool ran dry owns only a part of what it then took. NULL if none. */
static const struct frame *find_pool(const struct call_site *site, const frame_list *frames)
{
	const struct module *innermost = site->frames[0].module;
	size_t wrappers = 0;

	if (site->maps && innermost && maps_only_pools(innermost->path))
		return frames->items;
	for (size_t i = 0; i < frames->count && wrappers <= WRAPPERS_IN_A_POOL; i++) {
		const struct frame *frame = &frames->items[i];

		if (frame->code.module && is_pool(frame->code.module->path, frame->line->function))
			return frame;
		wrappers += is_own(*frame);
	}
	return NULL;
}

static void describe_pool(struct sites *sites, struct site_description *description,
			  struct frame pool)
{
	const char *path = pool.code.module->path;

	if (is_allocator(path)) {
		description->name =
			take(sites,
			     format_text("short-lived and untracked blocks of %s", basename(path)));
	} else {
		description->place = describe_with_text(sites, pool);
		description->name = take(sites, place_label(&description->place));
		description->variable = "pool";
	}
	description->stack = hash_text(description->name);
	description->is_pool = true;
}

static bool is_same_statement(struct sites *sites, const struct call_site *a,
			      const struct call_site *b)
{
	if (!a->depth || a->depth != b->depth || a->frames[0].module != b->frames[0].module ||
	    memcmp(a->frames + 1, b->frames + 1, (a->depth - 1) * sizeof(a->frames[0])) != 0)
		return false;
	const struct line_list *ours = lines_at(sites, a->frames[0]),
			       *theirs = lines_at(sites, b->frames[0]);

	for (size_t i = 0; ours->count == theirs->count && i < ours->count; i++) {
		if (ours->items[i].line != theirs->items[i].line ||
		    strcmp(ours->items[i].file, theirs->items[i].file) != 0)
			return false;
	}
	return ours->count == theirs->count;
}

/* Fortran compilers give no column, but allocate(a(n), b(n)) makes its calls in order. */
static struct variable allocated_variable(struct sites *sites, const struct call_site *site,
					  const char *text, const char *line)
{
	size_t call = 0, calls = 0;
	size_t i = site->number > SITES_OF_A_STATEMENT ? site->number - SITES_OF_A_STATEMENT : 0;

	for (; i < sites->in_order.count && i < site->number + SITES_OF_A_STATEMENT; i++) {
		calls += is_same_statement(sites, site, sites->in_order.items[i]);
		if (i == site->number)
			call = calls;
	}
	return fortran_variable(text, line, call, calls);
}

static struct variable variable_at(struct sites *sites, const struct call_site *site,
				   struct frame frame)
{
	const struct source_file *file = file_of(sites, frame);
	const uint64_t column = frame.line->column;

	if (!file) {
		const char *name = NULL;

		if (frame.line == lines_at(sites, frame.code)->items)
			name = result_variable(frame.code.module, frame.code.address,
					       frame.line->line);
		return (struct variable){ name ? must(strdup(name)) : NULL, false };
	}
	const char *line = file->text + file->starts.items[frame.line->line - 1];

	if (is_fortran(frame.line->file))
		return allocated_variable(sites, site, file->text, line);
	if (column && column <= strcspn(line, "\n"))
		return c_variable(file->text, line + column - 1);
	return (struct variable){ 0 };
}

/* Follows the block outwards for as long as functions only return it. */
static const char *find_variable(struct sites *sites, const struct call_site *site,
				 const frame_list *own)
{
	const char *name = "";

	/* What the C library allocates, as for printf(), is not what it returns. */
	if (site->frames[0].module && is_c_library(site->frames[0].module->path))
		return name;
	for (size_t i = 0; i < own->count; i++) {
		const struct variable variable = variable_at(sites, site, own->items[i]);
		const bool is_wrapper =
			!variable.name && strcasestr(own->items[i].line->function, "alloc");

		if (variable.name)
			name = take(sites, variable.name);
		if (!variable.is_returned && !is_wrapper)
			break;
	}
	return name;
}

static const char *list_callers(struct sites *sites, const frame_list *own)
{
	char *text;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	for (size_t i = 1; i < own->count; i++) {
		const struct place_record place = describe(sites, own->items[i]);
		char *label = place_label(&place);
		const bool fits = (size_t)ftell(out) + strlen(label) < TEXT_MAX;

		if (fits)
			fprintf(out, "%s%s", i > 1 ? "\n" : "", label);
		free(label);
		if (!fits)
			break;
	}
	fclose(out);
	return take(sites, must(text));
}

static void describe_stack(struct sites *sites, struct call_site *site, const frame_list *frames)
{
	struct site_description *description = &site->description;
	frame_list own = select_frames(frames, is_own);

	/* The program's code may be inlined, with no record of it, into a function of std's. */
	if (!own.count)
		own = select_frames(frames, is_in_program);

	const struct frame first = own.count ? own.items[0] : own_frame_at(sites, site->frames[0]);

	description->call = first.code;
	description->place = describe_with_text(sites, first);
	description->name = take(sites, place_label(&description->place));
	description->callers = list_callers(sites, &own);
	description->variable = find_variable(sites, site, &own);
	description->stack = hash_frames(site);
	free(own.items);
}

const struct site_description *describe_site(struct sites *sites, struct call_site *site)
{
	struct site_description *description = &site->description;

	if (description->name)
		return description;
	description->callers = description->variable = "";
	if (site->given_name) {
		description->name = site->given_name;
		description->stack = hash_text(site->given_name);
		return description;
	}
	frame_list frames = frames_of(sites, site);
	const struct frame *pool = find_pool(site, &frames);

	if (pool)
		describe_pool(sites, description, *pool);
	else
		describe_stack(sites, site, &frames);
	free(frames.items);
	return description;
}

void sites_free(struct sites *sites)
{
	struct line_list *lines;

	for (size_t cursor = 0; (lines = table_next(&sites->lines, &cursor));)
		free(lines->items);
	table_free(&sites->lines);
	table_free(&sites->by_frames);
	table_free(&sites->by_name);
	table_free(&sites->texts);
	source_files_free(&sites->files);
	free(sites->in_order.items);
}
