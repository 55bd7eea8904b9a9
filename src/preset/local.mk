# SPDX-License-Identifier: BSD-3-Clause

src_libinternal_la_SOURCES += \
	src/preset/core_kind.c src/preset/core_kind.h \
	src/preset/csv.c src/preset/csv.h \
	src/preset/definition.c src/preset/definition.h \
	src/preset/lookup.c src/preset/lookup.h \
	src/preset/own_presets.c src/preset/own_presets.h \
	src/preset/presets.c src/preset/presets.h \
	src/preset/recipe.c src/preset/recipe.h \
	src/preset/user_files.c src/preset/user_files.h

# PAPI's list of presets and its table come from the PAPI that is being built.
papi_preset_inputs = papi/preset_names.inc papi/preset_table.inc
BUILT_SOURCES += $(papi_preset_inputs)

papi/preset_names.inc: papi/configured
	$(AM_V_GEN)tr -d '\n' <papi/src/papi_common_strings.h | \
		grep -oE '\{[[:space:]]*"PAPI_[A-Z0-9_]+"(,[[:space:]]*"[^"]*"){2}' | \
		sed -E 's/,[[:space:]]*"[^"]*",/,/; s/$$/ },/' >$@.new
	$(AM_V_at)grep -q PAPI_TOT_CYC $@.new && mv $@.new $@

papi/preset_table.inc: papi/configured
	$(AM_V_GEN)tr -d '\r' <papi/src/papi_events.csv | grep -E '^[[:space:]]*(CPU|PRESET)' | \
		sed 's/[\\"?]/\\&/g; s/.*/"&\\n"/' >$@.new
	$(AM_V_at)grep -q PAPI_TOT_CYC $@.new && mv $@.new $@
