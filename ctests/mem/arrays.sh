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
check 'the top objects and the source are printed' exits 0 and says '^Source: .' and \
	says '^ +[5-9][0-9]\.[0-9]%.* 16 MiB  heap +(hot: )?main|^ 100\.0%.* 16 MiB  heap +(hot: )?main'
report_on samples
check 'the report says what its source sees' holds '.sources[0].sight | length > 40'
need_lines
check 'the hot array is first, with most of the samples' holds \
	".samples as \$all | .objects[0] | .site.line == $(line_of hot) and .samples > 0.8 * \$all"
check 'and the sweep is what touches it' holds '.objects[0].code[0].function == "sweep_writing"'
