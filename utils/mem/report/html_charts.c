/* SPDX-License-Identifier: BSD-3-Clause */
/* The pictures of the HTML report, as inline SVG. */
#include <sys/param.h>

#include "columns.h"
#include "heat_map.h"
#include "html_parts.h"
#include "mem/labels.h"
#include "ranking.h"

enum {
	SHADES = 8,
	FIRST_TOUCH_SHADE = 0,
	NO_SHADE = -1,

	CELL_WIDTH = 6,
	PLOT_LEFT = 64,
	PLOT_TOP = 8,
	PLOT_WIDTH = CELL_WIDTH * HEAT_COLUMNS,
	PLOT_HEIGHT = 5 * HEAT_ROWS,
	AXIS_Y = PLOT_TOP + PLOT_HEIGHT + 15,
	LEGEND_Y = AXIS_Y + 22,
	SWATCH = 14,
	TICKS = 4,

	RANK_CHART_WIDTH = 400,
	RANK_CHART_HEIGHT = 30,
	FEWEST_COLUMNS = 24,
};

static int shade_of(const struct heat_map *map, const struct cell *cell)
{
	int shade = 1;

	if (cell->weight == 0)
		return cell->has_first_touch ? FIRST_TOUCH_SHADE : NO_SHADE;
	while (cell->weight * SHADES > map->heaviest * shade)
		shade++;
	return shade;
}

/* One path for all cells of a shade keeps the page small. Offset 0 is at the bottom. */
static void print_shade(FILE *out, const struct heat_map *map, int shade)
{
	fprintf(out, "<path class=\"h%d\" d=\"", shade);
	for (size_t row = 0; row < map->rows; row++) {
		for (size_t column = 0; column < HEAT_COLUMNS; column++) {
			const size_t start = column;

			while (column < HEAT_COLUMNS &&
			       shade_of(map, &map->cells[row][column]) == shade)
				column++;
			if (column > start)
				fprintf(out, "M%zu %zuH%zuv1H%zuz", start, map->rows - 1 - row,
					column, start);
		}
	}
	fputs("\"/>\n", out);
}

static void print_label(FILE *out, int x, int y, const char *anchor, const char *text)
{
	fprintf(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%s</text>", x, y, anchor, text);
}

static void print_axes(FILE *out, const struct heat_map *map)
{
	for (int tick = 0; tick <= TICKS; tick++) {
		const uint64_t offset =
			map->first_offset + map->row_bytes / TICKS * map->rows * (size_t)tick;
		const uint64_t time =
			map->first_time + map->column_time * (HEAT_COLUMNS / TICKS) * (size_t)tick;

		print_label(out, PLOT_LEFT - 6,
			    PLOT_TOP + PLOT_HEIGHT + 4 - PLOT_HEIGHT * tick / TICKS, "end",
			    size_label(offset).text);
		print_label(out, PLOT_LEFT + PLOT_WIDTH * tick / TICKS, AXIS_Y,
			    tick == TICKS ? "end"
			    : tick	  ? "middle"
					  : "start",
			    duration_label(time).text);
	}
}

static void print_swatch(FILE *out, int x, int shade)
{
	fprintf(out, "<rect class=\"h%d\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"10\"/>", shade, x,
		LEGEND_Y - 9, SWATCH);
}

static void print_legend(FILE *out, const struct profile *profile, const struct object *object)
{
	const struct label most = weight_label(profile, object->heat_map->heaviest);
	const int scale_x = PLOT_LEFT + 130;

	if (object->heat_map->heaviest > 0) {
		for (int shade = 1; shade <= SHADES; shade++)
			print_swatch(out, scale_x + (shade - 1) * SWATCH, shade);
		fprintf(out, "<text x=\"%d\" y=\"%d\">up to %s a cell</text>",
			scale_x + SHADES * SWATCH + 6, LEGEND_Y, most.text);
	}
	if (is_ranking(profile) && shows_first_touches(profile)) {
		print_swatch(out, PLOT_LEFT, FIRST_TOUCH_SHADE);
		print_label(out, PLOT_LEFT + SWATCH + 6, LEGEND_Y, "start", "first touch only");
	}
	print_label(out, PLOT_LEFT + PLOT_WIDTH, LEGEND_Y, "end",
		    object->kind == OBJECT_STACK ? "depth by time" : "offset by time");
}

void print_heat_map(FILE *out, const struct profile *profile, const struct object *object)
{
	const struct heat_map *map = object->heat_map;

	fprintf(out,
		"<svg class=\"heat\" role=\"img\" aria-label=\"Heat map of the samples by address "
		"and time\" viewBox=\"0 0 %d %d\">\n",
		PLOT_LEFT + PLOT_WIDTH, LEGEND_Y + 4);
	fprintf(out,
		"<g shape-rendering=\"crispEdges\" transform=\"translate(%d %d) scale(%d %.4f)\">"
		"<rect class=\"plot\" width=\"%d\" height=\"%zu\"/>\n",
		PLOT_LEFT, PLOT_TOP, CELL_WIDTH, PLOT_HEIGHT / (double)map->rows, HEAT_COLUMNS,
		map->rows);
	for (int shade = 0; shade <= SHADES; shade++)
		print_shade(out, map, shade);
	fputs("</g>\n", out);
	print_axes(out, map);
	print_legend(out, profile, object);
	fputs("</svg>\n", out);
}

void print_rank_chart(FILE *out, const struct profile *profile, const struct object *object)
{
	const double highest = spread_of(profile, object).highest;
	const double step = RANK_CHART_WIDTH / (double)MAX(profile->inputs.count, FEWEST_COLUMNS);

	fprintf(out, "<svg role=\"img\" aria-label=\"Samples in each rank\" viewBox=\"0 0 %d %d\">",
		RANK_CHART_WIDTH, RANK_CHART_HEIGHT);
	fprintf(out, "<rect class=\"plot\" width=\"%.0f\" height=\"100%%\"/>\n",
		step * (double)profile->inputs.count);
	for (size_t i = 0; i < object->ranks.count; i++) {
		const struct part *share = &object->ranks.items[i];
		const double height =
			RANK_CHART_HEIGHT * percent(share->tally.weight, highest) / 100;

		fprintf(out,
			"<rect class=\"column\" x=\"%.2f\" y=\"%.1f\" width=\"%.2f\" "
			"height=\"%.1f\">"
			"<title>%s: %s</title></rect>\n",
			step * ((double)share->number + 0.08), RANK_CHART_HEIGHT - height,
			step * 0.84, height,
			rank_label(&profile->inputs.items[share->number].run).text,
			weight_label(profile, share->tally.weight).text);
	}
	fputs("</svg>\n", out);
}
