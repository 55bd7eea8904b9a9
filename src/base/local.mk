# SPDX-License-Identifier: BSD-3-Clause

src_libinternal_la_SOURCES += \
	src/base/array.h \
	src/base/error.c \
	src/base/error.h \
	src/base/process.c \
	src/base/process.h \
	src/base/linux_abi.h \
	src/base/request.h \
	src/base/sized.h \
	src/base/version.c
