#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Metrics in evfit list and evfit explain, and the user's own.
# shellcheck disable=SC2016 # jq expands what is quoted

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

on zen4 list
check 'the list has the metrics that work' prints '^Metrics, for -M' and \
	prints '^  backend_bound +Slots .*, in % \[topdown\]' and never_prints memory_bandwidth
on zen4 list --metrics branch
check 'a group lists its formulas' prints '^    = 100 \* \{branch-misses\} / branches$' and never_prints ipc
on zen4 list --all --json memory_bandwidth
check '--all gives the cause and the fix' holds '.metrics[0] | .formula == null and
	(.refusal.fix | contains("CAP_PERFMON"))'
on alder-lake list --json ipc
check 'each core type has its own' holds '[.metrics[].core_type] == ["cpu_core", "cpu_atom"]'

on zen4 explain ipc cycles
check 'explain takes metrics beside events' exits 0 and prints '^cycles: ' and \
	prints '^  formula instructions / cycles' and prints 'counted at once'
on zen4 explain --json topdown
check 'explain shows the groups that take turns' exits 0 and holds '.metrics_multiplexed and
	([.metric_events[].group] | unique | length) == 3'
on zen3 explain topdown
check 'a CPU without top-down says so' exits 1 and prints '^backend_bound: refused' and \
	prints 'issue slots' and never_prints memory_bound

cat >mine.csv <<'END'
METRIC,half,{minor-faults} / (2 * {minor-faults}),LDESC,"One half, always",GROUP,mine
METRIC,kilo_ipc,1000 * ipc,UNIT,per 1000 cycles,GROUP,mine
METRIC,bare,SECONDS * page-faults
METRIC,ipc,1
METRIC,broken,1 +
METRIC,ping,pong
METRIC,pong,ping
CPU,perf
EVENT,RATIO,DERIVED_INFIX,N0/(N0+N1),minor-faults,minor-faults
END
export EVFIT_METRICS_FILE=mine.csv
on zen4 explain --json mine
check "the user's metrics build on events and on evfit's" exits 0 and holds '[.metrics[].formula] ==
	["{minor-faults} / (2 * {minor-faults})", "1000 * (instructions / cycles)"]'
check 'a faulty line is named, and costs no other' says 'mine.csv, line 5: .*ends without'
on alder-lake explain --json mine
check 'they come for each core type only where they differ' \
	holds '[.metrics[].core_type] == [null, "cpu_core", "cpu_atom"]'
on zen4 explain bare broken ping
check 'each mistake has its line' exits 1 and prints 'line 3: page: no such event' and \
	prints 'in braces' and prints 'line 5: ' and prints 'line 6: .*circle'
on zen4 explain --json ipc
check "none takes the name of evfit's" holds '[.metrics[] | .formula // .refusal.cause] ==
	["instructions / cycles", "mine.csv, line 4: evfit has a metric of this name"]'
run "$EVFIT" stat --json -o counts.json -M half -e RATIO -- true
check 'a ratio keeps its fraction' exits 0 and \
	holds '(metric("half") | near(0.5)) and (metric("RATIO") | near(0.5))' counts.json
EVFIT_METRICS_FILE=absent.csv run "$EVFIT" explain ipc
check 'a missing file is an error' exits 1 and says 'EVFIT_METRICS_FILE=absent.csv: No such file'
