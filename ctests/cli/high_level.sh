#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# PAPI's high-level API: its messages, its files, and PAPI's own script on them.
# shellcheck disable=SC2016 # jq expands what is quoted

# shellcheck source=regions_common.sh
. "$(dirname "$0")/regions_common.sh"

# with EVENTS SCENE
with() {
	rm -rf papi_hl_output*
	PAPI_EVENTS=$1 run ./marked papi "$2"
}

wrote() {
	shows 'def calls: [.threads[].regions[]];'"$1" papi_hl_output/*
}

counts() {
	wrote "(.event_definitions | keys_unsorted) == $1 and
		(calls[0][$1[]] | tonumber | pages(1000) | select(not)), true"
}

with page-faults nested
check 'each call is written, with its parent' exits 0 and never_says . and wrote \
	'(calls | length) == 12 and (.threads["0"].regions["11"] | .name == "sweep" and
	.parent_region_id == "1" and (.["page-faults"] | tonumber | pages(200)) and
	(.cycles | tonumber) > 0 and (.real_time_nsec | tonumber) > 0)'
with $' page-faults ,\r\n minor-faults\r' nested
check 'blanks and line ends are no part of a name' never_says . and counts '["page-faults", "minor-faults"]'
with 'page-faults minor-faults=delta ; page-faults' nested
check 'blanks and semicolons separate names too' never_says . and counts '["page-faults", "minor-faults"]'
with 'software/config=2,config1=0/,software/config=5,name=minor/' nested
check 'commas within slashes do not' never_says . and counts '["software/config=2,config1=0/", "minor"]'
with page-faults,nonesuch,minor-faults:nonesuch nested
check 'each event that is left out has its cause and fix' exits 0 and counts '["page-faults"]' and \
	says 'not counting .*nonesuch.*Fix: ' and says 'not counting minor-faults:nonesuch.*Fix: '
with page-faults,context-switches:u nested
check 'once' test "$(grep -c context-switches:u err)" = 1
with nonesuch nested
check 'so has what takes their place' exits 0 and says 'in the place of PAPI_EVENTS|their time only' and \
	wrote '(calls | length) == 12'
EVFIT_VERBOSE=0 with nonesuch nested
check 'EVFIT_VERBOSE=0 silences that' exits 0 and never_says .
OMPI_COMM_WORLD_RANK=3 with nonesuch nested
check 'and only one rank speaks' exits 0 and never_says . and test -f papi_hl_output/rank_000003.json
OMPI_COMM_WORLD_RANK=3 PAPI_EVENTS=page-faults run ./marked papi nested
check "a second run spoils no file of the first" test "$(cat papi_hl_output*/* | jq -s length)" = 2
check "nor stands beside it, however soon it follows" test "$(cat papi_hl_output/* | jq -s length)" = 1
run sh -c 'rm -r papi_hl_output*; for i in 1 2 3; do ./marked papi nested; done'
check 'each run with no rank has a directory of its own too' test "$(cat papi_hl_output/* | jq -s length)" = 1 and \
	test "$(cat papi_hl_output*/* | jq -s length)" = 3

with minor-faults,page-faults=instant nested
check 'an instant event has its value, and not its rise' wrote \
	'.event_definitions["page-faults"].type == "instant" and (calls[1] |
	(.["page-faults"] | tonumber) >= 8500 and (.["minor-faults"] | tonumber | pages(2500)))'
with io:::wchar,page-faults,io:::syscw fork
if says 'not counting io'; then skip 'there is no component io'; fi
check "other components' events are read too, also in a forked child" never_says . and wrote \
	'calls[0] | [.["io:::wchar", "io:::syscw"]] == ["0", "0"] and (.["page-faults"] | tonumber) >= 1000'
with page-faults mixed
check 'reads are kept in order, and the low-level API can run between regions' exits 0 and wrote \
	'(calls[0]["page-faults"] | map_values(tonumber) | (.read_1 | pages(1000)) and
	(.read_2 | pages(2000)) and (.region_value | pages(3000))) and
	(calls[1]["page-faults"] | tonumber | pages(1000))'
with page-faults mismatched
check 'calls without an end are named, and the others are written' says forgotten and says endless and \
	wrote '[calls[].name] == ["outer", "after"]'
with page-faults fork
check 'a forked child writes its own calls' test \
	"$(jq -cs 'map([.threads[].regions[].name]) | sort' papi_hl_output/*)" = '[["before","across"],["child"]]'
PAPI_OUTPUT_DIRECTORY=deep/er PAPI_REPORT=1 with page-faults names
check 'odd names stay text, in the directory that was asked for and on standard output' \
	prints '"=1\+1"' and holds '.threads["0"].regions["0"].name == "a \"b\"\\\n<i>,\ufffd"' deep/er/papi_hl_output/*

with page-faults,perf::TASK-CLOCK threads
run python3 "$EVFIT_PAPI_PREFIX/bin/papi_hl_output_writer.py" --source_dir papi_hl_output --type summary \
	--notation derived
[ "$status" != 2 ] || run python3 "$EVFIT_PAPI_PREFIX/bin/papi_hl_output_writer.py" \
	--source papi_hl_output --type summary --notation derived # before PAPI 7.2
[ "$status" != 127 ] || skip 'Python is not installed'
check "PAPI's script reads the file" exits 0 and shows \
	'.task | .["Region count"] == 4 and (.["page-faults"].total | pages(4000))' papi_sum.json
