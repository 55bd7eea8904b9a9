#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Installs this build under DESTDIR, looks at what arrives, and uninstalls it.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

stage=$(realpath .)/stage
libdir=$stage$EVFIT_LIBDIR_INSTALLED
papi=$libdir/evfit/papi-$EVFIT_PAPI_VERSION

exported() { nm -D --defined-only "$1" | awk '$2 != "A" { print $3 }' | sort; }

files_are_for_everybody_whatever_the_umask() {
	umask 077
	make -C "$EVFIT_BUILDDIR" install DESTDIR="$stage"
	assert_equal "$(find "$stage" -type f ! -perm -o=r)" ""
	ls "$libdir"/{libevfit.so,libevfit.a,pkgconfig/evfit.pc} \
		"$papi"/include/{papi.h,f90papi.h,evfit.h,evfit_papi.h,perfmon/pfmlib.h} \
		"$papi"/lib/{libpapi.a,"libpapi.so.$EVFIT_PAPI_VERSION"} "$papi/share/man/man3/PAPI_start.3"
}

nothing_shadows_the_systems_papi_or_libpfm() {
	assert_equal "$(find "$stage" -path "$libdir/evfit" -prune -o \( -iname 'papi*' ! -name '*.md' -o -name 'f*papi.h' \
		-o -name 'libpapi*' -o -name '*pfm*' -o -name '*sde*' \) -print)" ""
}

no_run_path_or_link_is_absolute() {
	local paths
	paths=$(find "$stage" -type f -executable -exec readelf -d {} + 2>/dev/null |
		sed -n 's/.*PATH).*\[\(.*\)\]/\1/p' | tr : '\n' || true)
	assert_contains "$paths" ORIGIN
	assert_equal "$(grep -v '^[$]ORIGIN' <<<"$paths")" ""
	assert_equal "$(find "$stage" -lname '/*' -o -xtype l)" ""
}

programs_load_one_libevfit_and_our_libpfm() {
	local program
	for program in "$papi/bin/papi_avail" "$stage$EVFIT_BINDIR_INSTALLED/evfit" \
		"$papi/lib/libpapi.so"; do
		assert_equal "$(loaded "$program" libevfit)" "$(realpath "$libdir/libevfit.so")"
		assert_equal "$(loaded "$program" libpfm)" "$(realpath "$papi/lib/libpfm.so")"
	done
	assert_equal "$(loaded "$libdir/libevfit.so" libpfm)" "$(realpath "$papi/lib/libpfm.so")"
	assert_equal "$(exported "$papi/lib/libpapi.so" | grep -E '^(evfit_last_error|pfm_)')" ""
}

libevfit_shows_only_its_versioned_api() {
	local shared static
	shared=$(exported "$libdir/libevfit.so")
	assert_contains "$shared" evfit_last_error@@
	assert_equal "$(grep -v '^evfit_.*@@EVFIT_' <<<"$shared")" ""
	static=$(nm --extern-only --defined-only "$libdir/libevfit.a" | awk '$2 == "T" { print $3 }' | sort)
	assert_equal "$static" "$(cut -d@ -f1 <<<"$shared" | sort)"
}

libpapi_has_every_symbol_of_the_systems() {
	local system
	system=$(loaded /usr/bin/papi_avail libpapi) || skip "the system has no PAPI"
	system=$(objdump -p "$system" | awk '$1 == "SONAME" { print $2 }')
	[[ -f $papi/lib/$system ]] || skip "this build does not serve $system"
	assert_equal "$(comm -23 <(exported "$($CC -print-file-name="$system")") \
		<(sort <(exported "$papi/lib/libpapi.so") <(exported "$papi/lib/$system")))" ""
}

the_view_has_no_libpfm_but_leads_to_ours() {
	local library
	assert_equal "$(find "$libdir/evfit/view" -name '*pfm*' -o -name perfmon)" ""
	for library in "$libdir"/evfit/view/{lib,run}/lib{papi,evfit}.so*; do
		assert_equal "$(loaded "$library" libpfm)" "$(realpath "$papi/lib/libpfm.so")"
	done
}

fortran_headers_suit_both_forms() {
	local header form
	need gfortran
	for header in "include 'f77papi.h'" "include 'f90papi.h'" '#include "fpapi.h"'; do
		printf '      %s\n' "program p" "implicit none" "$header" "print *, PAPI_L1_DCM," |
			sed 's/ *#/#/; s/,$/, PAPI_MH_MAX_LEVELS/' >p.F
		printf '      %s\n' "print *, PAPI_MAX_PRESET_EVENTS" end >>p.F
		for form in fixed free; do
			gfortran -f$form-form -I"$papi/include" p.F -o p
			assert_equal "$(./p | xargs)" "-2147483648 6 128"
		done
	done
}

it_installs_over_an_older_core() {
	[[ $EVFIT_PAPI_VERSION != 7.0 ]] || skip "there is no older core"
	rm "$libdir/evfit/papi-7.0" && mkdir -p "$libdir/evfit/papi-7.0/lib"
	make -C "$EVFIT_BUILDDIR" install DESTDIR="$stage"
	cmp "$libdir/evfit/papi-7.0/lib/libpapi.so.7.0" "$papi/lib/libpapi.so.7.0"
}

the_cpu_and_uncore_components_keep_their_places() {
	[[ $(component_names "$papi") == "perf_event perf_event_uncore sde "*"evfit sysdetect" ]]
	assert_counts "$papi/bin/papi_command_line"
}

uninstall_leaves_no_file() {
	make -C "$EVFIT_BUILDDIR" uninstall DESTDIR="$stage"
	assert_equal "$(find "$stage" ! -type d)" ""
}

run_case files_are_for_everybody_whatever_the_umask
run_case nothing_shadows_the_systems_papi_or_libpfm
run_case no_run_path_or_link_is_absolute
run_case programs_load_one_libevfit_and_our_libpfm
run_case libevfit_shows_only_its_versioned_api
run_case libpapi_has_every_symbol_of_the_systems
run_case the_view_has_no_libpfm_but_leads_to_ours
run_case fortran_headers_suit_both_forms
run_case it_installs_over_an_older_core
run_case the_cpu_and_uncore_components_keep_their_places
run_case uninstall_leaves_no_file
