# SPDX-License-Identifier: BSD-3-Clause
# What the tests of regions share.
# shellcheck shell=bash disable=SC2016,SC2119,SC2120 # jq expands what is quoted; options are optional

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

if ! built_with JANSSON; then
	skip 'evfit was built without Jansson'
	check 'regions are reported' false
	exit
fi

unset PAPI_EVENTS PAPI_MULTIPLEX PAPI_OUTPUT_DIRECTORY EVFIT_RUN_STARTED OMPI_COMM_WORLD_RANK
cp "$EVFIT_BUILDDIR/ctests/cli/marked" .
# A sanitizer's shadow memory takes a fault for each eight pages.
if [[ $(ldd marked) == *san.so* ]]; then excess=1.2; else excess=1; fi

# report [OPTION]...: the JSON report on the directory r, unless the last run was skipped.
report() {
	local reason=$skipping
	[ "$status" != 77 ] || reason=${reason:-this compiler has no OpenMP}
	run "$EVFIT" report --json "$@" r
	skip "$reason"
}

# measure ARGUMENT...: of evfit run. It leaves the JSON report in out.
measure() {
	rm -rf r
	run "$EVFIT" run --report r "$@"
	report
}

# shows FILTER [FILE]...: as holds, with helpers for regions.
shows() {
	holds 'def region($path): first(.regions[] | select(.path == $path));
		def pages($n): . != null and . >= $n and . <= $n * '"$excess"' + 60;
		def faults($path): region($path) | event("page-faults");'"$1" "${@:2}"
}
