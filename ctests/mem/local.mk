# SPDX-License-Identifier: BSD-3-Clause
# Tests of evfit mem and evfit report. The scripts compile the programs that they sample.

mem_scripts = ctests/mem/arrays.sh ctests/mem/command.sh ctests/mem/losses.sh \
	ctests/mem/objects.sh ctests/mem/report.sh
mem_scripts += ctests/mem/unharmed.sh
EXTRA_DIST += ctests/mem/pinned ctests/mem/programs/many_cpus.c
EXTRA_DIST += ctests/mem/programs/habits.c ctests/mem/programs/signalled.c
TESTS += $(mem_scripts)
# Its threads must run side by side, so it waits for the other tests.
ctests/mem/findings.log: $(filter-out ctests/mem/findings.log,$(TEST_LOGS))
EXTRA_DIST += $(mem_scripts) ctests/mem/benchmark ctests/mem/common.sh ctests/mem/fixtures \
	ctests/mem/in_guest.sh ctests/mem/programs/containers.cpp ctests/mem/programs/fields.f90 \
	ctests/mem/programs/installed.c ctests/mem/programs/ranks.c

MEM_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/utils -I$(srcdir)/ctests/support
MEM_LIBS = utils/mem/libmem.la ctests/mem/libcommand.la $(INTERNAL_LIBS)
check_LTLIBRARIES += ctests/mem/libcommand.la
ctests_mem_libcommand_la_SOURCES = utils/message.c utils/terminal.c
ctests_mem_libcommand_la_CPPFLAGS = $(MEM_CPPFLAGS)

check_PROGRAMS += ctests/mem/files ctests/mem/recording ctests/mem/synthesise
TESTS += ctests/mem/files ctests/mem/recording
check_PROGRAMS += ctests/mem/thinning
TESTS += ctests/mem/thinning
ctests_mem_thinning_CPPFLAGS = $(MEM_CPPFLAGS)
ctests_mem_thinning_LDADD = ctests/support/libsupport.la $(MEM_LIBS)
ctests_mem_files_CPPFLAGS = $(MEM_CPPFLAGS)
ctests_mem_files_LDADD = ctests/support/libsupport.la $(MEM_LIBS)
ctests_mem_recording_CPPFLAGS = $(MEM_CPPFLAGS)
ctests_mem_recording_LDADD = ctests/support/libsupport.la $(MEM_LIBS)
ctests_mem_synthesise_CPPFLAGS = $(MEM_CPPFLAGS)
ctests_mem_synthesise_LDADD = $(MEM_LIBS)

check_PROGRAMS += ctests/mem/compose
ctests_mem_compose_CPPFLAGS = $(MEM_CPPFLAGS)
ctests_mem_compose_LDADD = $(MEM_LIBS)
mem_scripts += ctests/mem/answers.sh ctests/mem/findings.sh
EXTRA_DIST += ctests/mem/programs/neighbours.c ctests/mem/programs/records.c \
	ctests/mem/programs/records.cpp ctests/mem/programs/records.f90 ctests/mem/programs/copies.c

EXTRA_PROGRAMS += ctests/mem/programs/arrays ctests/mem/programs/churn ctests/mem/programs/objects

# A guest gets only what is in the build tree.
mem_guest_files = ctests/mem/programs/arrays ctests/mem/programs/objects ctests/mem/files \
	ctests/mem/recording ctests/mem/in_guest ctests/mem/old/version-1.mem
EXTRA_PROGRAMS += ctests/mem/programs/nodes
mem_x86_guest_files = ctests/mem/programs/arrays ctests/mem/programs/nodes ctests/mem/in_guest
CLEANFILES += ctests/mem/in_guest ctests/mem/old/version-1.mem
ctests/mem/in_guest: ctests/mem/in_guest.sh
	$(AM_V_GEN)install -D $< $@
ctests/mem/old/version-1.mem: ctests/mem/fixtures/version-1.mem
	$(AM_V_GEN)install -D -m 644 $< $@

EXTRA_PROGRAMS += ctests/mem/programs/workloads
CLEANFILES += ctests/mem/programs/many_cpus.so
ctests/mem/programs/many_cpus.so: ctests/mem/programs/many_cpus.c
	$(AM_V_at)$(MKDIR_P) $(@D)
	$(link_preload)

.PHONY: bench-mem
bench-mem: all
	$(AM_V_at)$(MAKE) $(AM_MAKEFLAGS) ctests/mem/synthesise \
		$(addprefix ctests/mem/programs/,arrays churn many_cpus.so workloads)
	$(AM_V_at)$(srcdir)/ctests/mem/benchmark utils/evfit ctests/mem
