#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Getting PAPI's source. apt and curl are mocks, so nothing here reaches the network.
# shellcheck source-path=SCRIPTDIR disable=SC2016 # the mocks expand their own arguments
source "$(dirname "$0")/common.sh"

export EVFIT_CACHE=$scratch/cache
cached=$EVFIT_CACHE/papi-$EVFIT_PAPI_VERSION.0.tar.gz
echo "not PAPI" >junk

papi_source() { PATH=$PWD/mocks:$PATH "$EVFIT_SRCDIR/build-aux/papi-source" "$@"; }

# serve FILE: an empty cache, no apt sources, and FILE as what any download yields.
serve() {
	rm -rf "$EVFIT_CACHE" mocks
	mock apt-get 'exit 0'
	mock curl 'while [[ $1 != --output ]]; do shift; done; cp '"${1@Q}"' "$2"'
}

serve_release() {
	[[ ${EVFIT_PAPI_SOURCE##*/} == "${cached##*/}" ]] || skip "this build has its own source of PAPI"
	serve "$EVFIT_PAPI_SOURCE"
}

# fake_tree DIRECTORY VERSION
fake_tree() {
	mkdir -p "$1/src/components/rapl"
	echo "AC_INIT(PAPI, $2, nobody)" >"$1/src/configure.in"
	touch "$1/src/components/rapl/Rules.rapl" "$1/src/papi.o"
}

a_download_is_cached() {
	serve_release
	assert_equal "$(papi_source find "$EVFIT_PAPI_VERSION")" "$(realpath "$cached")"
	mock curl 'exit 1'
	cmp "$(papi_source find "$EVFIT_PAPI_VERSION")" "$EVFIT_PAPI_SOURCE"
}

a_damaged_cache_is_replaced() {
	serve_release
	install -D junk "$cached"
	cmp "$(papi_source find "$EVFIT_PAPI_VERSION")" "$EVFIT_PAPI_SOURCE"
}

the_default_is_the_newest_whatever_is_installed() {
	serve /nonexistent
	mock papi_version "echo PAPI Version: 7.0.0.0"
	assert_refused "cannot get PAPI 7.2" papi_source find newest
}

a_later_version_builds_only_when_asked() {
	fake_tree later 7.9.0.0
	mkdir build && cd build
	assert_refused "--enable-untested-papi" "$EVFIT_SRCDIR/configure" --with-papi=../later
}

a_wrong_checksum_is_refused() {
	serve "$PWD/junk"
	assert_refused "wrong SHA-256" papi_source find 7.2
	assert_equal "$(ls -A "$EVFIT_CACHE")" ""
}

no_network_gives_the_way_round() {
	serve /nonexistent
	assert_refused "--with-papi=TARBALL" papi_source find 7.0
}

other_things_are_refused() {
	assert_refused "none of the versions" papi_source find 7.9
	assert_refused "not PAPI's source" papi_source version junk
	fake_tree old 6.0.0.1
	assert_refused "needs PAPI 7" papi_source version old
}

a_directory_and_a_tarball_are_alike() {
	local source
	fake_tree "my papi" 7.1.0.0
	tar -czf "my papi.tgz" "my papi"
	for source in "my papi" "my papi.tgz"; do
		assert_equal "$(papi_source version "$(papi_source find "$source")")" 7.1
		assert_equal "$(papi_source components "$source")" rapl
		papi_source unpack "$source" "$source.copy"
		cmp "my papi/src/configure.in" "$source.copy/src/configure.in"
	done
	[[ ! -e "my papi.copy/src/papi.o" ]]
}

run_case a_download_is_cached
run_case a_damaged_cache_is_replaced
run_case the_default_is_the_newest_whatever_is_installed
run_case a_later_version_builds_only_when_asked
run_case a_wrong_checksum_is_refused
run_case no_network_gives_the_way_round
run_case other_things_are_refused
run_case a_directory_and_a_tarball_are_alike
