# SPDX-License-Identifier: BSD-3-Clause

src_libinternal_la_SOURCES += \
	src/decision/log.c \
	src/decision/log.h \
	src/decision/record.c \
	src/decision/record.h
