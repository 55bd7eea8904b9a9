#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# What evfit report makes of time samples, from files whose right answers are known.
# shellcheck disable=SC2016 # jq and awk expand what is quoted

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

# compose DIRECTORY [RANK]: adds a file of the records on standard input, and reports as JSON.
compose() {
	mkdir -p "$1"
	{
		echo "run command=./app rank=${2:--}"
		echo "machine cache_line=${LINE:-64} nodes=${NODES:-1}"
		cat
		echo 'end duration=2e9 user_time=1e9 kernel_time=25e7'
	} | "$EVFIT_BUILDDIR/ctests/mem/compose" >"$1/${2:-0}.mem"
	report_on "$1"
}

# samples COUNT MILLISECOND MEMBER...: one each millisecond from then on.
samples() {
	for ((i = 0; i < $1; i++)); do echo "sample time=$(($2 + i))e6 ${*:3}"; done
}

fits_120_columns() {
	! grep -aEq '.{121}' out
}

compose ranking < <(
	echo 'source description=Hardware'
	echo 'place function=solve file=/src/a.c line=10 text=x~+=~hot[i]~<~warm[i];'
	echo 'place function=set_up line=20 text='
	echo 'place function=solve_again line=10'
	printf 'object name=%s\n' cold warm hot nothing
	samples 10 0 source=1 period=500 object=0 place=1
	samples 1 10 flags=4
	samples 100 100 source=6 period=1e6 flags=0 object=1 place=1 access=2
	samples 100 200 place=2
	samples 300 300 period=2e6 object=2 place=0 access=1
	samples 100 1000 object=3 address=-
	samples 3 1100 source=3 period=1000 address=0 object=1 level=8 latency=300 tlb=2
	samples 1 1200 level=3 latency=20 tlb=1
	samples 50 1300 period=1e9 access=2 level=1 latency=5
)
check 'objects rank by time, in nanoseconds' never_says . and holds '.ranked_by == "time" and .samples == 600 and
	(.objects | map([.name, .weight])) == [["hot", 6e8], ["warm", 2e8], ["cold", 0]]'
check 'unexplained and kernel time are in no object' holds '[.weight, .unexplained_time, .kernel_time] == [1e9, 2e8, 25e7]'
check 'first touches are a sum of periods, without those of NUMA balancing' holds '.objects[2].first_touches == 5000'
check "hardware's loads add their results to the same row, and its stores do not" holds '.objects[1] |
	.levels == {L2: 1, RAM: 3} and .latency.mean == 230 and .tlb_misses == 3 and .samples == 200'
check 'every source is described' holds '.sources[1].description == "Hardware"'
# The periods are unequal, and 600 such samples are worth 556.
check "a share's error" holds '.objects[0].error / .weight | near(1.96 * (0.6 * 0.4 / 556 | sqrt); 0.0005)'
check 'a line has its text, all its time, and the objects that it waits for' holds '.lines[0] |
	[.name, .text, .weight, (.objects | map([.name, .weight]))] ==
	["solve (a.c:10)", "x += hot[i] < warm[i];", 9e8, [["hot", 6e8], ["warm", 1e8]]]'
run "$EVFIT" report ranking
check 'the text opens on the finding' prints '^60% of the sampled time goes to hot\.$' and prints '^Most of that is spent in solve \(a.c:10\)\.$' and \
	prints '^1 s of CPU time in 600 samples, and 250 ms in the kernel; 2 s elapsed$'
check 'it misses no time' never_prints 'got no samples'
check 'and has the same figures' prints '^  60\.0% +\+-4\.1 +600 ms .* hot$' and prints '^  20\.0% .* 230 +RAM +75\.0% .* warm$' and \
	prints '^  20\.0% .* time that no access explains$' and prints '\| x \+= hot' and prints 'waits for +66\.7%  hot'
run "$EVFIT" report --html out ranking
check 'so has the page' prints 'class="finding">60% of the sampled time' and prints '<pre>x \+= hot\[i\] &lt; warm'

report_on ranking --from 0.15 --to 400ms
check '--from and --to choose a phase' holds '.weight == 35e7 and .kernel_time == null and
	(.objects | map([.name, .weight])) == [["hot", 2e8], ["warm", 15e7]]'
report_on ranking --from 5
check 'a phase without samples is an error' exits 1 and says 'its run took 2 s'
report_on ranking --to 0.05
check 'with only first touches, nothing is ranked' holds '.ranked_by == null and .samples_include_first_touches and .lines == []'
run "$EVFIT" report ranking --to 0.05
check 'and the text has no shares' prints 'this is no ranking' and never_prints '^ *share|goes to'
for arguments in '--from x' '--from -1' '--from 1,5' '--to 0' '--from 2 --to 1' '--to nan' '--diff'; do
	# shellcheck disable=SC2086 # several words
	run "$EVFIT" report $arguments ranking
	check "usage error: $arguments" exits 2
done

compose stores < <(
	echo 'place function=f'
	echo 'object name=grid'
	samples 10 0 source=3 access=2 period=1000 level=1 latency=40 tlb=2
)
check "alone, Intel's stores rank, without Sapphire Rapids' latency and TLB bit" holds '.ranked_by == "stores" and
	(.objects[0] | .weight == 1e4 and .levels == {L1: 10} and .latency == null and .tlb_misses == null)'

compose temporaries < <(
	echo 'place function=step file=a.c line=7'
	echo 'object kind=2 site=0 name=step~(a.c:7) variable=scratch'
	echo 'size object=0 size=1048576'
	samples 100 0 object=0
	samples 30 200 source=1 period=1000
)
run "$EVFIT" report temporaries
check 'kernel time is traced to blocks that fault in again and again' \
	prints '^Another 250 ms went to the kernel' and prints '^It handled about 30,000 page faults .* such as scratch,'
check 'user time without samples is part of the finding' prints '^Another 900 ms of user time got no samples'

compose stray < <(
	echo 'place function=f'
	printf 'object name=%s\n' grid flag
	printf 'size object=%s size=%s\n' 0 1048576 1 24
	samples 100 0 object=0
	samples 1 200 source=1 period=31
	samples 1 300 object=1
)
run "$EVFIT" report stray
check 'one sample gives an object no more first touches than pages' prints ' 31 +1 MiB .* grid$' and prints ' some +24 B .* flag$'

long=$(printf 'std::map<int,~é>,~%.0s' {1..40})
compose names < <(
	echo "place function=solve<${long}int>(int) file=a.cc line=1 text=${long}"
	printf 'object name=%s module=%s\n' "$long" app _rtld_global /lib/ld-linux.so.2 main_arena /lib/libc.so.6 table /lib/libc.so.6
	samples 300 0 object=0
	samples 2 300 object=1
	samples 3 400 object=2
	samples 50 500 object=3
)
check "the loader's and libc's small rows are one, and a large one stays" holds '.objects[1:] | map([.name, .samples]) ==
	[["table", 50], ["small objects of the loader and the C library", 5]]'
check 'JSON keeps whole names' holds '.objects[0].name | length > 700'
run "$EVFIT" report names
check 'text fits 120 columns, and is cut between characters' fits_120_columns and prints ' solve \(a.cc:1\)' and \
	iconv -f UTF-8 -t UTF-8 -o /dev/null out

wrapper=a_wrapper_of_malloc_with_a_long_name
compose callers < <(
	echo "place function=$wrapper module=/bin/app"
	for caller in {one,two}_caller_with_a_long_name; do
		for outer in {first,other}_outer_caller_of_them; do
			echo "object kind=2 site=0 module=/bin/app name=$wrapper~(app) callers=$caller~(app)|$outer~(app)"
			samples 10 0 object=$((objects++))
		done
	done
)
run "$EVFIT" report callers
check 'a long name names its module once, and loses no caller' fits_120_columns and \
	prints "heap  $wrapper \\(app\\) from two_caller_with_a_long_name\$" and prints '^ +from other_outer_caller_of_them$'

compose spinning < <(
	printf 'place function=%s module=%s\n' solve app wait /lib/libgomp.so.1 barrier /lib/libgomp.so.1
	printf 'object name=%s\n' grid nothing
	samples 10 0
	samples 30 100 object=1 address=-
	samples 20 200 place=1
	samples 20 300 place=2
)
run "$EVFIT" report spinning
check 'the finding names the library that has most of the unexplained time' \
	prints '^No memory access explains 88% of the time\. Most of that is spent in libgomp\.so\.1\.$'

compose fields < <(
	echo 'place function=f'
	echo 'object name=cells'
	samples 60 0 offset=$((8 + 32 * 5 + 24))
	samples 30 100 offset=$((8 + 32 * 7)) size=16
	samples 10 200 offset=$((8 + 32 + 24))
	samples 500 300 offset=8 size=8 flags=1
	echo 'data_type name=cell size=32'
	printf 'field name=%s offset=%s size=8\n' x 0 y 8 z 16 mass 24
	echo 'layout object=0 offset=8'
)
check 'fields share a wide access, ignore inexact ones, and count from before the type was known' holds \
	'.objects[0] | .type == {name: "cell", size: 32} and (.fields | map([.name, .weight])) == [["mass", 65e6], ["x", 2e7], ["y", 15e6]]'
run "$EVFIT" report fields
check 'the text shows them' prints '10\.8%  mass \(8 B at offset 24\)'

# two DIRECTORY AWK: two threads, sampled once a millisecond for a second. AWK may change the
# `offset` in the one object, `access`, and `flags`, of `thread` at `ms`; or make it `sleeps`.
two() {
	compose "$1" "$3" < <(
		echo 'place function=count file=a.c line=5'
		echo 'object name=counters'
		awk 'BEGIN { srand(1); for (ms = 1; ms <= 1000; ms++) for (thread = 1; thread <= 2; thread++) {
			offset = 8 * thread; access = 2; flags = sleeps = 0; elsewhere = 4096 * (ms + 1000 * thread); pid = 1
			'"$2"'
			if (!sleeps) printf "sample time=%.0f thread=%d pid=%d offset=%d address=%d access=%d flags=%d\n",
				ms * 1e6 + thread * 3e5, thread, pid, offset, 65536 + offset, access, flags
		} }'
	)
}

two neighbours ''
check 'false sharing, with its object, offsets, threads, lines and cost' holds '.sharing | length == 1 and (.[0] |
	.object == "counters" and .kind == "false" and .weight > 1.99e9 and
	(.accesses | map([.thread, .offset, .place.line]) | sort) == [[1, 8, 5], [2, 16, 5]])'
check "each object's time by thread" holds '.objects[0].threads | map([.thread, .weight]) | sort == [[1, 1e9], [2, 1e9]]'
run "$EVFIT" report neighbours
check 'the text says so at once' prints 'False sharing costs 100% of the time, in counters' and \
	prints 'thread 2 writes offset 16 in count \(a.c:5\)' and prints '50\.0% in thread 1'
two updates 'access = 1; flags = 8'
check 'also where only the loads of updates are sampled' holds '.sharing | map(.kind) == ["false"]'
two same 'offset = 8'
check 'true sharing' holds '.sharing | map(.kind) == ["true"]'
two reader 'if (thread == 1) access = 1; if (rand() > 0.3) offset = elsewhere'
check 'a reader beside a writer, for a third of their time' holds '.sharing | map(.kind) == ["false"] and (.[0].weight | near(6e8; 6e7))'
two ranks '' 0
two ranks '' 1
check "the ranks' lines are one" holds '.sharing | length == 1 and .[0].weight > 3.98e9 and (.[0].accesses | length) == 2'
LINE=256 two long-lines 'offset = 64 * thread'
check "a line is as long as the machine's" holds '.sharing | length == 1'
while IFS=: read -r name rule; do
	two quiet "$rule"
	check "no sharing: $name" exits 0 and holds '.sharing == [] and .samples > 500'
done <<'END'
padded:offset = 64 * thread
read-only:access = 1
cheap:if (rand() > 0.01) offset = elsewhere
one thread's hot line that the other seldom uses:if (thread == 2 && rand() > 0.02) offset = elsewhere
one after the other:if (thread != 1 + (ms > 500)) offset = elsewhere
in turns of 5 ms, while the other works:if (thread != 1 + int(ms / 5) % 2) offset = elsewhere
in turns of 1 ms, while the other sleeps:sleeps = thread != 1 + ms % 2
in two processes:pid = thread
inexact addresses:flags = 1
END

# Two threads take turns of 5 ms on a line. Hardware samples one load in each turn, with FLAGS.
turns() {
	compose "$1" < <(
		echo 'place function=count'
		echo 'object name=counters'
		for ((turn = 0; turn < 100; turn++)); do
			thread=$((1 + turn % 2))
			line="thread=$thread offset=$((8 * thread)) address=$((65536 + 8 * thread))"
			samples 1 $((5 * turn)) source=3 period=1000 access=1 flags="$2" "$line"
			samples 5 $((5 * turn)) source=6 period=1e6 access=2 flags=0
		done
	)
}
turns unmodified 0
check 'no sharing: in turns, by the time alone' holds '.sharing == [] and .objects[0].contended == null'
turns modified 2
check "but there is where hardware found the line modified in another core's cache" holds \
	'.objects[0].contended == 100 and (.sharing | map(.kind) == ["false"] and (.[0].weight | near(5e8; 2e7)))'

compose team < <(
	echo 'place function=f'
	echo 'object name=grid'
	for thread in {100..227}; do samples $((thread == 150 ? 1 : thread == 200 ? 4 : 2)) 0 thread="$thread"; done
)
run "$EVFIT" report team
check 'the busiest and the idlest of many threads fit a line' \
	prints 'threads +1\.6% in thread 200, 0\.8% in thread [0-9]+, down to 0\.4% in thread 150 \(128 threads\)$'

NODES=2 compose nodes < <(
	printf 'place function=%s file=a.c line=%s\n' set_up 3 solve 9
	echo 'object name=grid'
	samples 10 0 source=1 period=100
	samples 30 100 source=6 period=1e6 place=1 thread=0 node=0 cpu_node=0
	samples 90 200 thread=1 cpu_node=1
	samples 40 300 node=-
)
report_on nodes --from 0.05
check 'the remote share, and who touched first, even before the phase' holds '.objects[0] | .remote_share == 0.75 and
	.first_touches == 0 and (.first_toucher | [.thread, .function]) == [0, "set_up"]'
run "$EVFIT" report nodes
check 'in text' prints 'remote +75\.0%' and prints 'first touch +100\.0%  by thread 0'

compose regions < <(
	echo 'place function=f'
	printf 'object name=%s\n' matrix vector
	printf 'region path=%s\n' solve solve/dot dot in/out
	samples 50 0 region=1 object=0
	samples 20 100 region=2 object=1
	samples 10 200 region=3 thread=1
	samples 5 300 region=4
	samples 2 350 region=3 thread=0
	samples 99 400 region=0
)
check "a region waits for its own objects and its inner ones', also in workers that name no outer one" holds \
	'.region_objects | map([.name, .path, .samples, (.objects | map([.name, .samples]))]) ==
	[["solve", "solve", 80, [["matrix", 50], ["vector", 30]]], ["dot", "solve/dot", 30, [["vector", 30]]],
	 ["in/out", "in/out", 5, [["vector", 5]]], ["dot", "dot", 2, [["vector", 2]]]]'

# version DIRECTORY FIRST-LINE [VARIABLE CALLER SAMPLES]...: blocks that main() gets from grow().
version() {
	local directory=$1 line=$2 number=0
	compose "$directory" < <(
		echo "place function=grow file=$directory.c line=$line"
		for ((; $# > 2; number++)); do
			echo "object kind=2 site=0 name=grow~($directory.c:$line) variable=$3 callers=$4~($directory.c:$((line + 8 + number)))"
			samples "$5" 0 object=$number
			shift 3
		done
	)
}
version old 1 '' main 900 '' main 300 index main 200 scratch main 100
version new 91 extra main 150 '' main 200 '' main 310 index helper 200
run "$EVFIT" report --json --diff old new
check '--diff matches objects whose lines moved, and gives the change in seconds' holds '.format == "evfit-diff" and
	(.objects | map([.old, .new, .change, .within_noise])) ==
	[[0.9, 0.2, -0.7, false], [0, 0.15, 0.15, false], [0.1, 0, -0.1, false], [0.3, 0.31, 0.01, true], [0.2, 0.2, 0, true]] and
	.total.change == -0.64 and .kernel.within_noise'
run "$EVFIT" report --diff old new
check 'in text' prints 'time fell by 0\.640 s, or 43%' and prints '0\.900 s +0\.200 s +-0\.700 s +grow' and \
	prints '\+0\.010 s  noise' and prints '-0\.100 s  gone .*old.c' and prints '\+0\.150 s  new .*new.c'
run "$EVFIT" report --html out --diff old new
check 'and as a page' prints 'time fell by' and prints '>-0\.700 s<'
run "$EVFIT" report --diff old "$EVFIT_SRCDIR/ctests/mem/fixtures/rearmed"
check 'only time is compared' exits 1 and says 'rearmed holds no .*time samples'
