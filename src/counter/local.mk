# SPDX-License-Identifier: BSD-3-Clause

src_libinternal_la_SOURCES += \
	src/counter/counter.c \
	src/counter/counter.h \
	src/counter/group.c \
	src/counter/group.h \
	src/counter/substitute.c \
	src/counter/substitute.h \
	src/counter/switches.c \
	src/counter/switches.h
