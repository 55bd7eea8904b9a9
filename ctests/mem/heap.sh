#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# The preload library follows blocks however they are allocated, and does the program no harm.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

mib=1048576

# one SITE FILTER: exactly one object was allocated there, and this is true of it.
one() {
	holds "[$(at "$1") | $2] == [true]"
}

# sized BYTES PATTERN: the object of that size has such a name.
sized() {
	holds "[.objects[] | select(.size == $1) | .name | test(\"$2\")] == [true]"
}

timed() {
	rm -rf samples
	as_user mem -o samples -e MEM_TIME "$@"
	! says 'MEM_TIME' || skip 'this machine has no time samples'
	if [ "$status" = 0 ]; then report_on samples; fi
}

compile_heap() {
	compile heap heap.c "$CC" -I"$EVFIT_SRCDIR/utils" "$@"
}

tells_wrappers_apart() {
	sized $mib 'space .* from make_busy ' && sized $((3 * mib)) 'space .* from make_idle ' &&
		never_prints '"name": "[^"]*from view'
}

compile_heap -O0 || exit 1
touches ./heap wrappers
check '-O0: stacks that differ far out are named by the frame that differs' tells_wrappers_apart
compile_heap -O2 || exit 1
touches ./heap wrappers
check 'and so they are with -O2' tells_wrappers_apart
touches ./heap crowd
check 'also among 600 processes' tells_wrappers_apart and never_prints 'broke off'
touches ./heap limited
check 'a program with little address space to spare has enough' sized $((30 * mib)) limited
run bash -c 'ulimit -f 500; "$EVFIT" mem -q -o little ./heap wrappers'
check 'a small limit on file sizes costs only the names' exits 0 and says 'heap blocks get no names'

touches ./heap small
need_lines
check 'small blocks add up by site, whatever churns between them' \
	one rows '.size == 50000 * 600 and .samples > 400 and (.name | startswith("rows[i]: "))'
check "the allocator's first touches are at the line that called it" one rows ".first_toucher.line == $(line_of rows)"
check 'a recursive function is one site' one tree '.size == 16383 * 216'

timed ./heap scratch
need_lines
check 'a scratch buffer is one object, and keeps its samples' \
	holds ".objects[0] | .site.line == $(line_of scratch) and .size == 200000" and \
	one scratch '.samples > 100' and prints 'too often'
timed ./heap alternate
need_lines
check 'busy sites that share an address never get each other'"'"'s samples' holds \
	'[.objects[] | select(.size == 20000) | [(.name | test("make_busy")),
	([.code[].function | select(startswith("fill"))] | unique)]] | sort ==
	[[false, ["fill"]], [true, ["fill_other"]]]'

timed ./heap cleared
need_lines
check "calloc's time goes to its block" holds ".samples as \$all | $(at cleared) | .samples > 0.7 * \$all"

timed ./heap own_data
check 'thread-local data has its name, in each thread' holds \
	'.objects[0] | .name == "tally" and (.threads | length) == 2'
timed ./heap forked_data
check 'and in a forked child' holds '.objects[0].name == "tally"'

touches ./heap pool
check 'a pool is one object, and no customer is blamed' sized $((2 * mib)) '^pool: arena_alloc [^ ]*$'
run ./heap named
check 'a pool that names its blocks runs by itself' exits 0
touches ./heap named
pages=$((mib / $(getconf PAGESIZE)))
check 'and under evfit mem they have those names' sized $mib '^particles$' and never_prints returned
need_lines
check 'or their call sites; the rest stays with the pool' one unnamed ".samples == $pages / 2" and \
	one named_arena ".samples == $pages * 5 / 2"

rm -rf samples
run unshare -rT --monotonic 100000 --fork true
if exits 0; then
	run unshare -rT --monotonic 100000 --fork "$EVFIT" mem -o samples -e MEM_FAULTS ./heap wrappers
else
	skip 'this host allows no time namespace'
fi
report_on samples
check 'evfit and the program may be in a time namespace' tells_wrappers_apart
rm -rf samples
[ -n "$skipping" ] ||
	run unshare -r "$EVFIT" mem -o samples -e MEM_FAULTS unshare -T --monotonic 100000 --fork ./heap wrappers
report_on samples
check 'and so may the program alone' tells_wrappers_apart

for tool in "$CC address" "$CC thread" "$CC leak" 'clang address' 'clang thread' 'clang memory'; do
	if compile sanitized churn.c "${tool% *}" -fsanitize="${tool##* }" && ./sanitized 2 100 10 2>err; then
		touches ./sanitized 2 100 1000
	else
		skip 'this sanitizer does not work here'
	fi
	check "$tool sanitizer: the program runs, and the report says what is missing" exits 0 and \
		prints 'under a sanitizer'
done

has_every_form() {
	holds '[.objects[] | select(.site.function == "use_operators") | .size / 1048576] | sort ==
		[range(9; 17), '"$1"' 18]'
}

if compile operators operators.cpp 'g++ -std=c++17' -O1; then touches ./operators; else skip 'no g++'; fi
check 'every form of operator new is followed, also after one has thrown' has_every_form
if compile host host.c "$CC" -ldl && compile plugin.so operators.cpp 'g++ -std=c++17' -O1 -shared -fPIC; then
	touches ./host ./plugin.so
fi
check 'also in a library that a C program loads' has_every_form

for allocator in 'libjemalloc.so.2 mallocx' 'libtcmalloc_minimal.so.4 tc_malloc' \
	'libmimalloc.so.2 mi_malloc -DNEVER_THROWS'; do
	read -r library call flag <<<"$allocator"
	if compile operators operators.cpp 'g++ -std=c++17' -O1 -DOWN_MALLOC="$call" ${flag:+"$flag"} \
		-Wl,--no-as-needed -l:"$library"; then
		touches ./operators
	else
		skip "no $library"
	fi
	check "$library, linked: its operators and its $call()" has_every_form 17,
	[ -n "$skipping" ] || LD_PRELOAD=$library touches ./heap wrappers
	check "$library, preloaded" tells_wrappers_apart
done

compile objects objects.c "$CC" -O2 || exit 1
if objcopy --only-keep-debug objects objects.debug && objcopy -S --add-gnu-debuglink=objects.debug objects; then
	touches ./objects
else
	skip 'no objcopy'
fi
need_lines
check 'a separate debug file gives globals and lines' prints '"name": "private_table"' and \
	one malloc '.samples == 41'

cp "$sources/arrays.c" moved.c
# shellcheck disable=SC2086 # the compiler may be several words
run $CC -g -O2 -D_GNU_SOURCE -o moved moved.c
sed -i 's/hot/warm/' moved.c
touch -d '+1 hour' moved.c
touches ./moved write 1 1
check 'a source file that has changed since the build gives no names and no text' \
	exits 0 and never_prints warm
