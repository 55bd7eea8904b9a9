# SPDX-License-Identifier: BSD-3-Clause
# The sources of libevfit. Each folder includes only those above it.

include_HEADERS += src/evfit.h
noinst_HEADERS += src/evfit_private.h
EXTRA_DIST += src/libevfit.map

# The component and the command each have a copy of these, so they keep no state and use only the
# public header. components/evfit/Rules.evfit lists them too.
src_libcommon_la_SOURCES = \
	src/base/cpus.c src/base/cpus.h \
	src/base/directory.c src/base/directory.h \
	src/base/json.c src/base/json.h \
	src/base/rank.c src/base/rank.h \
	src/base/text.c src/base/text.h \
	src/event/event_list.c src/event/event_list.h \
	src/event/memory_names.c src/event/memory_names.h \
	src/event/terms.c src/event/terms.h \
	src/decision/render.c src/decision/render.h

src_libinternal_la_SOURCES =

include src/base/local.mk
include src/machine/local.mk
include src/event/local.mk
include src/preset/local.mk
include src/policy/local.mk
include src/decision/local.mk
include src/ring/local.mk
include src/counter/local.mk
include src/access/local.mk
include src/sample/local.mk
include src/set/local.mk
include src/report/local.mk
include src/region/local.mk
include src/catalog/local.mk
include src/metric/local.mk
