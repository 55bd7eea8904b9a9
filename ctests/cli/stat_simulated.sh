#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# evfit stat on simulated machines, where each count is a known multiple of the page faults.
# shellcheck disable=SC2016 # jq and other shells expand what is quoted

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

count() {
	on "$1" stat --json -o out "${@:2}" true
}

# For an ordinary user, the model counts a CPU only while evfit itself happens to run on it.
skip_unless_root() {
	[ "$(id -u)" = 0 ] || skip 'only root can have whole CPUs simulated'
}

# weighs EVENT N: it counted N for each page fault in user mode.
weighs() {
	holds "count(\"$1\") == $2 * count(\"page-faults:u\") and count(\"$1\") > 0"
}

count skylake -e page-faults:u,cycles,PAPI_TOT_INS,cpu/event=0xd1,umask=0x20/ -e branches,branch-misses
check 'an ordinary user counts user mode' weighs cycles 2000 and weighs PAPI_TOT_INS 3000 and \
	weighs cpu/event=0xd1,umask=0x20/ 2420
check 'the narrowing is recorded' holds 'event("cycles").moves != []'
check 'ratios are derived' holds 'metric("ipc") == 1.5 and metric("branch_miss_percent") == 5'
count 'skylake user=root' -e page-faults:u,task-clock,cycles,instructions:u
check 'root counts the kernel too' weighs cycles 6000 and holds 'event("cycles").moves == []' and \
	holds '(count("cycles") / count("task-clock")) as $ghz | metric("ghz") | near($ghz)'
check 'counts of different modes give no ratio' holds 'all(.metrics[]; .name != "ipc")'
on skylake stat true
check 'the text marks moves and refusals, and explains each once' \
	says 'instructions +# +1\.50  insn per cycle +\[[0-9]\]' and says ' 5\.00% of all branches' and \
	says '<not permitted> +cpu-migrations +\[[0-9]\]' and says '^ \[[0-9]\] .*paranoid' and \
	never_says 'GHz|task-clock.*\[' and test -z "$(grep '^ \[' err | cut -c5- | sort | uniq -d)"

count alder-lake -e page-faults:u,cycles,cpu_atom/cpu-cycles/
check 'both core types add up, and one alone is not scaled' weighs cycles 2000 and \
	weighs cpu_atom/cpu-cycles/ 800 and holds 'all(.events[]; .estimated == false)'
count zen3 -e page-faults:u,r1,r2,r3,r4,r5,r6,r7,r8,r9,ra,rb,rc
check 'twelve events on six counters are scaled' holds 'count("page-faults:u") as $faults | event("rc") |
	.estimated and (.time_running / .time_enabled | near(0.5; 0.01)) and (.count | near(130 * $faults; 9))'
on 'skylake running=25' stat -e cycles true
check 'coverage is shown' says 'cycles .*\(2[45]\.[0-9]{2}%\)' and says '^ \[1\] an estimate'
on 'skylake running=0' stat -e task-clock,cycles,instructions true
check 'an event that never ran is no number' says '^ +<not counted> +cycles +\(0\.00%\)' and never_says 'insn per'
count 'skylake running=0' -e cycles
check 'nor in JSON' holds '.events[0] | .count == null and .time_running == 0'
on vm stat -e page-faults,cycles,PAPI_L1_DCM true
check 'nor is a refused one' exits 0 and says '<not supported> +cycles' and \
	says '<not supported> +PAPI_L1_DCM' and says '^ \[[0-9]\] .*no hardware PMU.*Fix: '
count vm -e page-faults,cycles
check 'which has its refusal in JSON' holds 'event("cycles") | .count == null and (.refusal.cause | test("PMU"))'
on vm stat -e cycles touch ran
check 'with nothing to count, nothing runs' exits 1 and says 'no hardware PMU' and test ! -e ran
on paranoid3 stat touch ran
check 'paranoid 3 is named once' exits 1 and test "$(grep -c '^evfit stat: .*paranoid' err)" = 1 and test ! -e ran
for machine in apple-m1 no-exclude-guest old-kernel unknown-cpu power10; do
	count "$machine" -e page-faults:u,cycles
	check "$machine counts cycles" weighs cycles 2000
done

count zen3 -e 'page-faults:u,{r1,r2,r3,r4},{r5,r6,r7,r8}:u'
check "a group's members see the same turns" holds '[.events[1:][] | .time_running] |
	(.[:4] | unique | length == 1) and (.[4:] | unique | length == 1)' and \
	holds 'count("page-faults:u") as $faults | event("r8:u") | .estimated and (.count | near(90 * $faults; 9))'
count skylake -e 'page-faults:u,{r1,r2,r3,r4,r5}'
check 'a group that does not fit is refused whole' holds 'all(.events[1:][]; .count == null and (.refusal.fix | test(":W")))'
count skylake -e 'page-faults:u,{r1,r2,r3,r4,r5}:W'
check 'unless it is weak' holds 'all(.events[]; .count > 0)'
on skylake stat -e '{cycles,instrctions}' touch ran
check 'a typo in a group is found' exits 1 and says 'mean instructions' and test ! -e ran
on 'skylake running=25' stat --json -o out -I 10 -e page-faults:u,cycles sleep 0.03
check 'each interval is scaled by its own share' holds '[.intervals[].events | select(.[0].count > 20)] |
	length > 0 and all(.[1].estimated)' and \
	holds '([.intervals[].events[1].count] | add) / count("page-faults:u") | near(2000; 20)'

count skylake -M ipc,branch -e page-faults:u
check '-M adds metrics to the events' holds 'metric("ipc") == 1.5 and count("page-faults:u") > 0 and
	any(.metrics[]; .group == "branch" and .value == 5)'
on skylake stat -M ipc -r 2 -x, true
check 'in CSV they have the last two columns' says '^,,,,,,1\.5,ipc$'
on skylake stat -M topdown true
[ "$(uname -m)" = x86_64 ] || skip "libpfm4 has no x86 tables here"
check 'top-down ends in advice' says '^ +[0-9.]+ % +frontend_bound' and says '^ +[-0-9.,]+ % +  memory_bound' and \
	says 'evfit .* true'
count sapphire-rapids -M topdown
check 'the shares of level 1 add up to 100%, and those of level 2 to theirs' holds '
	(metric("frontend_bound") + metric("bad_speculation") + metric("backend_bound") + metric("retiring") | near(100; 0.01)) and
	(metric("memory_bound") | near(100 * 900 / 5220; 0.01)) and (metric("core_bound") | near(100 * 420 / 5220; 0.01))'
on 'sapphire-rapids cpu/.weights=' stat -M topdown true
check 'counts that contradict each other give no share' says '<not counted> +% +bad_speculation' and \
	says 'contradict' and never_says '[0-9,]{3}\.[0-9]+ %'
on zen4 stat -M summary true
check 'a run of a few ticks has no clock rate' says '<not counted> +GHz +ghz' and says 'half a second'
on 'zen4 user=root' stat -a -M summary true
skip_unless_root
check 'nor have whole CPUs, whose clocks run while they are idle' says '<not counted> +GHz +ghz' and \
	says '<not counted> +cpus_utilized' and says 'while it is idle'
on alder-lake stat -M ipc true
check 'each core type has its own' says '1\.50 +ipc \(cpu_core\)' and says '1\.50 +ipc \(cpu_atom\)'
on skylake stat -M ipc,energy true
check 'a refused metric has its cause, and the rest is given' exits 0 and says '1\.50 +ipc' and \
	says '<not permitted> .*energy' and says 'Fix: .*paranoid=0'
on skylake stat -M energy touch ran
check 'with no metric to be had, nothing runs' exits 1 and says paranoid and test ! -e ran
on skylake stat -M topdwon touch ran
check 'nor with a mistyped one' exits 1 and says topdwon and test ! -e ran

# opened PMU N: the run had that many events of the PMU on at once.
opened() {
	awk -v pmu="pmu=$1" -v n="$2" '$1 == "open" { is[$3] = $4 == pmu }
		/request=ENABLE/ && is[$2] { enabled[$2] }
		END { for (fd in enabled) n--; exit n }' log
}

for target in '' -a '-C 0' "-p $$"; do
	rm -f log
	# shellcheck disable=SC2086 # separate words
	count "skylake user=root log=$work/log" $target -e task-clock,power/energy-pkg/
	skip_unless_root
	check "a socket's event is counted once with '${target% "$$"}'" opened power 1 and \
		holds 'event("power/energy-pkg/") | .unit == "Joules" and .time_running > 0'
done
OMPI_COMM_WORLD_LOCAL_RANK=1 on 'skylake user=root' stat -e power/energy-pkg/ touch ran
check 'and by one rank of a node' exits 0 and says '<not counted> +power/energy-pkg/' and says 'first rank' and rm ran
PMI_RANK=0 on 'sapphire-rapids user=root' stat -M memory true
skip_unless_root
[ "$(uname -m)" = x86_64 ] || skip "libpfm4 has no x86 tables here"
check "one rank's operations are not set against the node's traffic" says '[0-9] [GM]B/s +memory_bandwidth' and \
	says 'all the ranks on this node'
count 'alder-lake user=root' -a -e cycles,cpu_atom/cpu-cycles/
skip_unless_root
[ "$(nproc)" -gt 1 ] || skip 'this needs two CPUs'
check 'on whole CPUs, each core type counts its own' holds 'all(.events[]; .refusal == null and .time_running > 0)'

for machine in skylake alder-lake; do
	count "$machine user=root" --smi-cost -e page-faults:u
	check "$machine: the cost of SMIs" weighs SMI_COUNT 2 and weighs SMI_CYCLES 600 and \
		holds 'metric("smi_cycles_percent") | near(100 * 600 / 6600)'
done
on 'skylake user=root smis=0' stat --smi-cost true
check 'no SMI costs nothing' says '^ +0 +SMI_CYCLES +# +0\.00% SMI cycles' and never_says page-faults
on 'skylake user=root freeze_on_smi=0' stat --smi-cost touch ran
check '--smi-cost needs freeze_on_smi' exits 1 and says freeze_on_smi and test ! -e ran
on skylake stat --smi-cost touch ran
check 'and privilege' exits 1 and says paranoid and test ! -e ran

# Counter N counts N, so a source weighs the sum of its counters' numbers. The sums up to z16 are
# those of perf's metric files. Cycles are 6000, instructions 9000, L1 misses 60000, penalties 80000.
while IFS='|' read -r machine sums; do
	count "$machine user=root"
	check "$machine: where L1 misses were sourced" holds \
		"[metric(\"l2p\", \"l3p\", \"l4lp\", \"l4rp\", \"memp\") * 600 | round] == [$sums]"
done <<'END'
z13|269, 614, 936, 2916, 1348
z15 machine=3906|269, 616, 1756, 984, 1268
z15|269, 616, 1756, 984, 1268
z16 machine=9175|630, 1290, 2285, 835, 630
z16|630, 1290, 2285, 835, 1356
END
check 'CPI, L1 misses and the cost of the TLB' holds '(265 * 143 / 80000) as $tlb | all(
	(metric("cpi") | near(6000 / 9000)), (metric("l1mp") | near(100 * 60000 / 9000)),
	(metric("finite_cpi") | near(143 / 9000)), (metric("est_cpi") | near(5857 / 9000)),
	(metric("scpl1m") | near(143 / 60000)), (metric("tlb_percent") | near(100 * $tlb / 6000)),
	(metric("tlb_miss") | near($tlb / 263)); .)'
on 'z16 user=root' stat true
check 'the text shows the metrics, not their counters' says '^ +0\.67 +Cycles per instruction' and \
	says '^ +1\.05 % +L1 misses sourced from L2' and never_says 'cpum_cf|branch|<not'
on z16 stat true
check 'an ordinary user gets CPI, and the reason for the rest' says '0\.67 +Cycles per instruction' and \
	says "<not permitted> +IBM's other metrics" and never_says 'L1 misses'
on 'z16-unauthorised user=root' stat true
check 'an unauthorised set leaves the basic metrics' says '666\.67 +L1 misses per 100' and \
	says "<not permitted> +IBM's other metrics" and says 'extended' and never_says sourced
count 'z-unknown user=root'
check 'so does an unknown machine' holds '[.metrics[] | select(.event == null).name] == ["cpi", "l1mp"]'
on s390-guest stat true
check 'a guest without CPU-MF counts software events' says '[0-9] +page-faults' and says 'CPU-MF' and never_says CPI
