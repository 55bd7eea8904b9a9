# SPDX-License-Identifier: BSD-3-Clause
# What the rig's scripts share: the cache and a private view of the machine's apt sources.
# shellcheck shell=bash disable=SC2034 # the variables are for those scripts

rig=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
cache=${EVFIT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/evfit}/guests

die() {
	echo "${0##*/}: $*" >&2
	exit 125
}

# digest FILE...: a short name for these files' contents.
digest() {
	cat "$@" | sha256sum | cut -c1-12
}

# cached DIR FUNCTION: unless DIR exists, has FUNCTION fill a new directory, its working directory,
# which then becomes DIR. An interrupted or concurrent run never leaves half a result.
cached() {
	local dir=$1 fill=$2 status

	[ ! -d "$dir" ] || return 0
	mkdir -p "${dir%/*}"
	set +e
	(
		set -e
		flock 9
		[ ! -d "$dir" ] || exit 0
		rm -rf "$dir.new"
		mkdir "$dir.new"
		cd "$dir.new"
		"$fill" 9>&-
		mv "$dir.new" "$dir"
	) 9>"$dir.lock" >"$dir.log" 2>&1
	status=$?
	set -e
	if [ $status != 0 ]; then
		tail -30 "$dir.log" >&2
		die "could not make $dir; the whole log is $dir.log"
	fi
}

debian_architecture() {
	case $1 in
	s390x) echo s390x ;;
	aarch64) echo arm64 ;;
	x86_64) echo amd64 ;;
	*) die "unknown architecture '$1': use s390x, aarch64 or x86_64" ;;
	esac
}

# use_apt ARCH deb|deb-src: points apt-get and apt-cache at the machine's Debian sources for ARCH,
# with their state in ./apt. Needs no root and leaves dpkg's architectures alone.
use_apt() {
	local architecture type=$2

	architecture=$(debian_architecture "$1")
	mkdir -p apt/{lists/partial,parts}
	# shellcheck disable=SC2016 # apt expands these
	apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' 'Component: main' |
		grep -E ' bookworm(-updates|-security)?$' | sort -u |
		sed "s|.*|$type [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] & main|" \
			>apt/sources.list
	[ -s apt/sources.list ] || die "the guests need Debian 12 (bookworm) among the apt sources"
	apt_options=(-qq -oAPT::Architecture="$architecture" -oAPT::Architectures="$architecture"
		-oDir::Etc::SourceList="$PWD/apt/sources.list" -oDir::Etc::SourceParts="$PWD/apt/parts"
		-oDir::State::Lists="$PWD/apt/lists" -oDir::State::status=/dev/null
		-oDir::Cache::pkgcache="$PWD/apt/packages.bin" -oDir::Cache::srcpkgcache=
		-oAPT::Sandbox::User="$(id -un)" -oAcquire::Retries=3)
	apt-get "${apt_options[@]}" update
}

# dependency PACKAGE PATTERN: the first package that PACKAGE depends on whose name matches.
dependency() {
	apt-cache "${apt_options[@]}" depends "$1" |
		awk -v pattern="$2" '$1 == "Depends:" && $2 ~ pattern && !found++ { print $2 }'
}

# unpack DIR PACKAGE...: unpacks the packages, without their dependencies, into DIR.
unpack() {
	local dir=$1 package

	shift
	apt-get "${apt_options[@]}" download "$@"
	for package in ./*.deb; do
		dpkg-deb -x "$package" "$dir"
		rm "$package"
	done
}
