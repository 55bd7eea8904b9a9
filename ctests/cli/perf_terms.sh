#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Generated event names must become the same kernel events in evfit as in `perf stat -vv`.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

RANDOM=${TEST_SEED:-1}

# These leave their result in $picked, since a subshell would not advance RANDOM.
pick() {
	shift $((RANDOM % $#))
	picked=$1
}

pick_number() {
	local value=$((1 + RANDOM % $1))
	pick "$value" "0$value" "$(printf '0x%x' "$value")" "$(printf '0x%03X' "$value")"
}

# maybe TERM: puts it in a random place among the terms, half of the time.
maybe() {
	local place=$((RANDOM % (${#terms[@]} + 1)))
	((RANDOM % 2)) || terms=("${terms[@]:0:place}" "$1" "${terms[@]:place}")
}

common_terms() {
	pick mine uops:inv a.b-c:edge "'a,inv'" "'x:cmask=1,edge'" "'event=1'" '"quoted"'
	maybe "name=$picked"
	pick_number 30000
	maybe "period=$picked"
}

field_terms() {
	pick inv inv=1 inv=0
	maybe "$picked"
	maybe edge
	pick_number 255
	maybe "cmask=$picked"
	pick_number 30000
	maybe "offcore_rsp=$picked"
}

generate() {
	local head=cpu terms=() IFS=,
	case $((RANDOM % 6)) in
	0)
		pick page-faults task-clock instructions r1c2 L1-dcache-misses LLC-store-miss l1d-read 4:0x1c2
		head=$picked
		;;
	1) pick mem-stores event=mem-stores r1c2 r0x1c2 && terms=("$picked") && field_terms ;;
	2) pick_number 30000 && terms=("config=$picked") && field_terms ;;
	*)
		pick_number 200 && terms=("event=$picked")
		pick_number 255 && maybe "umask=$picked"
		field_terms
		;;
	esac
	common_terms
	[ ${#terms[@]} != 0 ] || terms=(name=plain)
	pick u k uk ku uh uI kD ue
	names+=("$head/${terms[*]}/$picked")
}

fields='type config config1 exclude_user exclude_kernel exclude_idle pinned exclusive'

# perf leaves out the fields that are 0, and newer versions put a name after a number.
perfs_events() {
	awk -v fields="$fields" '
		/^perf_event_attr:/ { split("", attr) }
		/^  \{ bp_addr, config1 \}/ { attr["config1"] = $5 }
		/^  [a-z]/ { attr[$1] = $2 }
		/^sys_perf_event_open: pid [1-9].*= [0-9]/ {
			count = split(fields, name)
			for (i = 1; i <= count; i++)
				printf "%s%s", name[i] in attr ? attr[name[i]] : 0, i < count ? " " : "\n"
		}' err
}

evfits_events() {
	jq -r --arg fields "$fields" '.events[].opened[-1] | (.config1 //= .bp_addr) as $attr |
		[$attr[$fields | splits(" ")] |
		if . == true then 1 elif . == false or . == "0x0" then 0 else . end | tostring] | join(" ")' out
}

# compare TITLE MACHINE: on the array `names`.
compare() {
	local list
	list=$(IFS=, && echo "${names[*]}")
	on "$2" explain --json "$list"
	evfits_events | paste <(printf '%s\n' "${names[@]}") - >evfit.txt
	simulate "$2" perf stat -vv -e "$list" true
	perf --version >/dev/null 2>&1 || skip 'perf is not installed'
	perfs_events | paste <(printf '%s\n' "${names[@]}") - >perf.txt
	diff perf.txt evfit.txt >out
	check "$1" exits 0 and test ! -s out and test "$(wc -l <perf.txt)" = ${#names[@]}
}

for round in 1 2; do
	names=()
	for ((i = 0; i < 150; i++)); do
		generate
	done
	compare "150 generated names, round $round" 'skylake user=root'
done

names=('mem:0x1000/8:w:u' 'software/config=2,name=a:b/u' 'cpu/umask=1,config=0x13c/u' 'cpu/r1c2,umask=2/u')
compare 'breakpoints, labels, and terms that overlap' 'skylake user=root'

export PERF_CPUID=GenuineIntel-6-5E-3
names=({inst_retired.any,cpu_clk_unhalted.{thread,ref_tsc,thread_any},frontend_retired.latency_ge_16}:u
	idq_uops_not_delivered.cycles_0_uops_deliv.core:u 'cpu/uops_issued.any,cmask=2,inv/u' 'uops_issued.any/cmask=3/u')
if [ "$(uname -m)" = x86_64 ] && simulate skylake perf stat -e inst_retired.any:u true && exits 0; then
	compare "perf's names for Skylake" 'skylake user=root cpu/format/any=config:21 cpu/format/frontend=config1:0-23'
else
	skip "perf or libpfm4 has no tables for Skylake here"
	check "perf's names for Skylake"
fi
