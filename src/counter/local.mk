# SPDX-License-Identifier: BSD-3-Clause

src_libinternal_la_SOURCES += \
	src/counter/group.c \
	src/counter/group.h
