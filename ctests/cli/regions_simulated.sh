#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Regions on simulated CPUs, where each event has a known weight for each page fault.
# shellcheck disable=SC2016,SC2119 # jq and other shells expand what is quoted

# shellcheck source=regions_common.sh
. "$(dirname "$0")/regions_common.sh"

# measure_on MACHINE ARGUMENT...
measure_on() {
	rm -rf r
	on "$1" run --report r "${@:2}"
	report
}

# shown [OPTION]...: the text report, unless the last run was skipped.
shown() {
	[ -n "$skipping" ] || run "$EVFIT" report "$@" r
}

# For each fault, Zen 4 has 6 slots in each of 2000 cycles; its machine file gives the rest.
measure_on zen4 -M topdown ./marked papi nested
check "an unchanged PAPI program gets top-down for each region" shows '[.regions[] |
	(metric("frontend_bound") | near(100 * 1620 / 12000; 0.2)) and
	(metric("backend_bound") | near(100 * 6000 / 12000; 0.2)) and
	(metric("retiring") | near(100 * 3000 / 12000; 0.2))] == [true, true, true]'
check 'its events took turns, which is marked' shows 'region("setup").metrics[0].estimated'
shown
check 'in the text too' prints '^  sweep +~13\.[45]%' and prints 'marks an estimate'
shown --html page.html
check 'and the page has a bar for each region' test "$(grep -c 'class="stack"' page.html 2>&1)" = 3

measure_on sapphire-rapids -M topdown ./marked evfit nested
check 'each region has advice' shows 'all(.regions[]; .advice | test("largest bound .* run `evfit"))'
shown
check 'and the table one sentence' test "$(grep -c '^In .*, where most time goes, ' out)" = 1
measure_on sapphire-rapids -M topdown --team ./marked evfit nested
check 'whose command measures regions in the same way' shows \
	'region("setup").advice | endswith("`evfit run -M branch --report results --team -- ./marked`.")'
measure_on alder-lake -M memory_bound ./marked evfit nested
shown
check 'a metric that one core type lacks is refused for that type' prints 'No memory_bound on cpu_atom: '

measure_on zen4 -M topdown ./marked evfit missed
check 'a thread that is too short in a region for a turn does not cost the region its metrics' shows \
	'.run_reports[0].regions.threads[1].regions[1].counts[0] == null and (region("shared") |
	.threads == 2 and .metrics[0].estimated and (metric("backend_bound") | near(50; 1)))'

measure_on 'zen3 running=50' -M ipc -e r1,r2,r3,r4,r5,r6,r7 ./marked evfit nested
check 'events that do not fit beside the metrics take turns, and each region is scaled' shows \
	'region("solve/sweep") | (metric("ipc") | near(1.5; 0.02)) and (event("r7") | .estimated and (.sum / 80 | round | pages(2000)))'
PAPI_EVENTS=r1,r2,r3,r4,r5,r6,r7 simulate zen3 ./marked papi nested
check "without metrics, PAPI's API says which event does not fit" exits 0 and says 'not counting r7.*PAPI_MULTIPLEX=1'
PAPI_EVENTS=PAPI_TOT_INS,PAPI_TOT_CYC measure_on zen3 ./marked papi nested
check 'presets are counted' shows 'region("setup") | event("PAPI_TOT_INS").sum / 3000 | round | pages(1000)'
measure_on zen3 -e cycles,page-faults ./marked evfit crowded
check 'an event that never ran has no number, and the others have theirs' shows \
	'(region("busy") | event("cycles").sum == null) and (faults("busy").sum | pages(1000)) and
	(region("free") | event("cycles").sum / 2000 | round | pages(1000))'

measure_on 'sapphire-rapids paranoid=0' -M memory taskset -c 0 ./marked evfit openmp
taskset -c 0 true 2>/dev/null || skip 'the tests may not run on CPU 0'
check "one thread's operations are not set against the traffic of all" shows \
	'(region("around") | metric("memory_bandwidth") > 0 and metric("arithmetic_intensity") == null) and
	(region("outer/inside") | metric("arithmetic_intensity") > 0)'

# The simulated memory controllers count all the faults on the host's CPU 0.
for local_rank in OMPI_COMM_WORLD_LOCAL_RANK:1 UNKNOWN_LAUNCHER:3; do
	measure_on 'sapphire-rapids paranoid=0' -M memory_read_bandwidth taskset -c 0 \
		sh -c 'for i in 0 1 2; do env PMI_RANK=$i $0=$i ./marked evfit nested; done' "${local_rank%:*}"
	taskset -c 0 true 2>/dev/null || skip 'the tests may not run on CPU 0'
	check "three ranks on a machine have its memory traffic once (${local_rank%:*})" shows \
		'[.run_reports[].regions.threads[0].regions[0].counts[0] | values] as $read |
		($read | length) == '"${local_rank#*:}"' and (region("setup") | .processes == 3 and
		metric("memory_read_bandwidth") > 0 and (.events[0].sum | IN($read[])))'
done
