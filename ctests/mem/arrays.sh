#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Of three equal arrays, the one that is swept comes first, for an ordinary user, by default.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

compile arrays arrays.c "$CC" -O2 || exit 1
./arrays write 16 300 >expected
as_user mem -o plain ./arrays write 16 300
check "the program's result is the same, and alone on standard output" exits 0 and cmp -s out expected

as_user mem -o samples ./arrays write 16 300 1000
! says 'only first touches can be sampled' || skip 'this kernel can re-arm no pages'
check 'the top objects and the source are printed' exits 0 and says '^Source: .' and \
	says '^ +[5-9][0-9]\.[0-9]%.* 16 MiB  heap +main|^ 100\.0%.* 16 MiB  heap +main'
report_on samples
check 'the report says what its source sees' holds '.sources[0].sight | length > 40'
check 'and misses no process' never_prints 'was not re-armed'
need_lines
check 'the hot array is first, with most of the samples' holds \
	".samples as \$all | .objects[0] | .site.line == $(line_of hot) and .samples > 0.8 * \$all"
check 'and the sweep is what touches it' holds '.objects[0].code[0].function == "sweep_writing"'

# env offers a userfaultfd, which its exec leaves stale.
if compile static arrays.c "$CC" -O2 -static; then
	as_user mem -o wrapped -e MEM_FAULTS:rearm=20 env ./static write 16 1 1000
	! says 'no way to make a page fault again' || skip 'this kernel can re-arm no pages'
else
	skip 'no static libc'
fi
report_on wrapped
check 'a static program behind a wrapper is re-armed, or the report says why not' holds \
	'(.objects[0].code[0].function == "sweep_writing") != any(.notes[]; test("was not re-armed"))'

on old-kernel mem -o old -e MEM_FAULTS:rearm=20 ./arrays write 16 1 1000
! says 'no way to make a page fault again' || skip 'this kernel can re-arm no pages'
report_on old
check 'before Linux 5.11, re-armed faults are still no first touches' prints 'does not tell a re-armed' and \
	holds "(.samples_include_first_touches | not) and .objects[0].code[0].function == \"sweep_writing\" and
		.objects[0].first_touches <= 16777216 / $(getconf PAGESIZE) + 1"
