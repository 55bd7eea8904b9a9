#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# evfit run: programs that were built for another libpapi end up on evfit, or learn why not.
# shellcheck disable=SC2016 # jq and other shells expand what is quoted

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

# compile VERSION ARGUMENT...
compile() {
	# shellcheck disable=SC2086 # CC may have several words
	$CC -I"$EVFIT_PAPI_PREFIX/include" -DMAJOR="${1%.*}" -DMINOR="${1#*.}" \
		"$EVFIT_SRCDIR/ctests/cli/which_papi.c" "${@:2}"
}

# decoy VERSION SONAME-VERSION [FLAG]: a stock libpapi in the directory VERSION, named as PAPI does.
decoy() {
	mkdir "$1"
	compile "$1" -DDECOY "${@:3}" -shared -fPIC -Wl,-soname,"libpapi.so.$2" -o "$1/libpapi.so.$1.0.0"
	ln -s "libpapi.so.$1.0.0" "$1/libpapi.so.$2"
	ln -s "libpapi.so.$1.0.0" "$1/libpapi.so"
}

# build_on VERSION FILE [FLAG]...: its DT_RPATH leads to that decoy.
build_on() {
	compile "$1" -o "${@:2}" "$1/libpapi.so" -Wl,--disable-new-dtags,-rpath,"$work/$1"
}

# Where the loader cannot redirect, an RPATH and a path are served only in the command's own words.
redirected() {
	run "$EVFIT" run "$@"
	[ "$EVFIT_FAST_AUDIT" = 1 ] || skip 'LD_AUDIT is not used with this glibc'
}

# The system's PAPI may have components that this build lacks.
remarks_nothing() {
	! grep -Ev '^evfit: warning: /(usr/)?lib.* has components|fix: if programs use them' err
}

decoy 5.6 5
decoy 6.0 6.0
decoy 7.1 7.1 -DWITH_CUDA
decoy 9.9 9.9
build_on 6.0 program
build_on 5.6 oldest
build_on 7.1 with_cuda
build_on 9.9 newer
build_on 6.0 plug-in.so -shared -fPIC
compile 6.0 -DOPENER -o opener -ldl
printf '#!/bin/sh\ncd / && exec "$@"\n' >script && chmod +x script
printf '#!/bin/sh\nunset LD_LIBRARY_PATH\n./oldest && ./program\n' >job && chmod +x job

run env LD_LIBRARY_PATH="$EVFIT_PAPI_PREFIX/lib" ./program
check 'an RPATH beats LD_LIBRARY_PATH' prints 'on stock'
run "$EVFIT" run ./program
check 'but not evfit run' exits 0 and prints 'on evfit' and never_says .
run "$EVFIT" run -- ./script "$work/program"
check 'also behind a launcher' exits 0 and prints 'on evfit' and never_says .
redirected ./job
check 'and for programs of two versions in a script that resets the search path' exits 0 and \
	test "$(grep -c 'on evfit' out)" = 2 and never_says .
for library in ./plug-in.so "$work/6.0/libpapi.so" 6.0/libpapi.so.6.0.0.0; do
	redirected ./opener "$library"
	check "a program that opens ${library#"$work"/} is served" exits 0 and prints 'on evfit' and never_says .
done
for library in libpapi.so libpapi.so.6.0; do
	run env LD_LIBRARY_PATH=6.0 "$EVFIT" run ./opener "$library"
	check "so is one that opens $library by name" exits 0 and prints 'on evfit'
done
run "$EVFIT" run ./opener /nowhere/libpapi.so.6.0
check 'a path that leads nowhere still fails' exits 2
mv 5.6 gone && run "$EVFIT" run ./oldest
check 'the stock library need not be there' exits 0 and prints 'on evfit'
redirected sh -c 'cat /proc/$$/maps'
check 'other programs get neither PAPI nor libpfm4' prints libc and never_prints 'lib(papi|pfm|evfit)\.'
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
command -v papi_command_line >/dev/null || skip 'the system has no papi_command_line'
check "the system's own PAPI tools get evfit's names" exits 0 and \
	prints 'Successfully added: page-faults:u' and remarks_nothing

redirected ./with_cuda
check 'a component that evfit lacks is named, with the option' exits 0 and prints 'on evfit' and \
	says '7.1/libpapi.so.7.1 has components that .* lacks: cuda$' and says '--with-papi-components=cuda$'
launch mpirun -n 3 "$EVFIT" run ./with_cuda
check 'by one rank of a job' exits 0 and test "$(grep -c 'on evfit' out)" = 3 and \
	test "$(grep -c 'lacks: cuda$' err)" = 1
redirected ./script "$work/newer"
check 'a version that evfit cannot serve runs as it did, with a warning' exits 0 and \
	prints 'on stock' and says 'cannot stand in for .*/9.9/libpapi.so.9.9'
redirected env LD_LIBRARY_PATH="$EVFIT_BUILDDIR/lib/evfit/view/run:9.9" ./opener libpapi.so
check 'also if it is opened by the plain name' exits 0 and prints 'on stock' and says 'cannot stand in'

# The decoy's components stand for libpapi.a.
compile 6.0 -DDECOY -c -o stock.o
compile 6.0 -s -o linked stock.o
run "$EVFIT" run ./script "$work/linked"
check 'a stripped program with stock PAPI linked in runs, with the fix' exits 0 and prints 'on stock' and \
	says 'linked has stock PAPI linked into it' and says "-L$EVFIT_PAPI_PREFIX/lib -lpapi"
if $CC -I/usr/include -DMAJOR=0 -DMINOR=0 "$EVFIT_SRCDIR/ctests/cli/which_papi.c" -o static -static -s \
	-lpapi "$EVFIT_PAPI_PREFIX/lib/libpfm.a" -pthread 2>/dev/null; then
	run env PATH="/nowhere::$PATH" "$EVFIT" run env static
else
	skip 'the system has no static stock PAPI'
fi
check "so does a static one that is a launcher's argument" says 'warning: static has stock PAPI'
compile "$EVFIT_PAPI_VERSION" -o embedded "$EVFIT_PAPI_PREFIX/lib/libpapi.a" -pthread -ldl -lrt
redirected ./embedded
check "evfit's own libpapi.a needs no remark" exits 0 and prints 'on evfit' and never_says .
# shellcheck disable=SC2086 # CC may have several words
if $CC -static -x c -o plain - <<<'int main(void) { return 7; }' 2>/dev/null; then
	run "$EVFIT" run ./plain
else
	skip 'the system has no static libc'
fi
check 'a static program without PAPI runs, with a warning' exits 7 and says 'statically linked'

for model in initial-exec global-dynamic; do
	# shellcheck disable=SC2086 # CC may have several words
	$CC -x c -shared -fPIC -ftls-model=$model -o "lib$model.so" - \
		<<<'__thread char big[100000] = { 5 }; char *get(void) { return big; }' &&
		$CC -x c -o "$model" - -L. -l$model -Wl,-rpath,"$work" <<<'#include <stdio.h>
		extern __thread char big[];
		int main(int count, char **words) { printf("%d %s", count, words[2]); return big[0]; }'
	run "$EVFIT" run ./script "$work/$model" '' 'two words'
	check "a library with much $model thread-local storage loads" exits 5 and prints '^3 two words$'
done
build_on 7.1 restarted 7.1/libpapi.so -L. -Wl,--no-as-needed,-rpath,"$work" -linitial-exec
redirected ./restarted
check 'and a warning is not repeated for it' exits 0 and test "$(grep -c 'lacks: cuda$' err)" = 1

# As arguments they are inspected, but not run.
RANDOM=1
for i in {1..40}; do
	head -c "$((i % 2 ? RANDOM % 2000 : 20000))" program >"damaged$i"
	for _ in 1 2 3; do
		printf '\377\377\377\177' | dd of="damaged$i" bs=4 seek=$((4 + RANDOM % 200)) conv=notrunc status=none
	done
done
: >damaged0 && chmod +x damaged*
run "$EVFIT" run true ./damaged*
check 'damaged programs do evfit no harm' exits 0

run env LD_PRELOAD=libm.so.6 "$EVFIT" run sh -c 'echo "$LD_PRELOAD"; exit 9'
check "the user's preloads and the command's status are kept" exits 9 and prints 'libm.so.6$'
redirected "$EVFIT" run sh -c 'echo "$LD_AUDIT"'
check 'evfit run within evfit run names its library once' prints '^[^:]*/libevfit-run.so$'
run "$EVFIT" run no-such-program
check 'a missing command gives 127' exits 127 and says 'command not found'
run "$EVFIT" run ./out
check 'a file that cannot be executed gives 126' exits 126
run "$EVFIT" run --report 'my reports' ./script "$EVFIT_BUILDDIR/ctests/cli/measurer" plain page-faults
check '--report holds after a change of directory' exits 0 and holds '.version == 1' 'my reports'/evfit-*.json
run "$EVFIT" run --report script touch ran
check 'a report directory that is a file stops the run' exits 1 and says 'Not a directory' and test ! -e ran
