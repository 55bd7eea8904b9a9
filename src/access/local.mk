# SPDX-License-Identifier: BSD-3-Clause

src_libinternal_la_SOURCES += \
	src/access/access.h
