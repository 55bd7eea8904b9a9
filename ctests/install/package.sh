# SPDX-License-Identifier: BSD-3-Clause
# Cases that use a package's files under $scratch/root.
# shellcheck shell=bash

root=$(realpath .)/root

the_packaged_tools_count() {
	assert_counts "$(find "$root" -name papi_command_line)"
	assert_contains "$("$root/usr/bin/evfit" stat -e page-faults -- true 2>&1)" page-faults
}

the_packaged_command_serves_the_systems_tools() {
	need /usr/bin/papi_command_line
	assert_counts "$root/usr/bin/evfit" run /usr/bin/papi_command_line
}

the_packaged_command_samples_memory() {
	"$root/usr/bin/evfit" mem -o samples -- sh -c 'head -c 200M /dev/zero | sha256sum'
	need jq
	"$root/usr/bin/evfit" report --json samples | jq -e '.weight > 0'
}
