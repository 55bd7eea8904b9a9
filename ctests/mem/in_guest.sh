#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# in_guest [x86_64|two_nodes]: evfit mem for an ordinary user, with busybox's tools.
# Without a word it is the s390x guest, which has no libdw.

number=0
# check NAME COMMAND...
check() {
	name=$1 number=$((number + 1))
	shift
	if "$@"; then
		echo "ok $number - $name"
	else
		echo "not ok $number - $name"
		cut -c 1-200 report | head -n 40 | sed 's/^/# /'
	fi
}

shows() {
	grep -Eq -- "$1" report
}

# Leaves the JSON with one line for each file and object.
report_on() {
	evfit report --json "$1" >json
	sed 's/^    {/@{/; s/^ *//' json | tr '\n@' ' \n' >report
}

sample() {
	rm -rf samples
	as-user evfit mem -o samples "$@" >/dev/null 2>report && report_on samples
}

# leads NAME FUNCTION: the first object is so named and touched, and has most of the samples.
leads() {
	all=$(sed -n '1s/.*"samples": \([0-9]*\),.*/\1/p' report)
	hot=$(grep -m1 '"kind"' report | sed -n \
		's/^{ "name": "'"$1"'", "samples": \([0-9]*\),.*"code": \[ { "name": "'"$2"' .*/\1/p')
	echo "# $hot of $all samples"
	[ $((${hot:-0} * 10)) -gt $((all * 6)) ] && shows '"samples_include_first_touches": false'
}

programs=/ctests/mem/programs

s390x() {
	# Without lines, the hot array is that of the second call in main().
	sample $programs/arrays read 4 200 2000
	check 'an array that is only read comes first, with most of the time' \
		leads 'main (arrays) call 2' sweep_reading

	sample -e MEM_FAULTS $programs/objects
	check 'globals are named' shows '"name": "private_table", "samples": 40,'
	check 'heap blocks are found from page addresses' shows '"samples": 41, "first_touches": 41, "weight": 41, "kind": "heap"'
	check 'stacks are unwound' shows '"name": "make_array \(objects\)[^"]*", "samples": 54,.*"callers": \[ "[a-z_]* \(objects\)"'
	check "a thread's stack" shows '"name": "stack of thread 1", "samples": (5[89]|6[0-9]),'

	report_on /ctests/mem/old
	check 'a file from a little-endian machine' shows '"name": "grid", "samples": 12,.*"size": 1048576,'
}

x86_64() {
	sample $programs/arrays write 1 1 1500
	check 'time samples find the array that is written' leads '[^"]*main (arrays[^"]*' sweep_writing
}

two_nodes() {
	echo 0 >/proc/sys/kernel/numa_balancing
	sample $programs/nodes 2
	check 'an array that another node set up is remote, and names who did' shows \
		'^\{ "name": "theirs",.*"remote_share": (1|0\.9[0-9]*), "first_toucher": \{ "name": "[^}]*"thread": 0 \}'
	check "the thread's own is not" shows \
		'^\{ "name": "ours",.*"remote_share": 0, "first_toucher": \{ "name": "[^}]*"thread": 1 \}'

	# The kernel starts to move pages after a second, and the array has 256.
	echo 1 >/proc/sys/kernel/numa_balancing
	sample -e MEM_FAULTS $programs/nodes 4
	check "balancing's faults are no first touches" shows \
		'^\{ "name": "theirs", "samples": ([3-9][0-9]{2}|[0-9]{4,}), "first_touches": 256,'
}

cd "$(mktemp -d)" && chmod 777 . || exit 1
"${1:-s390x}"
echo "1..$number"
