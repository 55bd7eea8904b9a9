# SPDX-License-Identifier: BSD-3-Clause

src_libinternal_la_SOURCES += \
	src/set/descendants.c \
	src/set/descendants.h \
	src/set/explain.c \
	src/set/layout.c \
	src/set/layout.h \
	src/set/overflow.c \
	src/set/read.c \
	src/set/place.c \
	src/set/run.c \
	src/set/samplers.c \
	src/set/samplers.h \
	src/set/set.c \
	src/set/set.h \
	src/set/tally.c \
	src/set/tally.h \
	src/set/trial.c
