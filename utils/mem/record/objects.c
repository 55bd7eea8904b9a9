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

uint64_t objects_place(struct objects *objects, struct code code)
{
	bool added;
	uint64_t *number =
		table_get(&objects->places, &code, sizeof(code), sizeof(*number), &added);

	if (added)
		*number = write_place(objects, describe_code(&objects->texts, code));
	return *number;
}

static void write_block(struct objects *objects, const struct occupant *block)
{
	const struct site_description *site =
		describe_site(&objects->texts, objects->processes, block->source);
	char call[32] = "", number[48] = "";

	if (site->call > 1)
		snprintf(call, sizeof(call), " call %" PRIu64, site->call);
	if (block->serial > 1)
		snprintf(number, sizeof(number), " #%" PRIu64 "%s", block->serial,
			 block->serial > BLOCKS_TOLD_APART ? " and later" : "");

	char *name = format_text("%s%s%s", site->label, call, number);
	const struct object_record object = { OBJECT_HEAP,
					      block->serial,
					      write_place(objects, site->place),
					      name,
					      site->place.module,
					      site->callers,
					      "",
					      0 };

	writer_put(objects->writer, &(struct record){ RECORD_OBJECT, .object = object });
	free(name);
}

static char *name_of(const struct occupant *occupant)
{
	struct module *module = occupant->source;
	const uint64_t serial = occupant->serial;

	switch (occupant->kind) {
	case OCCUPANT_GLOBAL:
		return readable_name(module_symbol(module, serial)->name);
	case OCCUPANT_IMAGE:
		return format_text("code and unnamed data of %s", basename(module->path));
	case OCCUPANT_FILE:
		return format_text("%s", module->path);
	case OCCUPANT_STACK:
		return serial ? format_text("stack of thread %" PRIu64, serial)
			      : format_text("stack of the main thread");
	case OCCUPANT_BREAK:
		return format_text("small and untracked heap blocks");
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
		[OCCUPANT_STACK] = OBJECT_STACK, [OCCUPANT_GLOBAL] = OBJECT_GLOBAL,
		[OCCUPANT_IMAGE] = OBJECT_FILE,	 [OCCUPANT_FILE] = OBJECT_FILE,
		[OCCUPANT_BREAK] = OBJECT_HEAP,	 [OCCUPANT_ANONYMOUS] = OBJECT_ANONYMOUS,
	};
	const struct module *module = occupant->source;
	char *name = name_of(occupant);
	const struct object_record object = { kinds[occupant->kind],
					      occupant->serial,
					      MISSING,
					      name,
					      module ? module->path : "",
					      "",
					      "",
					      0 };

	writer_put(objects->writer, &(struct record){ RECORD_OBJECT, .object = object });
	free(name);
}

uint64_t objects_number(struct objects *objects, const struct occupant *occupant)
{
	const uint64_t key[] = { occupant->kind, occupant->serial, (uintptr_t)occupant->source };
	bool added;
	struct size_record *known =
		table_get(&objects->numbers, key, sizeof(key), sizeof(*known), &added);

	if (added) {
		known->object = objects->numbers.count - 1;
		(occupant->kind == OCCUPANT_BLOCK ? write_block : write_object)(objects, occupant);
	}
	if (occupant->size > known->size) {
		known->size = occupant->size;
		writer_put(objects->writer, &(struct record){ RECORD_SIZE, .size = *known });
	}
	return known->object;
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
	note_untracked(objects);
	table_free(&objects->texts);
	table_free(&objects->places);
	table_free(&objects->numbers);
}
