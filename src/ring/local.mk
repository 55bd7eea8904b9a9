# SPDX-License-Identifier: BSD-3-Clause

src_libinternal_la_SOURCES += \
	src/ring/registers.h \
	src/ring/ring.c \
	src/ring/ring.h \
	src/ring/user_page.h
