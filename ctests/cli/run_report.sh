#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# EVFIT_REPORT: each process of a PAPI program writes what it really measured.
# shellcheck disable=SC2016 # jq and other shells expand what is quoted

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

measurer=$EVFIT_BUILDDIR/ctests/cli/measurer

# measure HABIT EVENT...
measure() {
	rm -rf reports
	EVFIT_REPORT=reports run "$measurer" "$@"
}

# measure_on MACHINE HABIT EVENT...
measure_on() {
	rm -rf reports
	EVFIT_REPORT=reports simulate "$1" "$measurer" "${@:2}"
}

files() {
	[ "$(find reports -type f | wc -l)" = "$1" ]
}

reports() {
	holds "$1" reports/*
}

# counted N: the runs of the first event, and 1000 faults in each.
counted() {
	reports ".events[0] | .runs == $1 and (.count | near(1000 * $1; 100))"
}

run "$measurer" plain page-faults
check 'without the variable, nothing is written or said' exits 0 and never_says . and \
	test "$(find . -name '*.json')" = ''

measure plain page-faults task-clock
check 'one versioned file, with the count that the program got' files 1 and never_says . and reports \
	".format == \"evfit-run-report\" and .version == 1 and .rank == null and .refusals == [] and
	[.events[].name] == [\"page-faults\", \"task-clock\"] and count(\"page-faults\") == $(<out)"
check 'it is named after the host and the process' \
	test -f "reports/evfit-$(uname -n)-$(jq .pid reports/*).json"
OMPI_COMM_WORLD_RANK=7 measure plain page-faults
check "it has the launcher's rank" reports '.rank == 7'
rm -r reports
EVFIT_REPORT=reports run "$EVFIT" stat "$measurer" plain page-faults
check 'under evfit stat, only the program reports' files 1 and counted 1

measure never-stop page-faults
check 'a set that is never stopped is read at exit' files 1 and counted 1
measure threads page-faults
check 'threads add up in one entry' files 1 and counted 3 and reports '.events | length == 1'
measure restart page-faults
check 'PAPI_shutdown and a second start lose nothing' files 1 and counted 2
measure chdir page-faults
check 'a relative directory holds after chdir' files 1 and counted 1
measure idle-fork page-faults
check 'a child that measures nothing writes nothing' exits 0 and files 1 and counted 2
measure fork page-faults
check "a child that measures writes its own runs, and not its parent's" exits 0 and files 2 and \
	test "$(jq -cs 'map(.events[] | [.runs, (.count / 1000 | round)]) | sort' reports/*)" = '[[1,1],[2,2]]'

measure plain page-faults $'no"such\\event\n\xff'
check 'a refused name stays text, and has its cause and fix' reports \
	'.refusals | length == 1 and .[0].name == "no\"such\\event\n\ufffd" and .[0].cause != "" and .[0].fix != ""'
odd=$'a "b"\\\tc'
EVFIT_REPORT="$odd/deep" run bash -c 'exec -a "$0" "$1" plain page-faults' "$odd" "$measurer"
check 'so do the names of the program and the directory' holds '.command == "a \"b\"\\\tc"' "$odd"/deep/*.json
EVFIT_REPORT=out/reports run "$measurer" plain page-faults
check 'a directory that cannot be made is reported, and the program goes on' exits 0 and \
	prints '^10[0-9]{2}$' and says 'cannot write the run report in .*out/reports'

measure_on 'zen3 running=50' multiplex r1 r2
check 'multiplexed events have their coverage' reports '.events | length == 2 and
	all(.estimated and (.time_running / .time_enabled | near(0.5; 0.01))) and (.[0].count | near(20000; 400))'
here=$(awk -F '[-,\t]' '/^Cpus_allowed_list/ { print $2 }' /proc/self/status)
rm -rf reports
EVFIT_REPORT=reports run taskset -c "$here" "$measurer" plain "page-faults:cpu=$((here == 0))"
[ "$(getconf _NPROCESSORS_ONLN)" -gt 1 ] || skip 'there is only one CPU'
check 'an event on a CPU that was never visited says so' reports \
	'.events[0] | .time_running == 0 and .time_enabled > 0 and any(.notes[]; .rule == "one-cpu")'
measure_on intel-guest plain PAPI_TOT_INS cycles:P cycles:k
check 'presets keep their names, and moves and refusals are recorded' reports \
	'(count("PAPI_TOT_INS") | near(3000000; 60000)) and .refusals[0].name == "cycles:k" and
	any(event("cycles:P").moves[]; .rule == "precise-step-down")'
