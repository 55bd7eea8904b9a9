#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Builds the Debian package from the release tarball, with no network, and has dpkg install it in a
# scratch root and remove it again.
# shellcheck source-path=SCRIPTDIR
here=$(cd "$(dirname "$0")" && pwd)
if ! command -v dh >/dev/null; then
	echo "1..0 # SKIP debhelper is not installed"
	exit
fi
source "$here/common.sh"
source "$here/package.sh"

package=$EVFIT_BUILDDIR/packages/evfit_${EVFIT_VERSION}_$(dpkg --print-architecture).deb

# The copy of the system's list lets dpkg check the dependencies.
dpkg_in_root() {
	PATH=$PATH:/usr/sbin:/sbin dpkg --root="$root" --log=dpkg.log --force-not-root --no-triggers "$@" 2>&1 |
		grep -v 'files list file'
}

the_tarball_has_every_tracked_file() {
	[[ -e $EVFIT_SRCDIR/.git ]] || skip "the source is not a git checkout"
	assert_equal "$(comm -23 <(git -C "$EVFIT_SRCDIR" ls-files | sort) \
		<(tar -tf "$EVFIT_BUILDDIR/evfit-$EVFIT_VERSION.tar.gz" | cut -d/ -f2- | sort))" ""
}

the_package_builds() {
	offline make -C "$EVFIT_BUILDDIR" --assume-old=dist deb
}

it_needs_zydis_and_neither_needs_nor_offers_papi() {
	local relations
	relations=$(dpkg-deb --field "$package" Depends && dpkg-deb --info "$package" shlibs)
	[[ $package != *_amd64.deb ]] || assert_contains "$relations" libzydis
	assert_equal "$(grep -E 'libpapi|libpfm|libsde' <<<"$relations" || true)" ""
}

dpkg_installs_it() {
	mkdir -p "$root"/var/lib/dpkg/{info,updates}
	cp /var/lib/dpkg/status "$root/var/lib/dpkg"
	echo 1 >"$root/var/lib/dpkg/info/format"
	dpkg_in_root --install "$package"
	ls "$root"/usr/share/{modulefiles,modules/modulefiles}/evfit/"$EVFIT_VERSION"-*
}

dpkg_removes_it() {
	dpkg_in_root --purge evfit
	assert_equal "$(find "$root" -path "$root/var" -prune -o ! -type d -print)" ""
}

run_case the_tarball_has_every_tracked_file
run_case the_package_builds
run_case it_needs_zydis_and_neither_needs_nor_offers_papi
run_case dpkg_installs_it
run_case the_packaged_tools_count
run_case the_packaged_command_serves_the_systems_tools
run_case the_packaged_command_samples_memory
run_case dpkg_removes_it
