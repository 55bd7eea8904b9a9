/* SPDX-License-Identifier: BSD-3-Clause */
/* An object's samples by offset and time. */
#include "heat_map.h"

#include <stdlib.h>
#include <sys/param.h>

#include "message.h"
#include "samples.h"

enum {
	/* Cells finer than the source would leave stripes that the program never made. */
	FAULT_GRAIN = 4096,
	ACCESS_GRAIN = 8,
};

static struct heat_map *new_heat_map(const struct profile *profile, const struct object *object)
{
	struct heat_map *map = must(calloc(1, sizeof(*map)));
	const uint64_t grain = profile->measure >= MEASURE_STORES ? ACCESS_GRAIN : FAULT_GRAIN;
	const uint64_t end =
		profile->phase.to ? MIN(profile->phase.to, profile->duration) : profile->duration;
	uint64_t last = object->highest_offset;

	/* Of stacks and mappings, most is never used. */
	if (object->kind != OBJECT_GLOBAL && object->kind != OBJECT_HEAP)
		map->first_offset = object->lowest_offset - object->lowest_offset % grain;
	else if (object->size > last)
		last = object->size - 1;
	map->row_bytes = ((last - map->first_offset) / HEAT_ROWS / grain + 1) * grain;
	map->rows = (size_t)((last - map->first_offset) / map->row_bytes + 1);
	map->first_time = profile->phase.from;
	map->column_time = (end - map->first_time) / HEAT_COLUMNS + 1;
	return map;
}

static void plot(const struct profile *profile, struct heat_map *map,
		 const struct sample_record *sample)
{
	const uint64_t row = (sample->offset - map->first_offset) / map->row_bytes;
	const uint64_t column = (sample->time - map->first_time) / map->column_time;

	if (row >= map->rows || column >= HEAT_COLUMNS)
		return;
	struct cell *cell = &map->cells[row][column];

	if (is_ranked(profile, sample))
		cell->weight += (double)period_of(sample);
	else if (sample->source == EVFIT_SOURCE_FAULT && !(sample->flags & SAMPLE_REFAULT))
		cell->has_first_touch = true;
	RAISE(map->heaviest, cell->weight);
}

static void plot_input(const struct profile *profile, const struct input *input,
		       struct progress *progress)
{
	struct samples samples = samples_open(input, progress);

	for (const struct sample_record *sample; (sample = samples_next(&samples));) {
		struct heat_map *map = input->objects.items[sample->object]->heat_map;

		if (map && !(sample->flags & SAMPLE_INEXACT) &&
		    in_phase(&profile->phase, sample->time))
			plot(profile, map, sample);
	}
	samples_close(&samples);
}

void draw_heat_maps(struct profile *profile, size_t count)
{
	struct progress progress = progress_begin("Drawing heat maps", profile);

	for (size_t i = 0; i < count && i < profile->objects.count; i++) {
		struct object *object = profile->objects.items[i];

		if (!object->is_folded && object->lowest_offset <= object->highest_offset)
			object->heat_map = new_heat_map(profile, object);
	}
	for (size_t i = 0; i < profile->inputs.count; i++)
		plot_input(profile, &profile->inputs.items[i], &progress);
	progress_end(&progress);
}
