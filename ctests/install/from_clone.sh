#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Follows the README in a clone of the last commit, with PAPI's source as a directory and no
# network. Then removes the source, and uses what was installed.
# shellcheck source-path=SCRIPTDIR
here=$(cd "$(dirname "$0")" && pwd)
if [[ ! -e $EVFIT_SRCDIR/.git ]]; then
	echo "1..0 # SKIP the source is not a git checkout"
	exit
fi
source "$here/common.sh"
source "$here/product.sh"
source "$here/module.sh"
source "$here/site_papi.sh"

the_demo_counts_in_a_fresh_clone() {
	git clone "file://$EVFIT_SRCDIR" clone
	clone/build-aux/papi-source unpack "$EVFIT_PAPI_SOURCE" papi-source
	offline clone/bootstrap demo --prefix="$prefix" --with-papi=papi-source --enable-werror \
		--with-papi-components=appio 2>&1 | tee demo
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
run_case the_openmp_example_counts
run_case the_fortran_example_counts
run_case the_mpi_example_counts
run_case libpapi_a_holds_all_that_it_needs
run_case pkg_config_links_libevfit
run_case the_systems_tools_run_on_our_library
run_case the_module_puts_our_tools_first_until_it_is_unloaded
run_case a_plain_cc_gets_our_papi
run_case pkg_config_gets_our_papi
run_case cmake_finds_our_papi
run_case other_programs_keep_the_systems_libpfm
run_case the_module_serves_the_systems_programs_in_silence
run_case the_module_overrides_an_rpath
run_case a_site_builds_its_own_papi
run_case the_sites_papi_has_evfit_and_rapl
run_case the_sites_shared_library_counts
run_case the_prefix_can_be_moved
