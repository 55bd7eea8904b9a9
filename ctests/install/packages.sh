#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# How ./bootstrap deals with missing packages, against a mock package manager.
# shellcheck source-path=SCRIPTDIR disable=SC2016 # the mocks expand their own arguments
source "$(dirname "$0")/common.sh"

need_packages() { PATH=$PWD/mocks:$PATH "$EVFIT_SRCDIR/build-aux/need-packages" "$@"; }

# mock_debian UID: only "have" is installed, and "half" was removed but not purged.
mock_debian() {
	rm -rf mocks && : >calls
	mock id "echo $1"
	mock dpkg-query 'case $3 in have) echo installed ;; half) echo config-files ;;
		gone) echo not-installed ;; *) exit 1 ;; esac'
	mock apt-get 'echo "apt-get $*" >>calls'
	mock sudo 'echo sudo >>calls; "$@"'
}

nothing_is_done_when_nothing_is_missing() {
	mock_debian 1000
	assert_equal "$(need_packages have)" ""
	assert_equal "$(cat calls)" ""
}

root_installs_what_is_missing() {
	mock_debian 0
	assert_equal "$(need_packages have half gone new)" "Installing half gone new"
	assert_contains "$(tail -n 1 calls)" "--no-install-recommends half gone new"
	assert_equal "$(grep -c sudo calls)" 0
}

a_user_installs_with_sudo() {
	mock_debian 1000
	assert_equal "$(need_packages new)" "Installing new (with sudo)"
	assert_equal "$(grep -c sudo calls)" 2
}

a_refusal_gives_the_command_for_root() {
	mock_debian 1000
	mock sudo 'exit 1'
	assert_refused "apt-get install new" need_packages have new
}

another_distribution_is_told_the_packages() {
	mkdir bare
	ln -s "$(command -v dirname)" "$(command -v nproc)" "$(command -v cat)" bare
	assert_refused "elfutils-devel" env PATH="$PWD/bare" "$EVFIT_SRCDIR/bootstrap" demo
}

an_unknown_action_is_refused() {
	assert_refused "usage:" "$EVFIT_SRCDIR/bootstrap" dmeo
}

run_case nothing_is_done_when_nothing_is_missing
run_case root_installs_what_is_missing
run_case a_user_installs_with_sudo
run_case a_refusal_gives_the_command_for_root
run_case another_distribution_is_told_the_packages
run_case an_unknown_action_is_refused
