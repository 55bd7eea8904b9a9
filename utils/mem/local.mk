# SPDX-License-Identifier: BSD-3-Clause
# evfit mem, evfit report, and the library that the first preloads.

noinst_LTLIBRARIES += utils/mem/libmem.la
utils_mem_libmem_la_SOURCES = \
	utils/elf_file.c utils/elf_file.h \
	utils/mem/format.c utils/mem/format.h utils/mem/labels.c utils/mem/labels.h \
	utils/mem/numbers.h utils/mem/table.c utils/mem/table.h \
	utils/mem/record/attribution.c utils/mem/record/attribution.h \
	utils/mem/record/blocks.c utils/mem/record/blocks.h \
	utils/mem/record/heap.c utils/mem/record/heap.h \
	utils/mem/record/heap_queue.c utils/mem/record/heap_queue.h \
	utils/mem/record/layouts.c utils/mem/record/layouts.h \
	utils/mem/record/declarations.c utils/mem/record/declarations.h \
	utils/mem/record/structures.c utils/mem/record/structures.h \
	utils/mem/record/module.c utils/mem/record/module.h \
	utils/mem/record/names.c utils/mem/record/names.h \
	utils/mem/record/nodes.c utils/mem/record/nodes.h \
	utils/mem/record/objects.c utils/mem/record/objects.h \
	utils/mem/record/output.c utils/mem/record/output.h \
	utils/mem/record/processes.c utils/mem/record/processes.h \
	utils/mem/record/ranges.c utils/mem/record/ranges.h \
	utils/mem/record/recorder.c utils/mem/record/recorder.h \
	utils/mem/record/scopes.h utils/mem/record/sites.c utils/mem/record/sites.h \
	utils/mem/record/source_lines.c utils/mem/record/source_lines.h \
	utils/mem/record/thinning.c utils/mem/record/thinning.h \
	utils/mem/record/source_text.c utils/mem/record/source_text.h \
	utils/mem/record/variables.c utils/mem/record/variables.h \
	utils/mem/record/writer.c utils/mem/record/writer.h
include utils/mem/report/local.mk
utils_mem_libmem_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/utils
utils_mem_libmem_la_CFLAGS = $(PRODUCT_CFLAGS)
utils_mem_libmem_la_LIBADD = src/libcommon.la $(LIBDW_LIBS) $(JANSSON_LIBS) -ldl -lm

utils_evfit_SOURCES += utils/mem/record/short_threads.c utils/mem/record/short_threads.h
utils_evfit_SOURCES += utils/mem/record/sampling.c utils/mem/record/sampling.h
utils_evfit_SOURCES += utils/mem/mem.c utils/mem/report.c
utils_evfit_LDADD += utils/mem/libmem.la

utils_evfit_SOURCES += utils/mem/record/heap_feed.c utils/mem/record/heap_feed.h
include utils/mem/heap/local.mk
