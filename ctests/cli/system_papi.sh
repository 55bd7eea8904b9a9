#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# The distribution's own PAPI tools, under evfit run, say what this build's tools say.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

# agree PATTERN TOOL [ARGUMENT]...: on the lines that match, since versions differ in their layout.
agree() {
	simulate 'skylake user=root' "$EVFIT_PAPI_PREFIX/bin/$2" "${@:3}"
	grep -E "$1" out | tr -s ' ' >expected
	on 'skylake user=root' run "/usr/bin/$2" "${@:3}"
	[ -x "/usr/bin/$2" ] || skip "the system has no $2"
	grep -E "$1" out | tr -s ' ' >got
	check "${*:2}" exits 0 and test -s expected and cmp expected got
}

agree '^PAPI_' papi_avail
agree '^PAPI_' papi_avail -a --br
agree '^PAPI_|Native Code|^ \|' papi_avail -a -d
agree '^PAPI_' papi_decode -a
agree '^Name:|Disabled|PMUs' papi_component_avail
agree '^\| +[^ ]*:' papi_native_avail -i skl::
agree '^PAPI_' papi_event_chooser PRESET PAPI_TOT_CYC
agree '^<(event|component) .*name=|^<component' papi_xml_event_info -c 0 -p
agree 'Successfully' papi_command_line PAPI_TOT_INS cycles:P io:::rchar
agree 'Size|Entries' papi_mem_info
