#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# host.sh [SRC [LIBRARIES]]: the tests built in PAPI's SRC directory, against the list `expected`.
# Two software clocks stand in for the usual presets, so that one list holds on every machine.
here=${0%/*}
PAPI_CSV_EVENT_FILE=$(mktemp) || exit
trap 'rm -f "$PAPI_CSV_EVENT_FILE"' EXIT
cat >"$PAPI_CSV_EVENT_FILE" <<'END'
CPU,perf
PRESET,PAPI_TOT_CYC,NOT_DERIVED,perf::TASK-CLOCK
PRESET,PAPI_TOT_INS,NOT_DERIVED,perf::CPU-CLOCK
END
export PAPI_CSV_EVENT_FILE

# Several tests demand that equal work give equal counts, which on a clock holds only now and then.
PAPI_CTESTS_EXPECTED=$here/expected "$here/run-ctests" "${1:-$EVFIT_BUILDDIR/papi/src}" 300 5 \
	"${2:-$EVFIT_PAPI_PREFIX/lib}" | awk -f "$here/compare.awk" "$here/expected" -
