# SPDX-License-Identifier: BSD-3-Clause
# The patches to PAPI's core, and PAPI's own tests.

check_PROGRAMS += ctests/papi/patches ctests/papi/races
TESTS += ctests/papi/patches ctests/papi/races ctests/papi/stale_patch.sh
EXTRA_DIST += ctests/papi/stale_patch.sh
ctests_papi_patches_LDADD = $(filter-out $(PAPI_LIBS),$(live_libs)) $(PAPI_LIBS:.so=.a) -ldl -lrt
ctests_papi_races_LDADD = $(live_libs)
$(PAPI_LIBS:.so=.a): $(PAPI_LIBS)
	@:

# PAPI's tests take too long for `make check`. PAPI_RUNS=aarch64 runs them in a guest.
PAPI_RUNS = host
EXTRA_DIST += ctests/papi/aarch64.sh ctests/papi/compare.awk ctests/papi/expected \
	ctests/papi/host.sh ctests/papi/run-ctests

.PHONY: check-papi papi-run-host papi-run-aarch64
check-papi: $(PAPI_RUNS:%=papi-run-%)
	$(AM_V_at)$(MAKE) $(AM_MAKEFLAGS) check TEST_SUITE_LOG=ctests/papi/test-suite.log \
		TESTS='$(PAPI_RUNS:%=ctests/papi/%.sh)'

papi-run-host: all
	$(AM_V_at)$(MAKE) $(AM_MAKEFLAGS) papi-ctests

papi-run-aarch64: MAKEOVERRIDES =
papi-run-aarch64: guest-root-aarch64
	$(AM_V_at)$(MAKE) $(AM_MAKEFLAGS) -C $(call guest_tree,aarch64) stock-papi papi-ctests
	$(AM_V_at)ln -sfn $(abs_builddir)/$(call guest_tree,aarch64) guests/aarch64/tree
