# SPDX-License-Identifier: BSD-3-Clause
# Cases that use the evfit installed under $scratch/prefix, as its users would.
# shellcheck shell=bash

prefix=$(realpath .)/prefix
papi=$prefix/lib/evfit/papi-$EVFIT_PAPI_VERSION
examples=$prefix/share/doc/evfit/examples
page_size=$(getconf PAGESIZE)
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig

build_example() {
	need pkg-config
	make -f "$examples/Makefile" VPATH="$examples" "$1"
}

# assert_triad OUTPUT: the triad stores to 32 MiB of fresh memory.
assert_triad() {
	assert_faults "$(awk '$1 == "page-faults" { print $2 }' <<<"$1")" $((32 * 2 ** 20 / page_size))
	[[ $1 == *"  PAPI_TOT_CYC "* || $1 =~ "evfit: PAPI_TOT_CYC: "[[:graph:]] ]] ||
		fail "neither cycles nor the reason in: $1"
}

the_tools_count() {
	assert_counts "$papi/bin/papi_command_line"
	assert_contains "$("$prefix/bin/evfit" stat -e page-faults -- true 2>&1)" page-faults
}

the_c_example_counts() {
	build_example triad
	assert_equal "$(loaded ./triad libpapi)" "$(realpath "$papi/lib/libpapi.so")"
	assert_triad "$(./triad 2>&1)"
}

the_openmp_example_counts() {
	local thread
	build_example faults_openmp
	OMP_NUM_THREADS=3 ./faults_openmp >threads
	for thread in 0 1 2; do
		assert_faults "$(awk -v key="$thread:" '$2 == key { print $5 }' threads)" $((1000 * (thread + 1)))
	done
}

the_fortran_example_counts() {
	need gfortran
	build_example faults_fortran
	# The array's first page also holds the allocator's header, and so is already there.
	assert_faults "$(./faults_fortran | awk '{ print $3 }')" $((2 ** 20 / page_size - 1))
}

the_mpi_example_counts() {
	need mpicc
	build_example faults_mpi
	export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
	assert_faults "$(timeout 60 mpiexec -n 2 ./faults_mpi | awk '$2 == "ranks:" { print $5 }')" 2000
}

libpapi_a_holds_all_that_it_needs() {
	$CC -static -I"$papi/include" "$examples/triad.c" "$papi/lib/libpapi.a" -pthread -ldl -lrt -o static
	assert_triad "$(./static 2>&1)"
}

pkg_config_links_libevfit() {
	local flags
	need pkg-config
	assert_equal "$(pkg-config --modversion evfit)" "$EVFIT_VERSION"
	printf '#include <evfit.h>\nint main(void) { return *evfit_last_error(); }\n' >user.c
	read -ra flags < <(pkg-config --cflags --libs evfit)
	$CC user.c "${flags[@]}" -o user
	LD_LIBRARY_PATH=$prefix/lib ./user
	read -ra flags < <(pkg-config --static --cflags --libs evfit)
	$CC -static user.c "${flags[@]}" -o user
	./user
}

the_systems_tools_run_on_our_library() {
	need /usr/bin/papi_command_line
	assert_counts env LD_LIBRARY_PATH="$papi/lib" /usr/bin/papi_command_line
	assert_contains "$(LD_LIBRARY_PATH=$papi/lib /usr/bin/papi_native_avail)" task-clock
}

the_prefix_can_be_moved() {
	mv "$prefix" moved
	assert_counts "moved/lib/evfit/papi-$EVFIT_PAPI_VERSION/bin/papi_command_line"
}
