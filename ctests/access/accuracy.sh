#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Each array's share of the time is that of the kernel which uses it. ACCURACY_BUILDS names the
# compilers and their flags, separated by commas.

# shellcheck source=../mem/common.sh
. "$EVFIT_SRCDIR/ctests/mem/common.sh"
sources=$EVFIT_SRCDIR/ctests/access

# In points. Nothing is expected of `passed`, which only loops of arithmetic read.
# shellcheck disable=SC2016 # jq's variables
compare='. as $report | ($seconds | add) as $total
	| $seconds | del(.division, .polynomial) + {passed: 0}
	| with_entries(.key as $name | .value = ((
		([$report.objects[] | select(.name | test("\\b" + $name + "$")).weight] | add // 0)
			/ $report.weight - .value / $total) * 1000 | round / 10))'

is_accurate='length >= 6 and all(fabs <= 6)'

# measure BUILD: leaves the differences in out.
measure() {
	rm -rf samples
	as_user mem -q -o samples -e MEM_TIME:period=250000 ./kernels 1.2
	! says 'Zydis|decode' || skip 'this build decodes no instructions of this machine'
	[ -z "$skipping" ] || return 0
	mv out seconds
	report_on samples
	jq -c --argjson seconds "$(<seconds)" "$compare" out >differences && mv differences out
	echo "# $1: $(<out)"
}

IFS=, read -ra builds <<<"${ACCURACY_BUILDS:-gcc -O2,clang -O3 -march=native,gfortran -O2}"
for build in "${builds[@]}"; do
	build=${build# }
	program=kernels.c
	[[ $build != *fortran* ]] || program=kernels.f90
	if compile kernels "$program" "$build" -Wl,--no-as-needed -lm; then
		# If a host stops the virtual CPU, a kernel's seconds and its samples disagree. A
		# fault of evfit's shows in every try.
		for _ in 1 2 3; do
			measure "$build"
			if [ -n "$skipping" ] || holds "$is_accurate"; then break; fi
		done
	else
		skip "'$build' does not work here"
	fi
	check "shares are within 6 points with $build" holds "$is_accurate"
done
