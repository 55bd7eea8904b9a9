# SPDX-License-Identifier: BSD-3-Clause

src_libinternal_la_SOURCES += \
	src/preset/core_kind.c \
	src/preset/core_kind.h
