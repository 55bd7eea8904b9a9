# SPDX-License-Identifier: BSD-3-Clause

src_libinternal_la_SOURCES += \
	src/sample/choice.c \
	src/sample/clock.c \
	src/sample/plans.c \
	src/sample/plans.h \
	src/sample/data_source.c \
	src/sample/data_source.h \
	src/sample/decode.c \
	src/sample/decode.h \
	src/sample/drain.c \
	src/sample/explain.c \
	src/sample/family.c \
	src/sample/family.h \
	src/sample/faults.c \
	src/sample/hardware.c \
	src/sample/labels.c \
	src/sample/layout.c \
	src/sample/mappings.c \
	src/sample/mappings.h \
	src/sample/rings.c \
	src/sample/rings.h \
	src/sample/sampler.c \
	src/sample/sampler.h \
	src/sample/source.h \
	src/sample/stream.h \
	src/sample/totals.c
