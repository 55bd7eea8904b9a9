# SPDX-License-Identifier: BSD-3-Clause
# `make check-fuzz`: a short seeded run of each libFuzzer target, under ASan and UBSan.
# A longer one: make check-fuzz FUZZ_TARGETS=formulas FUZZ_SECONDS=600 FUZZ_SEED=0

# A target is NAME.c here, with libevfit's sources. NAME_fuzz_sources and NAME_fuzz_libs add more.
FUZZ_TARGETS = event_names formulas machine_code preset_tables ring_records sample_file sysfs_terms
sample_file_fuzz_sources = $(filter-out utils/mem/record/%,$(utils_mem_libmem_la_SOURCES)) \
	$(ctests_mem_libcommand_la_SOURCES)
sample_file_fuzz_libs = $(JANSSON_LIBS)

FUZZ_CC = clang
FUZZ_SECONDS = 4
FUZZ_SEED = 1
EXTRA_DIST += ctests/fuzz/fuzz.h ctests/fuzz/run ctests/fuzz/seeds $(FUZZ_TARGETS:%=ctests/fuzz/%.c)

fuzz_flags = -std=gnu11 -pthread -g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
fuzz_objects = $(patsubst %.c,fuzz/%.o,$(filter %.c,$1))

fuzz/%.o: %.c | $(BUILT_SOURCES)
	$(AM_V_CC)mkdir -p $(@D) && $(FUZZ_CC) $(fuzz_flags) -fsanitize=fuzzer-no-link -MMD -MP -I. \
		$(AM_CPPFLAGS) -I$(srcdir)/utils -c $< -o $@

define fuzz_program
fuzz/$1: $$(call fuzz_objects,ctests/fuzz/$1.c $$($1_fuzz_sources) $$(src_libcommon_la_SOURCES) $(src_libinternal_la_SOURCES)) \
		$$(PFM_LIBS)
	$$(AM_V_CCLD)$$(FUZZ_CC) $$(fuzz_flags) -fsanitize=fuzzer $$(AM_LDFLAGS) $$^ $$($1_fuzz_libs) -o $$@
endef

# Automake moves variables before rules, so these two are read once every list is complete.
$(foreach target,$(FUZZ_TARGETS),$(eval $(call fuzz_program,$(target))))
-include $(shell find fuzz -name '*.d' 2>/dev/null)

.PHONY: check-fuzz clean-fuzz
check-fuzz: $(FUZZ_TARGETS:%=fuzz/%)
	$(AM_V_at)$(srcdir)/ctests/fuzz/run $(FUZZ_SECONDS) $(FUZZ_SEED) $^

clean-local: clean-fuzz
clean-fuzz:
	rm -rf fuzz
