# SPDX-License-Identifier: BSD-3-Clause
# Tests in emulated guests. `make check-guests GUESTS='s390x-z15 aarch64-a57'` boots only those.

# One script a boot, named ARCHITECTURE-MACHINE.sh.
GUESTS = $(basename $(notdir $(wildcard $(srcdir)/ctests/guest/machines/*.sh)))
EXTRA_DIST += $(wildcard $(srcdir)/ctests/guest/machines/*.sh) ctests/guest/rig

# What a guest finds under /ctests. Other directories may add to both lists.
guest_programs = \
	ctests/guest/admission \
	ctests/guest/arm_counts ctests/guest/arm_reads ctests/guest/no_pmu ctests/guest/paranoid \
	ctests/guest/regions \
	ctests/guest/s390_command ctests/guest/s390_counters ctests/guest/s390_presets \
	ctests/guest/x86_precise ctests/guest/x86_reads ctests/guest/x86_samples
guest_files = $(guest_programs) ctests/live/adapters ctests/live/time_samples \
	ctests/access/looking_back ctests/access/one_page ctests/access/single_step \
	$(if $(filter x86_64,$(host_cpu)),$(mem_x86_guest_files)) \
	$(if $(filter s390x,$(host_cpu)),$(big_endian_files))
big_endian_files = $(mem_guest_files) \
	$(filter-out %.sh,$(filter ctests/unit/% ctests/live/%,$(TESTS)))

EXTRA_PROGRAMS += $(guest_programs)
EXTRA_LTLIBRARIES = ctests/guest/libguest.la
CLEANFILES += ctests/guest/libguest.la
ctests_guest_libguest_la_SOURCES = ctests/guest/guest.c ctests/guest/guest.h
GUEST_LIBS = ctests/guest/libguest.la ctests/support/libpapisupport.la \
	ctests/support/libsupport.la $(PAPI_LIBS)

ctests_guest_admission_LDADD = ctests/support/libsupport.la
ctests_guest_arm_counts_LDADD = $(GUEST_LIBS) $(EVFIT_LIBS)
ctests_guest_arm_reads_LDADD = $(GUEST_LIBS)
ctests_guest_no_pmu_LDADD = $(GUEST_LIBS)
ctests_guest_paranoid_LDADD = $(GUEST_LIBS)
ctests_guest_regions_LDADD = $(GUEST_LIBS) $(EVFIT_LIBS)
ctests_guest_s390_command_LDADD = $(GUEST_LIBS)
ctests_guest_s390_counters_LDADD = $(GUEST_LIBS)
ctests_guest_s390_presets_LDADD = $(GUEST_LIBS)
ctests_guest_x86_precise_LDADD = $(GUEST_LIBS)
ctests_guest_x86_reads_LDADD = $(GUEST_LIBS)
ctests_guest_x86_samples_LDADD = ctests/support/libsamples.la $(GUEST_LIBS) $(EVFIT_LIBS)

guest_rig = $(abs_srcdir)/ctests/guest/rig
guest_architectures = $(sort $(foreach guest,$(GUESTS),$(firstword $(subst -, ,$(guest)))))

.PHONY: check-guests guest-qemu guest-root clean-guests
check-guests: $(if $(filter-out aarch64,$(guest_architectures)),guest-qemu) \
		$(guest_architectures:%=guest-root-%)
	$(AM_V_at)$(MAKE) $(AM_MAKEFLAGS) ctests/guest/admission
	$(AM_V_at)$(MAKE) $(AM_MAKEFLAGS) check TEST_SUITE_LOG=guests/test-suite.log \
		TESTS='$(GUESTS:%=ctests/guest/machines/%.sh)'

guest-qemu:
	$(AM_V_GEN)$(guest_rig)/build-qemu >/dev/null

# A cross build has settings of its own.
guests/% guest-root-%: MAKEOVERRIDES =

# The build tree for an architecture: this one if it fits, else a cross build.
guest_tree = $(if $(filter $(host_cpu),$(1)),.,guests/$(1)/build)

.PRECIOUS: guests/%/build/Makefile
guests/%/build/Makefile: papi.settings | $(if $(filter .,$(srcdir)),guest-source)
	$(AM_V_GEN)$(guest_rig)/cross-configure $* $(@D) '$(PAPI_SOURCE)' '$(CC)' \
		$(abs_srcdir)$(if $(filter .,$(srcdir)),/guests/source)

# A source directory that is itself configured cannot serve another build.
.PHONY: guest-source
guest-source:
	$(AM_V_at)mkdir -p guests && $(MAKE) $(AM_MAKEFLAGS) distdir distdir=guests/source

guest_root_targets = guest-root-s390x guest-root-aarch64 guest-root-x86_64
.PHONY: $(guest_root_targets)
$(filter-out %-$(host_cpu),$(guest_root_targets)): guest-root-%: guests/%/build/Makefile
$(guest_root_targets): guest-root-%:
	$(AM_V_at)$(MAKE) $(AM_MAKEFLAGS) -C $(call guest_tree,$*) all
	$(AM_V_at)$(MAKE) $(AM_MAKEFLAGS) -C $(call guest_tree,$*) guest-root \
		GUEST_ROOT=$(abs_builddir)/guests/$*/root

# Installs this build and its tests into GUEST_ROOT, which a guest lays over its /.
guest-root: $(guest_files)
	$(AM_V_GEN)rm -rf $(GUEST_ROOT)
	$(AM_V_at)$(MAKE) -s install DESTDIR=$(GUEST_ROOT) >/dev/null
	$(AM_V_at)EVFIT='$(bindir)/evfit' EVFIT_PAPI_PREFIX='$(libdir)/$(PAPI_SUBDIR)' \
		EVFIT_PAPI_VERSION=$(PAPI_VERSION) \
		$(guest_rig)/furnish $(host_cpu) $(GUEST_ROOT) $(sort $(guest_files))

clean-local: clean-guests
clean-guests:
	rm -rf guests
