#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# PAPI, list, explain, stat and mem take every listed name, in every spelling.
# shellcheck disable=SC2016 # jq expands what is quoted

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

printf 'CPU,perf\nEVENT,Both_Faults,DERIVED_ADD,minor-faults,major-faults\n' >events.csv
export PAPI_USER_EVENTS_FILE=events.csv

# Of a CPU's hundreds of native events, which all take one path, every eighth will do.
spellings='
	def spellings: ., ascii_downcase, ascii_upcase, " \(.) ",
		(select(contains("::")) | sub(".*::"; "")),
		(select(contains(":::") | not) | "perf_event:::\(.)");
	[.events | to_entries[] | select(.value.kind != "native" or .key % 8 == 0) | .value |
		select((.kind == "memory") == $sampled) | .name | spellings] | unique[]'

takes_all() {
	printf '%s\n' "$@" | diff - out >err
}

# each_batch MACHINE NAME...: stat counts them, a few at a time, and prints what it refuses. An
# ordinary user has the migrations of one thread only, and so not those of a command.
each_batch() {
	local i name options
	for ((i = 2; i <= $#; i += 40)); do
		options=()
		for name in "${@:i:40}"; do
			options+=(-e "$name")
		done
		on "$1" stat --json -o counts.json "${options[@]}" -- true
		[ "$status" = 0 ] || return
		jq -r '.events[] | select(.refusal and (.name | test("migrations"; "i") | not)) |
			"\(.name): \(.refusal.cause)"' counts.json >out
		[ ! -s out ] || return
	done
}

for machine in vm skylake 'sapphire-rapids user=root' alder-lake 'zen5 user=root' neoverse-v2 'z16 user=root'; do
	on "$machine" list --json
	check "$machine: the list is not empty" holds '.events | length > 10'
	[ "$status" = 0 ] || continue
	mapfile -t counted < <(jq -r --argjson sampled false "$spellings" out)
	mapfile -t sampled < <(jq -r --argjson sampled true "$spellings" out)

	simulate "$machine" "$EVFIT_BUILDDIR/ctests/cli/adder" "${counted[@]}" "${sampled[@]}"
	check "$machine: PAPI adds them" takes_all "${counted[@]}" "${sampled[@]}"

	on "$machine" explain --json "${counted[@]}" "${sampled[@]}"
	jq -r '.events[] | select(.refusal and (.refusal.fix | contains("multiplex") | not)) |
		"\(.name): \(.refusal.cause)"' out >refusals && mv refusals out
	check "$machine: explain opens them" never_prints .

	each_batch "$machine" "${counted[@]}"
	check "$machine: stat counts them" exits 0 and never_prints .
done

on skylake list --json
mapfile -t sampled < <(jq -r --argjson sampled true "$spellings" out)
for name in "${sampled[@]}"; do
	rm -rf samples
	on skylake mem -e "$name" -o samples -- true
	[ "$status" = 0 ] || break
done
check "mem samples the memory events, up to '$name'" exits 0
