# SPDX-License-Identifier: BSD-3-Clause

src_libinternal_la_SOURCES += \
	src/metric/advice.c \
	src/metric/builtin.c \
	src/metric/builtin.h \
	src/metric/evaluate.c \
	src/metric/expansion.c \
	src/metric/expansion.h \
	src/metric/metrics.c \
	src/metric/schedule.c \
	src/metric/schedule.h \
	src/metric/selection.c \
	src/metric/selection.h \
	src/metric/table.c \
	src/metric/table.h \
	src/metric/table_amd.c \
	src/metric/table_arm.c \
	src/metric/table_ibm.c \
	src/metric/table_intel.c \
	src/metric/terms.c \
	src/metric/terms.h
