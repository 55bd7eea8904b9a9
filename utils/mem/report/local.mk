# SPDX-License-Identifier: BSD-3-Clause
# What evfit report reads, adds up and shows.

utils_mem_libmem_la_SOURCES += \
	utils/mem/report/as_html.c \
	utils/mem/report/as_json.c \
	utils/mem/report/as_text.c \
	utils/mem/report/columns.c utils/mem/report/columns.h \
	utils/mem/report/counts.c utils/mem/report/counts.h \
	utils/mem/report/counts_output.c utils/mem/report/counts_output.h \
	utils/mem/report/details.c utils/mem/report/details.h \
	utils/mem/report/difference.c utils/mem/report/difference.h \
	utils/mem/report/difference_output.c utils/mem/report/difference_output.h \
	utils/mem/report/directory.c utils/mem/report/directory.h \
	utils/mem/report/fields.c utils/mem/report/fields.h \
	utils/mem/report/folding.c utils/mem/report/folding.h \
	utils/mem/report/grid.c utils/mem/report/grid.h \
	utils/mem/report/heat_map.c utils/mem/report/heat_map.h \
	utils/mem/report/html.c utils/mem/report/html.h \
	utils/mem/report/html_charts.c \
	utils/mem/report/html_parts.h \
	utils/mem/report/html_style.c \
	utils/mem/report/object_names.c utils/mem/report/object_names.h \
	utils/mem/report/profile.c utils/mem/report/profile.h \
	utils/mem/report/progress.c utils/mem/report/progress.h \
	utils/mem/report/prose.c utils/mem/report/prose.h \
	utils/mem/report/ranking.c utils/mem/report/ranking.h \
	utils/mem/report/reader.c utils/mem/report/reader.h \
	utils/mem/report/region_data.c utils/mem/report/region_data.h \
	utils/mem/report/region_figures.c utils/mem/report/region_figures.h \
	utils/mem/report/region_grids.c utils/mem/report/region_grids.h \
	utils/mem/report/region_input.c utils/mem/report/region_input.h \
	utils/mem/report/region_table.c utils/mem/report/region_table.h \
	utils/mem/report/render.h \
	utils/mem/report/runs.c utils/mem/report/runs.h \
	utils/mem/report/samples.c utils/mem/report/samples.h \
	utils/mem/report/sharing.c utils/mem/report/sharing.h \
	utils/mem/report/summary.c utils/mem/report/summary.h \
	utils/mem/report/survey.c utils/mem/report/survey.h \
	utils/mem/report/tally.c utils/mem/report/tally.h \
	utils/mem/report/text.c utils/mem/report/text.h \
	utils/mem/report/weighing.c utils/mem/report/weighing.h
