# SPDX-License-Identifier: BSD-3-Clause
# What a user has after `module load evfit`, on the evfit in $scratch/prefix.
# shellcheck shell=bash disable=SC2154 # product.sh sets prefix, papi and examples

module() { eval "$(MODULEPATH=$prefix/share/modulefiles modulecmd bash "$@")"; }

load_module() {
	need modulecmd
	unset PKG_CONFIG_PATH
	module load evfit
}

# assert_on_our_papi PROGRAM: it is the triad.
assert_on_our_papi() {
	assert_equal "$(loaded "$1" libpapi)" "$(realpath "$papi/lib/libpapi.so")"
	assert_equal "$(loaded "$1" libpfm)" "$(realpath "$papi/lib/libpfm.so")"
	assert_triad "$("$1" 2>&1)"
}

the_module_puts_our_tools_first_until_it_is_unloaded() {
	local path=$PATH
	load_module
	assert_equal "$(command -v evfit)" "$prefix/bin/evfit"
	assert_equal "$(command -v papi_avail)" "$PAPI_DIR/bin/papi_avail"
	module unload evfit
	assert_equal "$PATH${LD_LIBRARY_PATH-}${LD_AUDIT-}${CPATH-}" "$path"
}

a_plain_cc_gets_our_papi() {
	load_module
	$CC "$examples/triad.c" -lpapi -levfit -o plain
	assert_on_our_papi ./plain
}

pkg_config_gets_our_papi() {
	local flags
	load_module
	need pkg-config
	read -ra flags < <(pkg-config --cflags --libs papi)
	env -u CPATH -u LIBRARY_PATH "$(command -v cc)" "$examples/triad.c" "${flags[@]}" -levfit -o flagged
	assert_on_our_papi ./flagged
}

# Projects each carry a FindPAPI.cmake, and nearly all of those come down to these three calls.
cmake_finds_our_papi() {
	load_module
	need cmake
	mkdir project
	cat >project/CMakeLists.txt <<-END
		cmake_minimum_required(VERSION 3.10)
		project(triad C)
		find_path(PAPI_PREFIX NAMES include/papi.h)
		find_library(PAPI_LIBRARIES NAMES papi HINTS \${PAPI_PREFIX}/lib)
		find_path(PAPI_INCLUDE_DIRS NAMES papi.h HINTS \${PAPI_PREFIX}/include)
		add_executable(triad $examples/triad.c)
		target_include_directories(triad PRIVATE \${PAPI_INCLUDE_DIRS})
		target_link_libraries(triad \${PAPI_LIBRARIES} evfit)
	END
	cmake -S project -B project/build && cmake --build project/build
	assert_on_our_papi project/build/triad
}

other_programs_keep_the_systems_libpfm() {
	local system
	system=$(realpath -e "$($CC -print-file-name=libpfm.so)") || skip "the system has no libpfm4"
	load_module
	printf '#include <perfmon/pfmlib.h>\nint main(void) { return !pfm_get_version(); }\n' >pfm.c
	$CC -MD pfm.c -lpfm -o pfm
	assert_equal "$(loaded ./pfm libpfm)" "$system"
	assert_equal "$(grep -F "$prefix" pfm.d || true)" ""
}

the_module_serves_the_systems_programs_in_silence() {
	need /usr/bin/papi_command_line
	load_module
	assert_counts /usr/bin/papi_command_line 2>errors
	assert_equal "$(cat errors)" ""
}

the_module_overrides_an_rpath() {
	local system
	[[ $EVFIT_FAST_AUDIT == 1 ]] || skip "LD_AUDIT is not used with this glibc"
	system=$(loaded /usr/bin/papi_avail libpapi) || skip "the system has no PAPI"
	$CC -DMAJOR="PAPI_VERSION_MAJOR(PAPI_VERSION)" -DMINOR="PAPI_VERSION_MINOR(PAPI_VERSION)" \
		"$EVFIT_SRCDIR/ctests/cli/which_papi.c" -lpapi -Wl,--disable-new-dtags,-rpath,"${system%/*}" -o bound
	assert_equal "$(./bound)" "on stock"
	load_module
	assert_equal "$(./bound)" "on evfit"
}
