#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# evfit mem on s390x, for an ordinary user, with busybox's tools and without libdw.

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

# Without lines, the hot array is that of the second call in main().
hot_array_leads() {
	all=$(sed -n '1s/.*"samples": \([0-9]*\),.*/\1/p' report)
	hot=$(grep -m1 '"kind"' report | sed -n \
		's/^{ "name": "main (arrays) call 2", "samples": \([0-9]*\),.*"code": \[ { "name": "sweep_reading .*/\1/p')
	echo "# $hot of $all samples"
	[ $((${hot:-0} * 10)) -gt $((all * 6)) ]
}

cd "$(mktemp -d)" && chmod 777 . || exit 1

sample /ctests/mem/programs/arrays read 4 200 2000
check 'an array that is only read comes first, with most of the samples' hot_array_leads
check 'from re-armed faults' shows '"samples_include_first_touches": false'

sample -e MEM_FAULTS /ctests/mem/programs/objects
check 'globals are named' shows '"name": "private_table", "samples": 40,'
check 'heap blocks are found from page addresses' shows '"samples": 41, "first_touches": 41, "weight": 41, "kind": "heap"'
check 'stacks are unwound' shows '"name": "make_array \(objects\)[^"]*", "samples": 54,.*"callers": \[ "[a-z_]* \(objects\)"'
check "a thread's stack" shows '"name": "stack of thread 1", "samples": (5[89]|6[0-9]),'

report_on /ctests/mem/old
check 'a file from a little-endian machine' shows '"name": "grid", "samples": 12,.*"size": 1048576,'
echo "1..$number"
