# SPDX-License-Identifier: BSD-3-Clause
# Regions: named stretches of a program, whose counts add up in each thread.

src_libinternal_la_SOURCES += \
	src/region/fortran.c \
	src/region/plan.c src/region/plan.h \
	src/region/reading.c src/region/reading.h \
	src/region/region.c src/region/region.h \
	src/region/section.c src/region/section.h \
	src/region/team.c src/region/team.h \
	src/region/thread.c src/region/thread.h
