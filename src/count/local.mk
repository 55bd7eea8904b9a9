# SPDX-License-Identifier: BSD-3-Clause

src_libinternal_la_SOURCES += \
	src/count/decision.c \
	src/count/group.c \
	src/count/group.h \
	src/count/layout.c \
	src/count/layout.h \
	src/count/overflow.c \
	src/count/place.c \
	src/count/run.c \
	src/count/set.c \
	src/count/set.h \
	src/count/tally.c \
	src/count/tally.h \
	src/count/trial.c
