# SPDX-License-Identifier: BSD-3-Clause

src_libinternal_la_SOURCES += \
	src/sample/budget.c \
	src/sample/budget.h \
	src/sample/data_source.c \
	src/sample/data_source.h \
	src/sample/decode.c \
	src/sample/decode.h \
	src/sample/drain.c \
	src/sample/explain.c \
	src/sample/family.c \
	src/sample/family.h \
	src/sample/labels.c \
	src/sample/layout.c \
	src/sample/method.c \
	src/sample/method.h \
	src/sample/method_probe.c \
	src/sample/offer.h \
	src/sample/offers.c \
	src/sample/offers.h \
	src/sample/procfs.c \
	src/sample/procfs.h \
	src/sample/rearm.c \
	src/sample/rearm.h \
	src/sample/sampler.c \
	src/sample/sampler.h \
	src/sample/source.c \
	src/sample/source.h \
	src/sample/spec.c \
	src/sample/spec.h \
	src/sample/stream.c \
	src/sample/stream.h
