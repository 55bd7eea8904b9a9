# SPDX-License-Identifier: BSD-3-Clause
# Unit tests: a program for each source file that has logic of its own.

check_LTLIBRARIES += ctests/unit/libunit.la
ctests_unit_libunit_la_SOURCES = \
	ctests/unit/fake_machine.c ctests/unit/fake_machine.h \
	ctests/unit/unit.c ctests/unit/unit.h
UNIT_LIBS = ctests/unit/libunit.la ctests/support/libsupport.la $(INTERNAL_LIBS)

unit_tests = \
	ctests/unit/breakpoint \
	ctests/unit/catalog \
	ctests/unit/cpu \
	ctests/unit/csv \
	ctests/unit/error \
	ctests/unit/event_list \
	ctests/unit/formula \
	ctests/unit/generic \
	ctests/unit/json \
	ctests/unit/libpfm \
	ctests/unit/metric_values \
	ctests/unit/modifiers \
	ctests/unit/parse \
	ctests/unit/pmu \
	ctests/unit/pmu_syntax \
	ctests/unit/pmu_terms \
	ctests/unit/preset_files \
	ctests/unit/preset_tables \
	ctests/unit/recipe \
	ctests/unit/render \
	ctests/unit/ring \
	ctests/unit/rules \
	ctests/unit/sample_parts \
	ctests/unit/sample_record \
	ctests/unit/set \
	ctests/unit/tally \
	ctests/unit/text \
	ctests/unit/user_page \
	ctests/unit/vetoes
check_PROGRAMS += $(unit_tests)
TESTS += $(unit_tests)

ctests_unit_breakpoint_LDADD = $(UNIT_LIBS)
ctests_unit_catalog_LDADD = $(UNIT_LIBS)
ctests_unit_cpu_LDADD = $(UNIT_LIBS)
ctests_unit_csv_LDADD = $(UNIT_LIBS)
ctests_unit_error_LDADD = $(UNIT_LIBS)
ctests_unit_event_list_LDADD = $(UNIT_LIBS)
ctests_unit_formula_LDADD = $(UNIT_LIBS)
ctests_unit_generic_LDADD = $(UNIT_LIBS)
ctests_unit_json_LDADD = $(UNIT_LIBS)
ctests_unit_libpfm_LDADD = $(UNIT_LIBS)
ctests_unit_metric_values_LDADD = $(UNIT_LIBS)
ctests_unit_modifiers_LDADD = $(UNIT_LIBS)
ctests_unit_parse_LDADD = $(UNIT_LIBS)
ctests_unit_pmu_LDADD = $(UNIT_LIBS)
ctests_unit_pmu_syntax_LDADD = $(UNIT_LIBS)
ctests_unit_pmu_terms_LDADD = $(UNIT_LIBS)
ctests_unit_preset_tables_LDADD = $(UNIT_LIBS)
ctests_unit_recipe_LDADD = $(UNIT_LIBS)
ctests_unit_render_LDADD = $(UNIT_LIBS)
ctests_unit_ring_LDADD = $(UNIT_LIBS)
ctests_unit_rules_LDADD = $(UNIT_LIBS)
ctests_unit_set_LDADD = $(UNIT_LIBS)
ctests_unit_tally_LDADD = $(UNIT_LIBS)
ctests_unit_text_LDADD = $(UNIT_LIBS)
ctests_unit_user_page_LDADD = $(UNIT_LIBS)
ctests_unit_vetoes_LDADD = $(UNIT_LIBS)

ctests_unit_libpfm_SOURCES = ctests/unit/libpfm.c \
	ctests/unit/libpfm_oracle.c ctests/unit/libpfm_oracle.h
ctests_unit_preset_files_LDADD = ctests/support/libpapisupport.la ctests/support/libsupport.la \
	$(PAPI_LIBS) $(EVFIT_LIBS)
ctests_unit_sample_parts_LDADD = $(UNIT_LIBS)
ctests_unit_sample_record_SOURCES = ctests/unit/sample_record.c ctests/fuzz/ring_records.c \
	ctests/fuzz/ring_records.h
ctests_unit_sample_record_LDADD = $(UNIT_LIBS)
