# SPDX-License-Identifier: BSD-3-Clause

src_libinternal_la_SOURCES += \
	src/access/aarch64.c \
	src/access/access.c \
	src/access/access.h \
	src/access/blame.c \
	src/access/blame.h \
	src/access/caller.c \
	src/access/caller.h \
	src/access/code.c \
	src/access/code.h \
	src/access/idiom.c \
	src/access/idiom.h \
	src/access/instruction.h \
	src/access/path.c \
	src/access/path.h \
	src/access/plan.c \
	src/access/plan.h \
	src/access/s390x.c \
	src/access/solution.c \
	src/access/solution.h \
	src/access/trace.c \
	src/access/trace.h \
	src/access/x86_64.c
