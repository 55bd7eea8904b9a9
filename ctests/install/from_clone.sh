#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Follows the README in a clone of the last commit, with PAPI's source as a directory.
# shellcheck source-path=SCRIPTDIR
here=$(cd "$(dirname "$0")" && pwd)
if [[ ! -e $EVFIT_SRCDIR/.git ]]; then
	echo "1..0 # SKIP the source is not a git checkout"
	exit
fi
source "$here/common.sh"
source "$here/product.sh"

the_demo_counts_in_a_fresh_clone() {
	git clone "file://$EVFIT_SRCDIR" clone
	clone/build-aux/papi-source unpack "$EVFIT_PAPI_SOURCE" papi-source
	clone/bootstrap demo --prefix="$prefix" --with-papi=papi-source --with-papi-components=appio | tee demo
	assert_triad "$(cat demo)"
	assert_contains "$(cat demo)" "of the sampled time goes to table"
	assert_equal "$(git -C clone status --short)" ""
}

installs_from_the_clone() {
	make -C clone/build install
	rm -rf clone papi-source
	assert_contains "$(component_names "$papi")" "perf_event perf_event_uncore sde appio coretemp"
}

run_case the_demo_counts_in_a_fresh_clone
run_case installs_from_the_clone
run_case the_tools_count
run_case the_c_example_counts
