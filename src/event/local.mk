# SPDX-License-Identifier: BSD-3-Clause

src_libinternal_la_SOURCES += \
	src/event/breakpoint.c \
	src/event/draft.c \
	src/event/draft.h \
	src/event/event.c \
	src/event/event.h \
	src/event/formula.c \
	src/event/formula.h \
	src/event/formula_parse.c \
	src/event/formula_print.c \
	src/event/generic.c \
	src/event/generic.h \
	src/event/libpfm.c \
	src/event/libpfm.h \
	src/event/memory.c \
	src/event/memory.h \
	src/event/modifiers.c \
	src/event/modifiers.h \
	src/event/native.c \
	src/event/parse.c \
	src/event/pmu_syntax.c \
	src/event/tracepoint.c
