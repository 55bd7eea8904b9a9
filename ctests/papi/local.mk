# SPDX-License-Identifier: BSD-3-Clause
# PAPI's own tests, on evfit and on the stock component. They take too long for `make check`.

PAPI_RUNS = host aarch64
EXTRA_DIST += ctests/papi/aarch64.sh ctests/papi/compare.awk ctests/papi/host.sh \
	ctests/papi/run-ctests

.PHONY: check-papi papi-run-host papi-run-aarch64
check-papi: $(PAPI_RUNS:%=papi-run-%)
	$(AM_V_at)$(MAKE) $(AM_MAKEFLAGS) check TEST_SUITE_LOG=ctests/papi/test-suite.log \
		TESTS='$(PAPI_RUNS:%=ctests/papi/%.sh)'

papi-run-host: stock-papi papi-ctests

papi-run-aarch64: MAKEOVERRIDES =
papi-run-aarch64: guest-root-aarch64
	$(AM_V_at)$(MAKE) $(AM_MAKEFLAGS) -C $(call guest_tree,aarch64) papi-run-host
	$(AM_V_at)ln -sfn $(abs_builddir)/$(call guest_tree,aarch64) guests/aarch64/tree
