# SPDX-License-Identifier: BSD-3-Clause
# What the tests of evfit mem and evfit report add to those of the command.
# shellcheck shell=bash

# shellcheck source=../cli/common.sh
. "$EVFIT_SRCDIR/ctests/cli/common.sh"

sources=$EVFIT_SRCDIR/ctests/mem/programs
unset "${!OMPI_@}" "${!PMIX_@}" "${!PMI_@}" "${!SLURM_@}"
chmod 777 "$work"

# compile PROGRAM SOURCE COMPILER [FLAG]...: fails if this machine cannot. Sets $source.
compile() {
	source=$sources/$2
	# shellcheck disable=SC2086 # the compiler may be several words
	$3 -g -D_GNU_SOURCE -pthread "${@:4}" -o "$1" "$source" 2>compiler.log && chmod 755 "$1"
}

# line_of SITE: the line of $source that is marked so.
line_of() {
	grep -n "site: $1\$" "$source" | cut -d: -f1
}

# at SITE: a jq filter for the heap objects that were allocated there.
at() {
	echo ".objects[] | select(.site.line == $(line_of "$1"))"
}

need_lines() {
	built_with LIBDW || skip 'evfit was built without libdw'
}

# report_on DIRECTORY [OPTION]...: leaves the JSON in out, unless the checks are being skipped.
report_on() {
	[ -n "$skipping" ] || run "$EVFIT" report --json "$@"
}

# touches COMMAND...: reports the first touches of an ordinary user's command.
touches() {
	rm -rf samples
	as_user mem -o samples -e MEM_FAULTS "$@"
	if [ "$status" = 0 ]; then report_on samples; fi
}

need_decoder() {
	! says 'no data can be ranked' || skip 'this build decodes no instructions of this machine'
}
