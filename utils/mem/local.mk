# SPDX-License-Identifier: BSD-3-Clause
# evfit mem, evfit report, and the library that the first preloads.

noinst_LTLIBRARIES += utils/mem/libmem.la
utils_mem_libmem_la_SOURCES = \
	utils/mem/format.c utils/mem/format.h utils/mem/labels.c utils/mem/labels.h \
	utils/mem/numbers.h utils/mem/table.c utils/mem/table.h \
	utils/mem/record/attribution.c utils/mem/record/attribution.h \
	utils/mem/record/heap_feed.c utils/mem/record/heap_feed.h \
	utils/mem/record/module.c utils/mem/record/module.h \
	utils/mem/record/names.c utils/mem/record/names.h \
	utils/mem/record/nodes.c utils/mem/record/nodes.h \
	utils/mem/record/objects.c utils/mem/record/objects.h \
	utils/mem/record/output.c utils/mem/record/output.h \
	utils/mem/record/processes.c utils/mem/record/processes.h \
	utils/mem/record/ranges.c utils/mem/record/ranges.h \
	utils/mem/record/recorder.c utils/mem/record/recorder.h \
	utils/mem/record/sites.c utils/mem/record/sites.h \
	utils/mem/record/source_lines.c utils/mem/record/source_lines.h \
	utils/mem/record/thinning.c utils/mem/record/thinning.h \
	utils/mem/record/writer.c utils/mem/record/writer.h
include utils/mem/report/local.mk
utils_mem_libmem_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/utils
utils_mem_libmem_la_CFLAGS = $(PRODUCT_CFLAGS)
utils_mem_libmem_la_LIBADD = src/libcommon.la $(LIBDW_LIBS) $(JANSSON_LIBS) -ldl -lm

utils_evfit_SOURCES += utils/mem/record/sampling.c utils/mem/record/sampling.h
utils_evfit_SOURCES += utils/mem/mem.c utils/mem/report.c
utils_evfit_LDADD += utils/mem/libmem.la

heap_sources = utils/mem/heap/channel.h utils/mem/heap/interpose.c utils/mem/heap/tracker.c \
	utils/mem/heap/tracker.h
preload_DATA += lib/evfit/libevfit-heap.so
EXTRA_DIST += $(heap_sources)

# It has its own copy of the unwinder: libgcc_s may be missing, or may be the one that is calling
# malloc() under its lock.
lib/evfit/libevfit-heap.so: $(heap_sources) papi/configured
	$(link_preload) -fvisibility=hidden -fasynchronous-unwind-tables -static-libgcc -Wl,-z,now -ldl
