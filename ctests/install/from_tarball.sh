#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Installs from the release tarball, removes the source, and uses what was installed.
# shellcheck source-path=SCRIPTDIR
here=$(cd "$(dirname "$0")" && pwd)
source "$here/common.sh"
source "$here/product.sh"
source "$here/site_papi.sh"

release=evfit-$EVFIT_VERSION
tarball=$EVFIT_BUILDDIR/$release.tar.gz

the_tarball_has_every_tracked_file() {
	[[ -e $EVFIT_SRCDIR/.git ]] || skip "the source is not a git checkout"
	assert_equal "$(comm -23 <(git -C "$EVFIT_SRCDIR" ls-files | sort) \
		<(tar -tf "$tarball" | cut -d/ -f2- | sort))" ""
}

installs_from_the_tarball() {
	tar -xf "$tarball"
	(cd "$release" && ./configure --prefix="$prefix" --with-papi="$EVFIT_PAPI_SOURCE" && make install)
	rm -r "$release"
}

run_case the_tarball_has_every_tracked_file
run_case installs_from_the_tarball
run_case the_tools_count
run_case the_c_example_counts
run_case the_openmp_example_counts
run_case the_fortran_example_counts
run_case the_mpi_example_counts
run_case libpapi_a_holds_all_that_it_needs
run_case pkg_config_links_libevfit
run_case the_systems_tools_run_on_our_library
run_case the_module_puts_our_papi_first
run_case a_site_builds_its_own_papi
run_case the_sites_papi_has_evfit_and_rapl
run_case the_sites_shared_library_counts
run_case the_prefix_can_be_moved
