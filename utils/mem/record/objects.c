/* SPDX-License-Identifier: BSD-3-Clause */
/* Numbers objects and places, and writes each with its name when it first comes up. */
#include "objects.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "message.h"
#include "names.h"
#include "sites.h"

static uint64_t write_place(struct objects *objects, struct place_record place)
{
	writer_put(objects->writer, &(struct record){ RECORD_PLACE, .place = place });
	return objects->place_count++;
}

uint64_t objects_place(struct objects *objects, struct code code, struct code caller)
{
	struct sites *sites = &objects->processes->sites;
	struct code key[] = { code, { 0 } };
	bool added;

	if (caller.module && serves_callers(sites, code))
		key[1] = caller;

	uint64_t *number = table_get(&objects->places, key, sizeof(key), sizeof(*number), &added);

	if (added)
		*number = write_place(objects, describe_code(sites, code, key[1]));
	return *number;
}

static void write_block(struct objects *objects, const struct site_description *site,
			uint64_t serial)
{
	struct object_record object = {
		.kind = OBJECT_HEAP,
		.serial = serial,
		.site = MISSING,
		.name = site->name,
		.module = site->place.module,
		.callers = site->callers,
		.variable = site->variable,
		.stack = site->stack,
	};

	if (site->place.module)
		object.site = write_place(objects, site->place);
	writer_put(objects->writer, &(struct record){ RECORD_OBJECT, .object = object });
}

static char *name_of(const struct occupant *occupant)
{
	struct module *module = occupant->source;
	const uint64_t serial = occupant->serial;

	switch (occupant->kind) {
	case OCCUPANT_GLOBAL:
		return readable_name(module_symbol(module, serial)->name);
	case OCCUPANT_THREAD_LOCAL:
		return format_text("thread-local data of %s", basename(module->path));
	case OCCUPANT_IMAGE:
		return format_text("code and unnamed data of %s", basename(module->path));
	case OCCUPANT_FILE:
		return format_text("%s", module->path);
	case OCCUPANT_STACK:
		return serial ? format_text("stack of thread %" PRIu64, serial)
			      : format_text("stack of the main thread");
	case OCCUPANT_BREAK:
		return format_text("short-lived and untracked heap blocks");
	case OCCUPANT_ANONYMOUS:
		return serial ? format_text("anonymous mapping #%" PRIu64, serial)
			      : format_text("other anonymous memory");
	case OCCUPANT_SHARED_PAGE:
		return format_text("pages that small objects share");
	case OCCUPANT_NO_ADDRESS:
		return format_text("samples without an address");
	default:
		return format_text("unknown memory");
	}
}

static void write_object(struct objects *objects, const struct occupant *occupant)
{
	static const enum object_kind kinds[] = {
		[OCCUPANT_STACK] = OBJECT_STACK,	 [OCCUPANT_GLOBAL] = OBJECT_GLOBAL,
		[OCCUPANT_THREAD_LOCAL] = OBJECT_GLOBAL, [OCCUPANT_IMAGE] = OBJECT_FILE,
		[OCCUPANT_FILE] = OBJECT_FILE,		 [OCCUPANT_BREAK] = OBJECT_HEAP,
		[OCCUPANT_ANONYMOUS] = OBJECT_ANONYMOUS,
	};
	const struct module *module = occupant->source;
	char *name = name_of(occupant);
	const struct object_record object = {
		.kind = kinds[occupant->kind],
		.serial = occupant->serial,
		.site = MISSING,
		.name = name,
		.module = module ? module->path : "",
	};

	writer_put(objects->writer, &(struct record){ RECORD_OBJECT, .object = object });
	free(name);
}

/* Returns its size so far. All the stacks that lead into a pool make one object. */
static struct size_record *object_of(struct objects *objects, const struct occupant *occupant)
{
	uint64_t key[] = { occupant->kind, occupant->serial, (uintptr_t)occupant->source };
	const struct site_description *site = NULL;
	bool added;

	if (occupant->kind == OCCUPANT_BLOCK)
		site = describe_site(&objects->processes->sites, occupant->source);
	if (site && site->is_pool) {
		key[1] = 0;
		key[2] = (uintptr_t)site->name;
	}

	struct size_record *object =
		table_get(&objects->numbers, key, sizeof(key), sizeof(*object), &added);

	if (!added)
		return object;
	object->object = objects->numbers.count - 1;
	if (site)
		write_block(objects, site, key[1]);
	else
		write_object(objects, occupant);
	return object;
}

struct part {
	struct size_record *object;
	uint64_t size;
};

uint64_t objects_number(struct objects *objects, const struct occupant *occupant)
{
	const uint64_t key[] = { occupant->kind, occupant->serial, (uintptr_t)occupant->source };
	const uint64_t size = occupant->total > occupant->size ? occupant->total : occupant->size;
	struct part *part = table_get(&objects->parts, key, sizeof(key), sizeof(*part), NULL);

	if (!part->object)
		part->object = object_of(objects, occupant);
	if (size > part->size) {
		part->object->size += size - part->size;
		part->size = size;
		writer_put(objects->writer, &(struct record){ RECORD_SIZE, .size = *part->object });
	}
	return part->object->object;
}

/* An object may have grown since its last sample. */
static void write_last_sizes(struct objects *objects)
{
	const struct groups *groups = &objects->processes->groups;

	for (size_t i = 0; i < groups->all.count; i++) {
		const struct group *group = &groups->all.items[i];
		const uint64_t key[] = { OCCUPANT_BLOCK, group->serial, (uintptr_t)group->site };
		const struct part *part =
			table_get(&objects->parts, key, sizeof(key), sizeof(*part), NULL);

		if (part->object)
			objects_number(objects, &(struct occupant){ OCCUPANT_BLOCK, group->serial,
								    .total = group->most_bytes,
								    .source = group->site });
	}
}

/* If none loaded it, heap_feed_close() says so. */
static void note_untracked(struct objects *objects)
{
	const struct processes *processes = objects->processes;
	const char *command;

	for (size_t cursor = 0;
	     processes->any_tracked && (command = table_next(&processes->untracked, &cursor));) {
		char *text = format_text(
			"'%s' did not load evfit's preload library, being static or run without "
			"LD_PRELOAD, so its heap blocks and threads' stacks have no names.",
			command);

		writer_note(objects->writer, text);
		free(text);
	}
}

void objects_finish(struct objects *objects)
{
	write_last_sizes(objects);
	note_untracked(objects);
	table_free(&objects->places);
	table_free(&objects->numbers);
	table_free(&objects->parts);
}
