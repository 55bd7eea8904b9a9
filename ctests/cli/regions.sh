#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Regions on the running kernel, with known numbers of page faults.
# shellcheck disable=SC2016 # jq and other shells expand what is quoted

# shellcheck source=regions_common.sh
. "$(dirname "$0")/regions_common.sh"

nested='[.regions[] | [.name, .path, .parent, .depth, .calls]] == [["setup", "setup", null, 0, 1],
		["solve", "solve", null, 0, 1], ["sweep", "solve/sweep", "solve", 1, 10]] and
	(faults("setup").sum | pages(1000)) and (faults("solve").sum | pages(2500)) and
	(faults("solve/sweep") | .sum == .min and .sum == .max and (.sum | pages(2000))) and
	region("solve").seconds > region("solve/sweep").seconds'

PAPI_EVENTS=page-faults measure ./marked papi nested
check "PAPI's regions nest, with the program's own events and nothing from outside" shows "$nested"
run "$EVFIT" report r
check 'the text has the table, and no count of the whole run' prints '^  sweep +main thread +10 ' \
	and prints '^  sweep +2,[0-9]{3}$' and never_prints 'PAPI events'
measure -e page-faults ./marked evfit nested
check "so do libevfit's" shows "$nested"
measure ./marked evfit nested
check 'with no events named, they get the summary' shows \
	'region("solve") | metric("cpus_utilized") | . > 0 and . < 1.1'
PAPI_EVENTS=minor-faults measure -M cpus_utilized ./marked papi nested
check "metrics do not cost a program its own events" shows \
	'region("setup") | metric("cpus_utilized") > 0 and (event("minor-faults").sum | pages(1000))'
run ./marked evfit nested
check 'without a report they do nothing' exits 0 and never_says . and never_prints .

measure -e page-faults ./marked evfit calls 20000
check 'every call is counted' shows 'region("tiny").calls == 20000'
run "$EVFIT" run -e page-faults --report r ./marked evfit calls 20000
check 'and memory does not grow with them' prints '^0$'
run "$EVFIT" run -e page-faults --report r ./marked evfit calls 7
report
check 'a second run is not added to the first' shows 'region("tiny").calls == 7'

measure -e page-faults ./marked evfit openmp
check "threads' regions add up, under the main thread's, with their imbalance" shows \
	'(region("outer/inside") | .calls == 4 and .threads == 4) and (faults("outer/inside") |
	(.sum | pages(10000)) and (.min | pages(1000)) and (.max | pages(4000)) and (.imbalance | near(60; 3)))'
check 'one around a loop covers its own thread' shows \
	'(region("around") | .threads == 1 and (.team | not)) and (faults("around").sum | pages(1000))'
report --by thread
check 'each thread can be shown' shows \
	'[region("outer/inside").parts[] | event("page-faults").sum / '"$excess"' / 1000 | round] | sort | .[0] == 1 and length == 4'
[ -n "$skipping" ] || run "$EVFIT" report r
check 'and the table says how to cover the rest' prints '^around +main thread' and prints -- --team

for api in evfit papi; do
	PAPI_EVENTS=page-faults measure --team -e page-faults ./marked $api openmp
	check "$api: with --team it covers them all" shows \
		'(region("around") | .threads == 4 and .team and .calls == 1) and (faults("around") |
		(.sum | pages(10000)) and (.min | pages(1000)) and (.max | pages(4000)))'
	check "$api: even those that start within it, though not apart" shows \
		'faults("first") | (.sum | pages(10000)) and .min == null and .max == null'
	check "$api: a region that every thread opens is not counted twice" shows \
		'faults("outer/inside") | (.sum | pages(10000)) and (.max | pages(4000))'
done
for team in '' --team; do
	measure $team -e page-faults ./marked evfit callers
	check "a parallel section's calls are told apart by their caller${team:+, in a team too}" shows \
		'[.regions[] | [.path, .calls]] == [["once", 1], ["once/kernel", 4], ["twice", 1], ["twice/kernel", 8]] and
		(faults("twice/kernel") | (.sum | pages(20000)) and (.max | pages(8000)))'
done
measure --team -M cpus_utilized ./marked evfit openmp
report --by thread
check "a member of the team has the region's time, and so its rates" shows \
	'region("around") | .seconds as $seconds | [.parts[] | select(.tid) |
	.seconds == $seconds and metric("cpus_utilized") > 0] == [true, true, true, true]'
measure --team -e page-faults ./marked evfit threads
check 'threads that come and go within a region are in its sum' shows \
	'faults("spawn") | (.sum | pages(4000)) and .max == null'
measure -e page-faults -M cpus_utilized ./marked evfit threads
check 'threads that have ended keep their counts, and those in turn their time' shows \
	'(faults("task").sum | pages(4000)) and (region("task") | .threads == 4 and metric("cpus_utilized") < 1.1)'
run "$EVFIT" report r
check 'the table tells of threads that a region missed, even if they have ended' prints -- --team

echo 'METRIC,user_share,user_seconds / cpu_seconds' >metrics.csv
EVFIT_METRICS_FILE=metrics.csv measure -M user_share ./marked evfit modes
mv r/*.json measured.json
jq '.regions.threads[0].regions[].user_nanoseconds = 1e9' measured.json >r/evfit-host-1.json
report
check 'a second of user time is trusted in one call, and not in short ones amid system time' shows \
	'(region("long") | metric("user_share") > 0) and (region("long/short") | metric("user_share") == null)'

for api in evfit papi; do
	PAPI_EVENTS=page-faults measure -e page-faults ./marked $api fork
	check "$api: a forked child reports its own calls only" shows \
		'[region("before", "across", "child").calls] == [1, 1, 1] and (faults("child").sum | pages(2000))'
	PAPI_EVENTS=page-faults measure -e page-faults ./marked $api mismatched
	check "$api: a missing end costs only its own call" shows \
		'(region("outer/forgotten", "endless") | [.calls, .unfinished] == [0, 1] | select(not)),
		((faults("outer").sum | pages(1000)) and (faults("after").sum | pages(1000)))'
	PAPI_EVENTS=page-faults measure -e page-faults ./marked $api deep
	check "$api: nesting past the limit is refused, and later regions are right" shows \
		'(.regions | length) == 101 and (faults("after").sum | pages(1000)) and
		(.run_reports[0].refusals[0].cause | test("100 deep"))'
done

measure -e page-faults ./marked evfit names
check 'a name stays text in JSON' shows '[.regions[].name] == ["a \"b\"\\\n<i>,\ufffd", "=1+1"]'
run "$EVFIT" report --csv r
check 'in CSV' prints '^\./marked,"a ""b""\\$' and prints "^\./marked,'=1\+1,,,,1,event,page-faults,,,1[0-9]{3},"
run "$EVFIT" report --html page.html r
check 'and in a page' grep -q '&lt;i&gt;,' page.html

run "$EVFIT" run -e page-faults --report old ./marked evfit nested 4
run "$EVFIT" run -e page-faults --report new ./marked evfit nested 1
run "$EVFIT" report --diff --json old new
check 'two runs are compared' shows 'region("setup").figures[] | select(.name == "page-faults") |
	(.old | pages(4000)) and (.new | pages(1000)) and (.change_percent | near(-75; 2))'
run "$EVFIT" report --diff old new
check 'as text' prints '^ +page-faults +4,[0-9]{3} +1,[0-9]{3} +-7[0-9]\.[0-9]%$'
run "$EVFIT" report --diff --csv old new
check 'and as CSV' prints '^solve/sweep,calls,calls,,,10,10,0,0$'

rm -rf r
run mpirun.openmpi --allow-run-as-root --oversubscribe --mca oob_tcp_if_include lo -n 3 \
	"$EVFIT" run -e page-faults --report r ./marked evfit nested
[ "$status" != 127 ] || skip 'Open MPI is not installed'
report --by rank
check "under MPI the ranks add up, and each can be shown" shows \
	'(region("setup") | .processes == 3 and [.parts[].rank] == [0, 1, 2]) and region("solve/sweep").calls == 30 and
	(faults("setup") | (.sum | pages(6000)) and (.min | pages(1000)) and (.max | pages(3000)))'

rm -rf r
run "$EVFIT" mem -q -e MEM_FAULTS -M summary -o r ./marked papi nested
report
check 'under evfit mem, one report has the metrics and the samples of each region' shows \
	'(region("setup") | metric("cpus_utilized") > 0) and
	(.region_objects[] | select(.path == "solve/sweep") | .weight | pages(2000))'

libraries=$EVFIT_PAPI_PREFIX/lib
run gfortran "$EVFIT_SRCDIR/ctests/cli/marked.f90" -o fortran -L"$libraries" -Wl,-rpath,"$libraries" -levfit
if [ "$status" != 127 ] && [ $excess = 1 ]; then measure -e page-faults ./fortran; else skip 'no Fortran here'; fi
check 'Fortran names lose their padding' shows 'region("outer/fill").calls == 3 and faults("outer/fill").sum > 0'

run "$EVFIT" run -M topdown ./marked evfit nested
check '-M needs a directory' exits 2 and says 'need --report'
run "$EVFIT" run -M nonesuch --report r ./marked evfit nested
check 'an unknown metric is refused before the run' exits 1 and says nonesuch
measure -e nonesuch,page-faults ./marked evfit nested
check 'an unknown event costs no other, and is in the report' shows \
	'(faults("setup").sum | pages(1000)) and .run_reports[0].refusals[0].name == "nonesuch"'

run "$EVFIT" report "$EVFIT_SRCDIR/ctests/cli/stored/run-report-0.1"
check "evfit 0.1's run reports open" prints '^    1,000$' and prints nonesuch and never_says .
mkdir slashed
sed 's|"stream"|"a/b"|' "$EVFIT_SRCDIR/ctests/cli/stored/regions-0.2/evfit-node1-100.json" >slashed/evfit-node1-100.json
run "$EVFIT" report --json slashed
check "a slash in a name is not taken for nesting" holds '.regions[0] | .name == "a/b" and .path == "\"a/b\""'
jq '.regions |= (.events[1] += {scope: "other", instant: true} |
	.threads[0].regions += [.threads[0].regions[0] + {calls: 3, counts: [0, 50]}])' \
	"$EVFIT_SRCDIR/ctests/cli/stored/regions-0.2/evfit-node1-100.json" >slashed/evfit-node1-100.json
run "$EVFIT" report --json slashed
check "a level is the mean over a thread's calls, in whatever entries" shows 'region("stream") | event("work").sum == 40'
run "$EVFIT" report --json "$EVFIT_SRCDIR/ctests/cli/stored/regions-0.2"
check "and stored regions, whose socket is counted once for its two ranks" shows \
	'region("stream") | event("traffic").sum == 3000 and event("work").sum == 60 and
	(metric("bandwidth") | near(1500)) and .seconds == 2 and .calls == 3'
