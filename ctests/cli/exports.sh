#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# The command needs only libevfit's public API, and the component only a few private functions.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

# symbols FILE SECTION-PATTERN: evfit's dynamic symbols, as "VERSION NAME".
symbols() {
	objdump -T "$1" | awk -v section="$2" '$0 ~ section && $NF ~ /^evfit_/ { print $(NF - 1), $NF }' |
		tr -d '()' | sort
}

declared() {
	tr '\n' ' ' <"$EVFIT_SRCDIR/src/$1" | grep -oE 'EVFIT_API [^(;#]*\bevfit_[a-z_0-9]+\(' |
		grep -oE 'evfit_[a-z_0-9]+\($' | tr -d '(' | sort
}

symbols "$EVFIT_BUILDDIR/lib/libevfit.so" '[.](text|opd)' >exported
release=$("$EVFIT" --version | awk '{ print $2; exit }')

run symbols "$EVFIT" UND
check 'the command imports no private symbol' prints '^EVFIT_0\.1 evfit_set_add$' and never_prints PRIVATE
run grep PRIVATE exported
check 'at most 10 symbols are private' test "$(wc -l <out)" -le 10
check 'their version names the release' test "$(cut -d' ' -f1 out | uniq)" = "EVFIT_PRIVATE_$release"
check 'they are those of the private header' test "$(cut -d' ' -f2 out)" = "$(declared evfit_private.h)"
run comm -23 <(declared evfit.h) <(grep -v PRIVATE exported | cut -d' ' -f2 | sort)
check 'all that the public header declares is public' test ! -s out and test "$(declared evfit.h | wc -l)" -gt 28
