#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# perf's options in evfit stat, on the host: known counts, and the same columns as perf stat's.
# shellcheck disable=SC2016 # jq and other shells expand what is quoted

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

cp "$EVFIT_BUILDDIR"/ctests/cli/{toucher,waiter} . && chmod 755 toucher waiter
faults=page-faults:u

count() {
	run "$EVFIT" stat -o report "$@"
	cp report out 2>/dev/null
	rm -f report
}

# Whole CPUs need a privilege that the host may not give.
count_cpus() {
	count "$@"
	! says 'counts a whole CPU' || skip 'this user may not count whole CPUs'
}

# -r

echo 0 >pages
growing='read -r n <pages; echo $((n + 1000)) >pages; exec ./toucher $n'
count --json -e $faults sh -c "$growing"
idle=$(jq '.events[0].count' out)
count --json -r 3 -e $faults sh -c "$growing"
check '-r gives the mean, and its standard error' holds ".runs == 3 and (.events[0] |
	(.count | near($idle + 6000; 30)) and (.standard_error | near(3000 / (3 | sqrt); 20)))"
count -r 2 -e $faults sh -c 'echo >>runs; exit 255'
check 'a failing command is repeated too' exits 255 and prints '\(2 runs\)' and test "$(wc -l <runs)" = 2
count --json -r 5 -e $faults sh -c 'echo >>kills; [ $(wc -l <kills) -lt 3 ] || kill -KILL $$'
check 'a signal ends the runs, and its own is left out' exits 137 and holds '.runs == 2'
count -r 0 -x, -e $faults sh -c 'echo >>rounds; [ $(wc -l <rounds) -lt 3 ] || kill -KILL $$'
check '-r 0 reports each run, for ever' test "$(grep -c page-faults out)" = 3
run bash -c 'ulimit -Sn 200; "$EVFIT" stat -r 2 -e task-clock sh -c "ulimit -Sn"'
check 'each run keeps the limit on open files' test "$(uniq out)" = 200

# -I

count --json -I 20 -e $faults sh -c './toucher 1000; sleep 0.1; ./toucher 1000'
check 'the intervals add up to the total' holds '(.intervals | length > 1) and
	([.intervals[].events[0].count] | add) == .events[0].count and .events[0].count > 6000 and
	([.intervals[].time] | . == unique)'
count -I 10 -x, -e $faults sh -c 'until [ -s report ]; do sleep 0.01; done'
check 'an interval is written while the command runs' exits 0 and prints '^ +[0-9]+\.[0-9]{9},[0-9]+,,page-faults:u,'
count -I 100000 -e $faults true
check 'the end does not wait for the interval' exits 0 and prints '^# +time +counts unit events'

# -x

count -x, -e "software/config=2,period=1/u,faults/name='a,b'/u,faults/name=plain/u" true
check 'a name with the separator in it is quoted' prints '^[0-9]+,,"software/config=2,period=1/u",[0-9]+,100\.00,,$' and \
	prints '^[0-9]+,,"a,b",' and prints '^[0-9]+,,plain,'
as_user stat -x';' -e faults,faults:k true
[ "$(</proc/sys/kernel/perf_event_paranoid)" = 2 ] || skip 'perf_event_paranoid is not 2'
check 'user mode alone is marked, and a refusal has its cause' says '^[0-9]+;;faults:u;' and \
	says '^<not supported>;;faults:k;0;100\.00;;$' and says '^# faults:k: .*paranoid.*Fix: '

# -p

mkfifo to-waiter from-waiter
./waiter <to-waiter >from-waiter &
waiter=$!
exec 8>to-waiter 9<from-waiter
read -r <&9
round='echo >&8; read -r line <&9'

count --json -e $faults -p $waiter sh -c "$round; ./toucher 1000"
check '-p counts all its threads, and not the command' holds '.events[0].count | near(4000; 20)'
count --json -e $faults -p "$waiter, $waiter" -r 2 sh -c "$round"
check 'each of them once, also with -r' holds '.runs == 2 and (.events[0].count | near(4000; 20))'
count --json -e $faults -p $waiter --per-thread sh -c "$round"
check '--per-thread tells them apart' holds '[.events[] | select(.count > 20)] |
	[.[].thread | sub("-[0-9]+$"; "")] == ["light", "heavy"] and
	(.[0].count | near(1000; 5)) and (.[1].count | near(3000; 5))'
count -e $faults -p 2147483647 touch ran
check 'a process that is not there is an error' exits 1 and says 'no process' and test ! -e ran
as_user stat -e $faults -p 1 true
[ "$(stat -c %u /proc/1)" = 0 ] || skip 'the first process is not root'
check "so is another user's" exits 1 and says 'another user'

# -a and -C

first_cpu=$(sed -n 's/^Cpus_allowed_list:\s*\([0-9]*\).*/\1/p' /proc/self/status)
count_cpus --json -a ./toucher 1000
check '-a covers every CPU' holds "count(\"page-faults\") >= 3000 and
	count(\"cpu-clock\") / 1e9 / .seconds_elapsed > $(getconf _NPROCESSORS_ONLN) - 0.1"
count_cpus --json -C "$first_cpu" -e $faults,cpu-clock taskset -c "$first_cpu" ./toucher 1000
check '-C covers its own' holds "count(\"$faults\") >= 3000 and all(.events[].opened[]; .cpu == $first_cpu)"
count -C 1023 true
check 'a CPU that is not online is an error' exits 1 and says 'online'

# The ranks of a job

for rank in 0 1; do
	run env OMPI_COMM_WORLD_RANK=$rank OMPI_COMM_WORLD_SIZE=2 "$EVFIT" stat --json -o job -e $faults ./toucher ${rank}000
done
check 'each rank has its own file' test ! -e job and holds '.rank == 0 and .events[0].count < 3000' job.rank0 and \
	holds '.rank == 1 and .events[0].count > 3000' job.rank1
run env SLURM_PROCID=0 "$EVFIT" stat -o alone -e $faults true
check 'a batch script is no job of several ranks' test -s alone
run env PMI_RANK=7 "$EVFIT" stat -e $faults true
check 'on standard error the heading names the rank' says "for 'true' \(rank 7 on "
run env PMI_RANK=7 "$EVFIT" stat -x, -e $faults true
check 'and so does each row of the CSV' says '^rank7,[0-9]+,,page-faults:u,'

# The columns. shape FILE: its lines without their values, widths and notes.

shape() {
	sed -E '/^# started|^$|^ ?#? \[[0-9]+\] /d; s/ +\[[0-9]+\]//g; s/<not counted>/0/; s/([0-9]),([0-9]{3})\b/\1\2/g
		s/[0-9]+(\.[0-9]+)?/N/g; s/[KMG]\/sec/\/sec/; s/ +/ /g; s/^ | $//g; s/\+- ?/+-/g' "$1" | sort -u
}

like_perf() {
	local title=${*:1:$#-3}
	count_cpus "$@"
	shape out >evfit.txt
	LC_ALL=C perf stat -o perf.out "$@" 2>>err || skip 'perf stat does not work here'
	check "the lines of perf stat ${title/-p $waiter/-p PID}" diff evfit.txt <(shape perf.out)
}

events=(-e "task-clock:u,$faults")
busy=(sh -c "$round; ./toucher 10")
like_perf "${events[@]}" "${busy[@]}"
like_perf "${events[@]}" -x';' "${busy[@]}"
like_perf -e task-clock:u -r 2 "${busy[@]}"
like_perf "${events[@]}" -r 2 -x';' "${busy[@]}"
like_perf "${events[@]}" -I 100000 "${busy[@]}"
like_perf "${events[@]}" -I 100000 -x';' "${busy[@]}"
like_perf "${events[@]}" -p $waiter "${busy[@]}"
like_perf -e $faults -p $waiter --per-thread "${busy[@]}"
like_perf -e $faults -p $waiter --per-thread -x';' -r 2 "${busy[@]}"
like_perf -e $faults -p $waiter --per-thread -I 100000 "${busy[@]}"
like_perf -e "{$faults,minor-faults/name=minor/u}" -x';' "${busy[@]}"
like_perf -e "cpu-clock:u,$faults" -a "${busy[@]}"
like_perf -e "cpu-clock:u,$faults" -C "$first_cpu" -I 100000 -x';' "${busy[@]}"

# Without a command. The first interval tells that evfit has attached.

start_counting() {
	rm -f report
	"$EVFIT" stat -x, -I 10 -o report -e $faults -p $waiter 2>err 8>&- &
	counting=$!
	until [ -s report ] || ! kill -0 $counting 2>/dev/null; do sleep 0.01; done
	eval "$round"
}

await_counts() {
	wait $counting
	status=$? skipping=
	awk -F, '{ sum += $2 } END { print sum }' report >out
}

start_counting
kill -TERM $counting
await_counts
check 'without a command, a signal ends the counting' exits 0 and holds 'near(4000; 20)'
start_counting
exec 8>&-
await_counts
check 'and so does the end of the process' exits 0 and holds 'near(4000; 100)'
