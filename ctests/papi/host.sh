#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# PAPI's tests on this machine. Without a PMU, two software clocks stand in for the usual presets.
here=${0%/*}

if ! "$EVFIT_PAPI_PREFIX/bin/papi_avail" -a | grep -q '^PAPI_TOT_CYC'; then
	export PAPI_CSV_EVENT_FILE="$EVFIT_BUILDDIR/ctests/papi/clocks.csv"
	# The stock component reads the section of the PMU that libpfm4 takes this CPU for.
	{
		echo CPU,perf
		"$EVFIT_STOCK_PAPI_PREFIX/bin/papi_component_avail" | sed -n 's/.*PMUs supported://p' |
			grep -o '[[:alnum:]_]\+' | sed 's/^/CPU,/'
		echo PRESET,PAPI_TOT_CYC,NOT_DERIVED,perf::TASK-CLOCK
		echo PRESET,PAPI_TOT_INS,NOT_DERIVED,perf::CPU-CLOCK
	} >"$PAPI_CSV_EVENT_FILE"
fi

# Several tests demand that equal work give equal counts, which on a clock holds only now and then.
run_on() {
	"$here/run-ctests" "$EVFIT_BUILDDIR/papi/src" 300 5 "$1/lib"
}

stock=$EVFIT_BUILDDIR/ctests/papi/host-stock.log
run_on "$EVFIT_STOCK_PAPI_PREFIX" >"$stock"
run_on "$EVFIT_PAPI_PREFIX" | awk -f "$here/compare.awk" "$stock" -
