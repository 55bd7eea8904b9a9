#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Fields, lines and sharing in programs that really run, for an ordinary user.
# shellcheck disable=SC2016 # jq expands what is quoted

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

# sample COMMAND...: leaves the report in out.
sample() {
	rm -rf samples
	as_user mem -q -o samples "$@"
	[ "$status" != 77 ] || skip 'the two threads did not run side by side'
	report_on samples
}

# sample_program SOURCE COMPILER FLAG...
sample_program() {
	if compile program "$@"; then sample ./program; else skip "$2 cannot build $1"; fi
	need_lines
}

# hot_field OBJECT FIELD: the field has most of what its object's exact samples tell.
hot_field() {
	holds "first(.objects[] | select((.variable // .name) == \"$1\")) | .fields |
		.[0].name == \"$2\" and .[0].weight > 0.7 * (map(.weight) | add)"
}

for compiler in "$CC" clang; do
	sample_program records.c "$compiler" -O2
	check "$compiler: a global's type gives its fields" hot_field global_bodies id
	check "$compiler: so does a block's variable, through a wrapper or as a member" \
		hot_field wrapped position.y and hot_field world.bodies name
	check "$compiler: and the register of the sampled instruction" hot_field bytes mass
	check "$compiler: numbers, and what follows a header, have no fields" holds \
		'[.objects[] | select(.variable == "plain" or .variable == "message") | .fields] == [[], []]'
done
check 'a line has its text, and the object that it waits for' holds \
	'first(.lines[] | select(.text == "SUM(plain[16 * i])")) | .objects[0].name | startswith("plain")'

sample_program records.cpp g++ -O2
check "C++: a vector's elements, with their base class" hot_field contained id
check 'C++: new[] into a smart pointer, and into a member' hot_field owned mass and hot_field members charge

sample_program records.f90 gfortran -O2
check "Fortran: a local, a module's and a component's derived type" hot_field Local id and \
	hot_field shared mass and hot_field earth%bodies charge

sample_program copies.c "$CC" -O2
check "time in memcpy is at the program's line" holds ".lines[0].line == $(line_of copy)"
! grep -qs '\[always\]' /sys/kernel/mm/transparent_hugepage/enabled || skip 'huge pages leave too few first touches'
check 'and so are first touches in memset and memcpy' holds "[.objects[] | select(.kind == \"heap\" and .size > 1e7) |
	.first_toucher.line] | sort == [$(line_of fill), $(line_of copy)]"

compile neighbours neighbours.c "$CC" -O2 || exit 1
# The threads also watch each other's progress, which may cost enough to be listed.
kinds='[.sharing[] | select(.object != "threads") | [.object, .kind]]'
for kind in false true; do
	sample ./neighbours $kind
	check "$kind sharing is found" holds "$kinds == [[\"counters\", \"$kind\"]]"
done
for way in padded read; do
	sample ./neighbours $way
	check "none where the counters are $way" holds "$kinds == []" and holds '.objects[0].name == "counters"'
done
as_user mem -q -o turns ./neighbours turns
report_on turns
check 'nor where the threads take turns' holds '.sharing == [] and .objects[0].name == "counters"'
# A host may take more time from one virtual CPU than from the other, which the clock counts.
check 'each thread has about half of the time' holds '.objects[0] | .weight as $all |
	(.threads | map(.thread) | sort) == [0, 1] and all(.threads[]; .weight / $all | near(0.5; 0.3))'
