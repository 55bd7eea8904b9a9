# SPDX-License-Identifier: BSD-3-Clause

src_libinternal_la_SOURCES += \
	src/machine/core_pmu.c \
	src/machine/cpu.c \
	src/machine/cpu.h \
	src/machine/listed.c \
	src/machine/listed.h \
	src/machine/migrations.c \
	src/machine/migrations.h \
	src/machine/pmu.c \
	src/machine/pmu.h \
	src/machine/pmu_family.c \
	src/machine/pmu_family.h \
	src/machine/pmu_terms.c \
	src/machine/pmu_terms.h \
	src/machine/settings.c
