# SPDX-License-Identifier: BSD-3-Clause
# evfit stat

utils_evfit_SOURCES += \
	utils/stat/as_csv.c utils/stat/as_json.c utils/stat/as_text.c \
	utils/stat/counters.c utils/stat/counters.h \
	utils/stat/derived.c utils/stat/derived.h \
	utils/stat/ending.c utils/stat/ending.h \
	utils/stat/options.c utils/stat/options.h \
	utils/stat/output.c utils/stat/output.h \
	utils/stat/sets.c utils/stat/sets.h \
	utils/stat/results.c utils/stat/results.h \
	utils/stat/targets.c utils/stat/targets.h \
	utils/stat/stat.c
utils_evfit_LDADD += -lm
