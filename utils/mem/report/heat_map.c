/* SPDX-License-Identifier: BSD-3-Clause */
/* An object's samples by offset and time. */
#include "heat_map.h"

#include <stdlib.h>

#include "message.h"
#include "progress.h"
#include "reader.h"

enum {
	/* Cells finer than the source would leave stripes that the program never made. */
	FAULT_GRAIN = 4096,
	HARDWARE_GRAIN = 8,
};

static struct heat_map *new_heat_map(const struct profile *profile, const struct object *object)
{
	struct heat_map *map = must(calloc(1, sizeof(*map)));
	const uint64_t grain =
		profile->has_levels || profile->has_latency ? HARDWARE_GRAIN : FAULT_GRAIN;
	uint64_t last = object->highest_offset;

	/* Of stacks and mappings, most is never used. */
	if (object->kind != OBJECT_GLOBAL && object->kind != OBJECT_HEAP)
		map->first_offset = object->lowest_offset - object->lowest_offset % grain;
	else if (object->size > last)
		last = object->size - 1;
	map->row_bytes = ((last - map->first_offset) / HEAT_ROWS / grain + 1) * grain;
	map->rows = (size_t)((last - map->first_offset) / map->row_bytes + 1);
	map->column_time = profile->duration / HEAT_COLUMNS + 1;
	return map;
}

static void plot(const struct profile *profile, struct heat_map *map,
		 const struct sample_record *sample)
{
	const uint64_t row = (sample->offset - map->first_offset) / map->row_bytes;
	const uint64_t column = sample->time / map->column_time;

	if (row >= map->rows || column >= HEAT_COLUMNS)
		return;
	struct cell *cell = &map->cells[row][column];

	if (sample->source == EVFIT_SOURCE_FAULT && !profile->counts_first_touches)
		cell->has_first_touch = true;
	else
		cell->weight += (double)period_of(sample);
	if (cell->weight > map->heaviest)
		map->heaviest = cell->weight;
}

/* The file may have grown, or been replaced, since the profile was loaded. */
static void plot_input(const struct profile *profile, const struct input *input,
		       struct progress *progress)
{
	struct reader *reader = reader_open(input->path);
	struct record record;

	while (reader->position < input->bytes && reader_next(reader, &record)) {
		if (record.type == RECORD_SAMPLE && record.sample.object < input->objects.count) {
			struct heat_map *map = input->objects.items[record.sample.object]->heat_map;

			if (map)
				plot(profile, map, &record.sample);
		}
		progress_reach(progress, reader->position);
	}
	progress->finished += reader->position;
	reader_close(reader);
}

void draw_heat_maps(struct profile *profile, size_t count)
{
	struct progress progress = progress_begin("Drawing heat maps", profile);

	for (size_t i = 0; i < count && i < profile->objects.count; i++)
		profile->objects.items[i]->heat_map =
			new_heat_map(profile, profile->objects.items[i]);
	for (size_t i = 0; i < profile->inputs.count; i++)
		plot_input(profile, &profile->inputs.items[i], &progress);
	progress_end(&progress);
}
