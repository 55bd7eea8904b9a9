# SPDX-License-Identifier: BSD-3-Clause

src_libinternal_la_SOURCES += \
	src/catalog/list.c \
	src/catalog/probe.c
