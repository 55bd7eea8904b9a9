/* SPDX-License-Identifier: BSD-3-Clause */
/* Finds which objects are arrays of structures, and writes their types. */
#include <config.h>

#include "layouts.h"

#ifdef HAVE_LIBDW

#include <stdlib.h>
#include <string.h>

#include "declarations.h"
#include "message.h"

enum {
	/* Debug information is read only for objects that have this many samples. */
	ENOUGH_SAMPLES = 4,
	/* Of an object's samples whose register has a type, these must agree on its layout. */
	AGREEING_PERCENT = 90,
	LONGEST_ARRAY_COOKIE = 64,
};

struct layouts {
	struct writer *writer;
	struct structures structures;
	struct declarations declarations;
	struct table objects, instructions, guesses;
	uint64_t written_types;
};

struct object {
	uint64_t samples, typed_samples;
	bool is_declared;
};

/* A layout that some samples' registers point to. */
struct guess {
	struct layout_record layout;
	struct structure *structure;
	const struct object *object;
	uint64_t samples, first_element;
	bool fills_object; /* so it is no header that other data follows */
};

struct layouts *layouts_new(struct writer *writer)
{
	struct layouts *layouts = must(calloc(1, sizeof(*layouts)));

	layouts->writer = writer;
	return layouts;
}

static void write_layout(struct layouts *layouts, struct layout_record layout,
			 struct structure *structure)
{
	if (structure->number == MISSING) {
		structure->number = layouts->written_types++;
		writer_put(layouts->writer,
			   &(struct record){ RECORD_TYPE, .data_type = structure->record });
		for (size_t i = 0; i < structure->fields.count; i++)
			writer_put(layouts->writer,
				   &(struct record){ RECORD_FIELD,
						     .field = structure->fields.items[i] });
	}
	layout.type = structure->number;
	writer_put(layouts->writer, &(struct record){ RECORD_LAYOUT, .layout = layout });
}

static const char *allocating_text(const struct occupant *occupant)
{
	const struct call_site *site = occupant->source;

	if (occupant->kind != OCCUPANT_BLOCK || !site->description.place.text)
		return "";
	return site->description.place.text;
}

/* As in malloc(sizeof(*header) + length). */
static bool has_trailer(const struct occupant *occupant)
{
	const char *size = strstr(allocating_text(occupant), "sizeof");

	return size && memchr(size, '+', strcspn(size, ";"));
}

/* What is left over must be the count that new[] keeps before the elements. */
static bool fits(const struct occupant *occupant, uint64_t left_over)
{
	if (left_over)
		return left_over % sizeof(size_t) == 0 && left_over <= LONGEST_ARRAY_COOKIE &&
		       strstr(allocating_text(occupant), "new ");
	return !has_trailer(occupant);
}

static bool write_declared(struct layouts *layouts, const struct occupant *occupant,
			   uint64_t object)
{
	struct declarations *declarations = &layouts->declarations;
	struct structure *structure = NULL;
	Dwarf_Die type;

	if (occupant->kind == OCCUPANT_GLOBAL
		    ? global_type(declarations, occupant->source, occupant->serial, &type)
		    : allocated_type(declarations, occupant->source, &type))
		structure = structure_of(&layouts->structures, type);
	if (!structure)
		return false;
	const uint64_t left_over = occupant->size % structure->record.size;

	if (!fits(occupant, left_over))
		return false;
	write_layout(layouts, (struct layout_record){ .object = object, .offset = left_over },
		     structure);
	return true;
}

static struct structure *structure_at(struct layouts *layouts, struct code code, uint32_t base)
{
	const uint64_t key[] = { (uintptr_t)code.module, code.address, base };
	bool added;
	struct structure **known =
		table_get(&layouts->instructions, key, sizeof(key), sizeof(void *), &added);

	if (added && code.module)
		*known = structure_in_register(&layouts->structures, code, base);
	return *known;
}

static void add_guess(struct layouts *layouts, struct guess guess, uint64_t object_size)
{
	const uint64_t key[] = { guess.layout.object, (uintptr_t)guess.structure,
				 guess.layout.offset };
	bool added;
	struct guess *known =
		table_get(&layouts->guesses, key, sizeof(key), sizeof(*known), &added);

	if (added)
		*known = guess;
	known->samples++;
	known->fills_object |= guess.first_element != known->first_element ||
			       object_size == guess.structure->record.size;
}

void layouts_see(struct layouts *layouts, const struct evfit_sample *sample, struct code code,
		 const struct occupant *occupant, uint64_t number)
{
	const bool has_declaration =
		occupant->kind == OCCUPANT_GLOBAL || occupant->kind == OCCUPANT_BLOCK;

	if (!has_declaration && occupant->kind != OCCUPANT_FILE &&
	    occupant->kind != OCCUPANT_ANONYMOUS)
		return;
	struct object *object =
		table_get(&layouts->objects, &number, sizeof(number), sizeof(*object), NULL);

	if (++object->samples == ENOUGH_SAMPLES && has_declaration)
		object->is_declared = write_declared(layouts, occupant, number);
	if (object->samples < ENOUGH_SAMPLES || object->is_declared ||
	    sample->source != EVFIT_SOURCE_TIME)
		return;
	struct structure *structure = structure_at(layouts, code, sample->base);
	const uint64_t element =
		sample->address - (uint64_t)sample->displacement - occupant->origin;

	if (!structure)
		return;
	object->typed_samples++;
	if (element < occupant->size)
		add_guess(layouts,
			  (struct guess){ .layout = { .object = number,
						      .offset = element % structure->record.size },
					  .structure = structure,
					  .object = object,
					  .first_element = element },
			  occupant->size);
}

void layouts_finish(struct layouts *layouts)
{
	const struct guess *guess;

	for (size_t cursor = 0; (guess = table_next(&layouts->guesses, &cursor));) {
		if (guess->fills_object && guess->samples >= ENOUGH_SAMPLES &&
		    100 * guess->samples >= AGREEING_PERCENT * guess->object->typed_samples)
			write_layout(layouts, guess->layout, guess->structure);
	}
	table_free(&layouts->objects);
	table_free(&layouts->instructions);
	table_free(&layouts->guesses);
	declarations_free(&layouts->declarations);
	structures_free(&layouts->structures);
	free(layouts);
}

#else

struct layouts *layouts_new(struct writer *writer)
{
	(void)writer;
	return NULL;
}

void layouts_see(struct layouts *layouts, const struct evfit_sample *sample, struct code code,
		 const struct occupant *occupant, uint64_t number)
{
	(void)layouts, (void)sample, (void)code, (void)occupant, (void)number;
}

void layouts_finish(struct layouts *layouts)
{
	(void)layouts;
}

#endif
