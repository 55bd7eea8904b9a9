#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# evfit run: programs that were built for another libpapi end up on evfit, or learn why not.
# shellcheck disable=SC2016 # jq and other shells expand what is quoted

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

compile() {
	# shellcheck disable=SC2086 # CC may have several words
	$CC -I"$EVFIT_PAPI_PREFIX/include" "$EVFIT_SRCDIR/ctests/cli/which_papi.c" "$@"
}

# build_on PROGRAM VERSION: a program whose DT_RPATH leads to a decoy libpapi of that version.
build_on() {
	mkdir "$2" && compile -DDECOY -shared -fPIC -Wl,-soname,"libpapi.so.$2" -o "$2/libpapi.so.$2" &&
		compile -o "$1" "$2/libpapi.so.$2" -Wl,--disable-new-dtags,-rpath,"$work/$2"
}

build_on program "$EVFIT_PAPI_VERSION"
build_on older 6.0
printf '#!/bin/sh\ncd / && exec "$@"\n' >script && chmod +x script

run env LD_LIBRARY_PATH="$EVFIT_PAPI_PREFIX/lib" ./program
check 'an RPATH beats LD_LIBRARY_PATH' prints 'on stock'
run "$EVFIT" run ./program
check 'but not evfit run' exits 0 and prints 'on evfit' and never_says .
run "$EVFIT" run -- ./script "$work/program"
check 'also behind a script' exits 0 and prints 'on evfit' and never_says .
as_user run ./program
check 'and for an ordinary user' exits 0 and prints 'on evfit'
copy_evfit "$work/with space"
run 'with space/bin/evfit' run ./program
check 'and from a moved installation with a space in its path' prints 'on evfit' and never_says .

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
launch() {
	run "$@" </dev/null
	command -v mpirun >/dev/null || skip 'mpirun is not installed'
}
launch "$EVFIT" run mpirun -n 2 ./program
check 'around mpirun' exits 0 and test "$(grep -c 'on evfit' out)" = 2
launch mpirun -n 2 "$EVFIT" run --report ranks/of/job "$EVFIT_BUILDDIR/ctests/cli/measurer" plain page-faults
check 'under mpirun, with a report from each rank' exits 0 and test "$(find ranks -name '*.json' 2>&1 | wc -l)" = 2

run "$EVFIT" run papi_command_line page-faults:u
ldd "$(command -v papi_command_line)" 2>&1 | grep -qF "libpapi.so.$EVFIT_PAPI_VERSION " ||
	skip "the system has no papi_command_line on PAPI $EVFIT_PAPI_VERSION"
check "the system's own PAPI tools get evfit's names" exits 0 and prints 'Successfully added: page-faults:u'

run env PATH="/nowhere::$PATH" "$EVFIT" run older
check 'another PAPI version is refused, with the fix' exits 1 and never_prints . and \
	says "older needs libpapi.so.6.0, .* libpapi.so.$EVFIT_PAPI_VERSION$" and says '--with-papi'
run "$EVFIT" run ./script "$work/older"
check 'and behind a script it gets a warning' says 'warning: .*older needs libpapi.so.6.0'

if compile -o static -static -s -lpapi "$EVFIT_PAPI_PREFIX/lib/libpfm.a" -pthread 2>/dev/null; then
	run "$EVFIT" run ./static
else
	skip 'the system has no static stock PAPI'
fi
check 'a stripped static program is refused, with the fix' exits 1 and never_prints . and \
	says 'stock PAPI linked into it' and says "-L$EVFIT_PAPI_PREFIX/lib -lpapi"
[ ! -e static ] || run "$EVFIT" run env ./static
check "as a launcher's argument it gets a warning" says 'warning: ./static has stock PAPI'
compile -o embedded "$EVFIT_PAPI_PREFIX/lib/libpapi.a" -pthread -ldl -lrt
run "$EVFIT" run ./embedded
check "evfit's own libpapi.a needs no remark" exits 0 and prints 'on evfit' and never_says .
# shellcheck disable=SC2086 # CC may have several words
if $CC -static -x c -o plain - <<<'int main(void) { return 7; }' 2>/dev/null; then
	run "$EVFIT" run ./plain
else
	skip 'the system has no static libc'
fi
check 'a static program without PAPI runs, with a warning' exits 7 and says 'statically linked'

# As arguments they are inspected, but not run.
RANDOM=1
for i in {1..40}; do
	head -c "$((i % 2 ? RANDOM % 2000 : 20000))" older >"damaged$i"
	for _ in 1 2 3; do
		printf '\377\377\377\177' | dd of="damaged$i" bs=4 seek=$((4 + RANDOM % 200)) conv=notrunc status=none
	done
done
: >damaged0 && chmod +x damaged*
run "$EVFIT" run true ./damaged*
check 'damaged programs do evfit no harm' exits 0

run env LD_PRELOAD=libm.so.6 "$EVFIT" run sh -c 'echo "$LD_PRELOAD"; exit 9'
check "the user's preloads and the command's status are kept" exits 9 and prints '/libpapi.so.*:libm.so.6$'
run "$EVFIT" run no-such-program
check 'a missing command gives 127' exits 127 and says 'command not found'
run "$EVFIT" run ./out
check 'a file that cannot be executed gives 126' exits 126
run "$EVFIT" run --report 'my reports' ./script "$EVFIT_BUILDDIR/ctests/cli/measurer" plain page-faults
check '--report holds after a change of directory' exits 0 and holds '.version == 1' 'my reports'/evfit-*.json
run "$EVFIT" run --report script touch ran
check 'a report directory that is a file stops the run' exits 1 and says 'Not a directory' and test ! -e ran
