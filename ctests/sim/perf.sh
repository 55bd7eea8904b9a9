#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Checks the simulator itself: perf must behave on it as it does on the real machines.

if ! perf --version >/dev/null 2>&1; then
	echo '1..0 # SKIP perf is not installed'
	exit 0
fi
if ! reason=$("$SIM_RUN" vm -- perf stat -e page-faults:u true 2>&1); then
	echo "1..0 # SKIP cannot simulate here: $(echo "$reason" | head -n 1)"
	exit 0
fi

work=$(mktemp -d) || exit 1
trap 'rm -rf "$work"' EXIT
number=0

# run 'MACHINE SETTING...' PERF-ARGUMENT...: leaves perf's output and the model's log in $work.
run() {
	machine=$1
	shift
	rm -f "$work/log"
	# shellcheck disable=SC2086 # the machine and its settings are separate words
	"$SIM_RUN" $machine log="$work/log" -- perf "$@" true >"$work/out" 2>&1
}

count() {
	run "$1" stat -x ';' --no-scale -e "$2"
}

record() {
	machine=$1
	shift
	run "$machine" record -o "$work/perf.data" --no-bpf-event --no-buildid --no-buildid-cache "$@"
}

check() {
	name=$1
	shift
	number=$((number + 1))
	if "$@"; then
		echo "ok $number - $name"
	else
		echo "not ok $number - $name"
		cat "$work/out" "$work/log" | sed 's/^/# /'
	fi
}

says() {
	grep -q -- "$1" "$work/out"
}

# logged PATTERN...: some open matches them all, in this order.
logged() {
	grep -q -- "^open$(printf '.* %s' "$@") " "$work/log"
}

# ratio N: the other events together counted N times as much as page-faults.
ratio() {
	awk -F ';' -v n="$1" '$3 ~ /page-faults/ { faults = $1; next } NF > 2 { sum += $1 }
		END { exit !(faults > 0 && sum == n * faults) }' "$work/out"
}

# running PERCENT: the first event ran for that much of the time, to within perf's rounding.
running() {
	awk -F ';' -v n="$1" 'NF > 2 { exit !($5 >= n - 1 && $5 <= n) }' "$work/out"
}

count skylake page-faults:u,instructions:u
check 'a generic event counts its weight' ratio 3000
count 'skylake user=root' page-faults:u,cpu/event=0xd1,umask=0x20/k
check 'a raw event counts its weight, doubled in the kernel' ratio 4840
count skylake cycles
check 'paranoid 2 refuses the kernel' logged result=EACCES exclude_kernel=0
check 'and perf falls back to user mode' says cycles:u
count paranoid3 cycles:u
check 'paranoid 3 refuses an ordinary user' says 'perf_event_paranoid setting is 3'
count 'paranoid3 user=root' page-faults:u,cycles:u
check 'paranoid 3 admits root' ratio 2000
count container cycles:u
check 'a container refuses every event' says 'No permission'
count vm cycles:u
check 'a VM has no hardware event' says '<not supported>'
count no-exclude-guest page-faults:u,cycles:u
check 'a kernel refuses exclude_guest' logged result=EINVAL exclude_guest=1
check 'and perf drops it' ratio 2000
count apple-m1 cycles:uGH
check 'a PMU demands exclude_guest' logged result=EOPNOTSUPP exclude_guest=0
count 'skylake user=root' page-faults:u,msr/smi/
check 'the msr PMU counts SMIs' ratio 2
count 'skylake user=root' msr/tsc/u
check 'the msr PMU takes no exclude bit' logged result=EINVAL pmu=msr exclude_kernel=1

count alder-lake page-faults:u,cpu_core/cpu-cycles/u,cpu_atom/cpu-cycles/u
check 'the two core types add up' ratio 2000
count alder-lake cpu_atom/cpu-cycles/u
check 'an E-core event runs for its share of the time' running 40
count zen3 r1:u,r2:u,r3:u,r4:u,r5:u,r6:u,r7:u,r8:u,r9:u,ra:u,rb:u,rc:u
check 'twelve events share six counters' running 50
count skylake '{r1,r2,r3,r4,r5}:u'
check 'a group larger than the PMU is refused' logged result=EINVAL config=0x5
count watchdog '{r1,r2,r3,r4,r5,r6}:u'
check 'the watchdog starves a full group' says '<not counted>;;r6'
count 'watchdog cpu/.counters=1' cycles:uD
check 'a pinned event that does not fit cannot be read' says '<not counted>'
count sapphire-rapids cpu/event=0,umask=0x80/u
check 'a top-down metric needs slots' logged result=EINVAL config=0x8000

record skylake -e cycles:uP -c 2000
check 'Skylake grants precision 3' logged result=ok pmu=cpu precise_ip=3
perf report --stats -i "$work/perf.data" >"$work/out" 2>&1
check 'and real samples arrive' says 'SAMPLE events: *[1-9]'
record intel-guest -e cycles:uP
check 'a guest without PEBS makes perf step down to 0' logged result=ok pmu=cpu precise_ip=0
record 'zen3 user=root' -e cycles:ppGH
check 'AMD forwards precise cycles to IBS' logged result=ok pmu=ibs_op precise_ip=2
record zen3 -e cycles:upp
check 'IBS refuses exclude bits' logged result=EINVAL pmu=ibs_op
record zen5 -e ibs_op/swfilt=1/uGH
check 'unless it has swfilt' logged result=ok pmu=ibs_op exclude_kernel=1
record sapphire-rapids -d -e cpu/mem-loads/upp
check 'mem-loads alone gives ENODATA' logged result=ENODATA config=0x1cd
record sapphire-rapids -d -e '{cpu/mem-loads-aux/,cpu/mem-loads/pp}:u'
check 'and opens behind mem-loads-aux' logged result=ok config=0x1cd

count z16 page-faults:u,cycles:u
check 's390 counts user cycles in the problem-state set' ratio 2000
count 'z16 user=root' cpum_cf/L1D_DIR_WRITES/u
check 's390 counters take no exclude bit' logged result=EOPNOTSUPP pmu=cpum_cf
count 'z16-unauthorised user=root' cpum_cf/DCW_REQ/
check 'an unauthorised set gives ENOENT' logged result=ENOENT config=0x91
record 'z16 min_rate=60000' -e cycles:u -c 1000
check 'cpum_sf raises a short period' logged result=ok pmu=cpum_sf period=1000 granted_period=60000

echo "1..$number"
