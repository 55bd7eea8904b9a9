#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# The programs in the man pages build, and run.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

papi=$EVFIT_PAPI_PREFIX

build_and_run() {
	sed -n '/^\.SH EXAMPLES/,/^\.EE/{/^\./d;s/\\-/-/g;s/\\e/\\/g;p}' "$1" >example.c
	# shellcheck disable=SC2086 # the compiler may come with options
	$CC -Wall -Wextra -Werror -I"$EVFIT_SRCDIR/src" -I"$EVFIT_SRCDIR/components/evfit" -isystem "$papi/include" \
		example.c -o example -L"$papi/lib" -Wl,-rpath,"$papi/lib" -lpapi -levfit && ./example
}

for page in evfit_cpu evfit_last_error evfit_papi evfit_set_explain evfit_set_new evfit_set_overflow; do
	run build_and_run "$EVFIT_SRCDIR/doc/man/$page.3"
	"$EVFIT" explain page-faults >/dev/null 2>&1 || skip 'this user may count nothing'
	check "the example of $page works" exits 0
done
