# SPDX-License-Identifier: BSD-3-Clause

src_libinternal_la_SOURCES += \
	src/policy/access.c \
	src/policy/access.h \
	src/policy/arm.c \
	src/policy/arm.h \
	src/policy/cpumf.c \
	src/policy/cpumf.h \
	src/policy/diagnose.c \
	src/policy/diagnose.h \
	src/policy/fit.c \
	src/policy/helper.c \
	src/policy/kernel.c \
	src/policy/kernel.h \
	src/policy/memo.c \
	src/policy/memo.h \
	src/policy/notes.c \
	src/policy/policy.c \
	src/policy/policy.h \
	src/policy/rules.c \
	src/policy/rules.h \
	src/policy/search.c \
	src/policy/search.h \
	src/policy/vetoes.c \
	src/policy/vetoes.h
