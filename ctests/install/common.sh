# SPDX-License-Identifier: BSD-3-Clause
# Cases, assertions and a scratch directory for the installation tests.
# shellcheck shell=bash

# The builds that these tests start are a user's, and no part of the make that runs the tests.
unset MAKEFLAGS MAKELEVEL MFLAGS MAKEOVERRIDES LD_LIBRARY_PATH LD_AUDIT PAPI_DIR
MAKEFLAGS=-j$(nproc)
scratch=$(mktemp -d)
export MAKEFLAGS
cases=0
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"; echo "1..$cases"' EXIT
cd "$scratch" || exit

# run_case FUNCTION: it passes unless one of its commands fails.
run_case() {
	local status
	cases=$((cases + 1))
	(set -eo pipefail && "$1") >"$scratch/case.log" 2>&1 </dev/null
	status=$?
	case $status in
	0) echo "ok $cases - $1" ;;
	77) echo "ok $cases - $1 # SKIP $(tail -n 1 "$scratch/case.log")" ;;
	*) tail -n 40 "$scratch/case.log" | sed 's/^/# /' && echo "not ok $cases - $1" ;;
	esac
}

skip() { echo "$*" && exit 77; }
fail() { echo "$*" && exit 1; }
need() { command -v "$1" >/dev/null || skip "$1 is not installed"; }

assert_equal() { [[ $1 == "$2" ]] || fail "expected '$2', got '$1'"; }
assert_contains() { [[ $1 == *"$2"* ]] || fail "expected '$2' in: $1"; }

# assert_refused TEXT COMMAND...: it fails, and says TEXT.
assert_refused() {
	local output
	if output=$("${@:2}" 2>&1); then fail "it succeeded: $output"; fi
	assert_contains "$output" "$1"
}

# assert_faults COUNTED PAGES: code and stack may fault a few times too.
assert_faults() {
	(($1 >= $2 && $1 <= $2 + 20)) || fail "$2 pages gave '$1' faults"
}

# assert_counts COMMAND...: a papi_command_line counts by a spelling that stock PAPI refuses.
assert_counts() {
	local output
	output=$("$@" software/config=1/u)
	[[ $output =~ software/config=1/u\ :[[:space:]]+[1-9][0-9]{5} ]] || fail "no count in: $output"
}

# loaded PROGRAM LIBRARY: prints the real path of the library that the loader chooses.
loaded() {
	ldd "$1" | awk -v name="$2" 'index($1, name ".so") == 1 { print $3 }' | xargs realpath
}

# component_names PAPI-PREFIX
component_names() {
	"$1/bin/papi_component_avail" | awk '/^Active/ { done = 1 } /^Name:/ && !done { print $2 }' | xargs
}

# mock COMMAND SCRIPT: a stand-in in ./mocks, which the case puts on its PATH.
mock() {
	mkdir -p mocks
	printf '#!/bin/bash\n%s\n' "$2" >"mocks/$1"
	chmod +x "mocks/$1"
}

# offline COMMAND...: with an empty cache, and with no way to download.
offline() {
	mock curl 'echo "curl was called" >&2; exit 1'
	mock apt-get 'echo "apt-get was called" >&2; exit 1'
	PATH=$PWD/mocks:$PATH EVFIT_CACHE=$scratch/empty-cache "$@"
}
