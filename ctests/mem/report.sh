#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# evfit report on files with known contents: sums, the three forms, and bad files.
# shellcheck disable=SC2016 # jq expands what is quoted

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

synthesise=$EVFIT_BUILDDIR/ctests/mem/synthesise
fixtures=$EVFIT_SRCDIR/ctests/mem/fixtures

mkdir samples
for rank in 0 1 2; do "$synthesise" $rank 9600 >samples/$rank.mem; done
report_on samples
check 'objects are merged over ranks, most samples first' exits 0 and never_says . and holds \
	'.format == "evfit-report" and .version == 1 and .samples == 28800 and .lost == 15 and
	(.objects[:2] | map([.name, .samples])) == [["grid", 20160], ["table", 5760]]'
check 'latency and level' holds '.objects[0] | .levels == {L2: 5760, RAM: 14400} and .loads == 20160 and
	(.latency | .samples == 20160 and .cycles == 4723200 and (.mean | near(234.286; 0.001)))'
check 'what is unknown is null, not 0' holds '.objects[1] | [.latency, .loads, .tlb_misses, .site] | all(. == null)'
check 'the touching code' holds '.objects[0].code | map([.name, .samples]) ==
	[["relax<double> (solver.cpp:3)", 14400], ["relax<double> (solver.cpp:2)", 5760]]'
check 'the spread over ranks' holds '.objects[:2] | map(.ranks | map([.rank, .samples])) ==
	[[[0, 5760], [1, 8640], [2, 5760]], [[0, 2880], [2, 2880]]]'
check 'JSON keeps any name' holds '.objects[2].name == "</h2><script>\"&\u001b[31m\ufffd"'

run "$EVFIT" report samples
check 'the text has the same figures' prints '^ +70\.0% +\+-0\.5 +20,160 +234 +RAM +0\.0% +1 MiB  heap +grid$' and \
	prints 'served by +L2 28\.6%, RAM 71\.4%$' and prints 'called from +main \(app\.c:7\)' and \
	prints '3 of 3, with 57,640,320 loads to 86,460,480 loads; most in rank 1' and prints '2 of 3, with 0 loads to'
check 'and the limits, once' prints 'Sees nothing real' and prints '15 samples were lost' and \
	[ "$(grep -ac 'A note' out)" = 1 ]
check 'a name cannot drive the terminal' never_prints $'\033' and iconv -f UTF-8 -t UTF-8 -o /dev/null out
run "$EVFIT" report --top 1 samples
check '--top' prints 'and 2 more' and never_prints table

run "$EVFIT" report --html samples/page.html samples
cp samples/page.html out
check 'the page has a heat map for each object' exits 0 and [ "$(grep -ac 'class="heat"' out)" = 3 ]
check 'it loads nothing, and names stay text' never_prints '<script|src=|url\(|href="[^#]' and \
	prints '&lt;/h2&gt;&lt;script&gt;&quot;&amp;' and prints '<title>evfit: \./app &lt;in<'
check 'it is UTF-8 though a name is not' iconv -f UTF-8 -t UTF-8 -o /dev/null out
run "$EVFIT" report --top 1 --html /dev/stdout samples
check 'a sweep runs from the bottom left to the top right' prints 'M0 31H3v1H0z' and \
	prints 'M93 0H96v1H93z' and never_prints 'M0 0H'
run "$EVFIT" report --html samples/0.mem samples
check 'a page never replaces samples' exits 1 and says 'is a sample file' and grep -aq '^evfitmem' samples/0.mem
run "$EVFIT" report --html /dev/full samples
check 'a page that cannot be written is an error' exits 1 and says 'No space left'

# Of ten samples, five are stores of ten times the loads' period: three to table and two to grid.
mkdir mixed
STORE_PERIOD=100070 "$synthesise" 0 9600 >mixed/0.mem
report_on mixed
check "Intel's stores are never added to its loads" holds '.ranked_by == "loads" and .weight == 5 * 960 * 10007 and
	.store_events == 50 * 960 * 10007 and
	(.objects | map([.weight, .store_events] | map(. / 960 / 10007))) == [[4, 20], [1, 0], [0, 30]]'
check 'nor to their levels, latencies and TLB results' holds '.objects[0] | .loads == 3840 and .stores == 1920 and
	.levels == {RAM: 3840} and .latency.mean == 320 and .tlb_misses == 0'
run "$EVFIT" report mixed
check 'the text gives each its column, and says why' prints '^ +80\.0% .* 3,840 +40\.0% +320 .* grid$' and \
	prints '^ +0\.0% .* 60\.0% .* table$' and prints 'the two cannot be added'
run "$EVFIT" report --html out mixed
check 'as does the page' prints '>80\.0%<.*grid.*>40\.0%<' and prints 'the two cannot be added'

truncate -s 100000 samples/2.mem
echo 'some notes' >samples/notes.txt
: >samples/empty.mem
printf 'evfitmem\003' >samples/newer.mem
mkfifo samples/pipe.mem
report_on samples
check 'bad files are named, each with its fault' says '2\.mem: truncated after byte 999' and \
	says 'notes\.txt: not a file of evfit' and says 'empty\.mem: empty' and says 'newer\.mem: format version 3' and \
	says 'pipe\.mem: not a regular file' and holds '.problems | length == 5'
check 'and the rest is reported' exits 0 and holds \
	'[.files[].samples] | .[0] == 9600 and .[1] == 9600 and .[2] > 2000 and .[2] < 9600'

mkdir empty large
report_on empty
check 'an empty directory is an error' exits 1 and says 'holds no samples' and never_prints .
report_on missing
check 'so is a missing one' exits 1 and says 'No such file'
for arguments in '' 'empty empty' '--json --html x empty' '--top 0 empty' '--run x empty' '--html x --top 1001 empty'; do
	# shellcheck disable=SC2086 # several words
	run "$EVFIT" report $arguments
	check "usage error: $arguments" exits 2 and says 'evfit report --help'
done

"$synthesise" 0 600000 1000 >large/0.mem
run script -qec '"$EVFIT" report large' /dev/null </dev/null
command -v script >/dev/null || skip 'script(1) is not installed'
check 'progress shows on a terminal' prints 'Reading samples: +[0-9]+%' and prints 360,000
run "$EVFIT" report large
check 'and only there' never_says . and prints 360,000

# These files never change: every release must read them.
report_on "$fixtures"
check 'a version 1 sample file' holds '.files[0].command == "./app <in" and
	(.objects[0] | .name == "grid" and .samples == 12 and .size == 1048576 and .latency.mean == 220)'
built_with JANSSON || skip 'evfit was built without Jansson'
check 'a version 1 run report' holds '.run_reports[0].events[0].count == 1000'
report_on "$fixtures/version-2"
check 'a version 2 sample file' never_says . and holds '.samples == 59 and (.weight | near(59e6; 1e3)) and
	(.objects[0] | [.variable, .first_touches, (.fields | map(.name))]) == ["cells", 62, ["misses", "hits"]] and
	(.sharing | map([.kind, .samples])) == [["false", 57]] and .lines[0].text == "cells[3].misses++;"'
report_on "$fixtures/rearmed"
check 'a version 1 file of re-armed faults, whole' never_says . and holds '.ranked_by == "rearmed-faults" and
	[.samples, .first_touches, (.objects | length)] == [169, 148, 14] and
	(.objects[0] | [.name, .samples, .first_touches]) == ["main (sweep.c:5)", 155, 62]'

mkdir counts
jq '.events[0] += {count: 3000, time_running: 50, time_enabled: 200}' "$fixtures"/*.json >counts/b.json
cp "$fixtures"/*.json counts/a.json
head -c 100 counts/a.json >counts/cut.json
jq '.version = 2' counts/a.json >counts/newer.json
echo '[]' >counts/other.json
truncate -s 65M counts/vast.json
run "$EVFIT" report counts
built_with JANSSON || skip 'evfit was built without Jansson'
check 'run reports are merged, with their coverage and refusals' exits 0 and \
	prints '1,000 to 3,000 in each of 2 processes; on a counter for as little as 25\.0%' and prints '^ +refused$'
check 'bad ones are named' says 'cut\.json: truncated' and says 'newer\.json: not of format version 1' and \
	says 'other\.json: not a run report' and says 'vast\.json: over 64 MiB'
[ -n "$skipping" ] || run "$EVFIT" report --html out counts
check 'the page shows them too' exits 0 and prints '<td class="n">3,000</td>'
rm counts/*
jq '.events += [.events[0] + {count: 7}, .events[0] + {count: 8, part_of: "PAPI_X"}]' "$fixtures"/*.json >counts/a.json
[ -n "$skipping" ] || run "$EVFIT" report counts
check "one process's entries of one name stay apart" prints '^ +1,000$' and prints '^ +7$' and \
	prints 'part of PAPI_X$' and never_prints processes
