#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Builds the RPM from the release tarball, with no network, and unpacks it in a scratch root.
# shellcheck source-path=SCRIPTDIR
here=$(cd "$(dirname "$0")" && pwd)
if ! command -v rpmbuild >/dev/null || [[ $EVFIT_PAPI_VERSION != 7.2 ]]; then
	echo "1..0 # SKIP it needs rpmbuild, and a build on PAPI 7.2"
	exit
fi
source "$here/common.sh"
source "$here/package.sh"

package() { ls "$EVFIT_BUILDDIR/packages/evfit-$EVFIT_VERSION"-*.rpm; }

# On a system that does not use RPM, its database knows of no compiler.
the_package_builds() {
	offline make -C "$EVFIT_BUILDDIR" --assume-old=dist rpm RPMBUILD_FLAGS=--nodeps
}

it_needs_zydis_and_neither_needs_nor_offers_papi() {
	local relations
	relations=$(rpm --query --package --requires --provides "$(package)")
	[[ $(package) != *.x86_64.rpm ]] || assert_contains "$relations" zydis
	assert_equal "$(grep -E 'libpapi|libpfm|libsde' <<<"$relations" || true)" ""
}

it_unpacks() {
	mkdir "$root"
	rpm2cpio "$(package)" | cpio --extract --make-directories --directory="$root"
}

run_case the_package_builds
run_case it_needs_zydis_and_neither_needs_nor_offers_papi
run_case it_unpacks
run_case the_packaged_tools_count
run_case the_packaged_command_serves_the_systems_tools
run_case the_packaged_command_samples_memory
