# SPDX-License-Identifier: BSD-3-Clause
# Benchmarks.

# `make bench` compares evfit with stock PAPI and the floor. `make bench ROW=read` runs one operation.
check_PROGRAMS += ctests/bench/compare ctests/bench/worker
ctests_bench_compare_SOURCES = ctests/bench/compare.c ctests/bench/launch.c ctests/bench/launch.h \
	ctests/bench/software_events.h
ctests_bench_worker_SOURCES = ctests/bench/worker.c ctests/bench/worker.h \
	ctests/bench/papi_operations.c ctests/bench/floor_operations.c
ctests_bench_worker_LDADD = $(PAPI_LIBS)

check_PROGRAMS += ctests/bench/regions
ctests_bench_regions_LDADD = $(PAPI_LIBS) $(EVFIT_LIBS)

check_LTLIBRARIES += ctests/bench/stock_shim.la
ctests_bench_stock_shim_la_LDFLAGS = -module -avoid-version -rpath /nowhere

.PHONY: bench
bench: all
	$(AM_V_at)$(MAKE) $(AM_MAKEFLAGS) stock-papi ctests/bench/compare ctests/bench/worker \
		ctests/bench/stock_shim.la ctests/bench/regions
	$(AM_V_at)ctests/bench/compare ctests/bench/worker $(abs_builddir)/ctests/bench/.libs/stock_shim.so \
		$(abs_builddir)/$(PAPI_PREFIX) $(abs_builddir)/$(STOCK_PAPI_PREFIX) $(ROW)
	$(AM_V_at)$(if $(filter-out regions,$(ROW)),:,ctests/bench/regions)

check_PROGRAMS += ctests/bench/samples
ctests_bench_samples_LDADD = $(EVFIT_LIBS)

.PHONY: bench-samples
bench-samples: all
	$(AM_V_at)$(MAKE) $(AM_MAKEFLAGS) ctests/bench/samples
	$(AM_V_at)ctests/bench/samples

# `make bench-instructions` counts the hardware path's instructions in the aarch64 guest.
check_PROGRAMS += ctests/bench/instructions
ctests_bench_instructions_LDADD = $(PAPI_LIBS)
EXTRA_DIST += ctests/bench/instructions.sh

.PHONY: bench-instructions
bench-instructions: MAKEOVERRIDES =
bench-instructions: guest-root-aarch64
	$(AM_V_at)$(MAKE) $(AM_MAKEFLAGS) -C $(call guest_tree,aarch64) stock-papi \
		ctests/bench/instructions
	$(AM_V_at)$(srcdir)/ctests/bench/instructions.sh guests/aarch64/root $(call guest_tree,aarch64)
