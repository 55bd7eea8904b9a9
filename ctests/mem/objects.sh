#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Each kind of object gets exactly the pages that were touched in it, under the right name.

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

has() {
	holds "[$(at "$1") | .samples] == [$2]"
}

named() {
	holds "[.objects[] | select(.name | test(\"$1\")) | $2] == [true]"
}

compile objects objects.c "$CC" -O2 -fno-stack-clash-protection || exit 1
touches ./objects
check 'globals, exported or not' named '^exported_table$' '.kind == "global" and .samples == 39' and \
	named '^private_table$' '.samples == 40 and .size == 4194304'
check 'a mapped file' named '/mapped.dat$' '.kind == "file" and .samples == 53'
check 'stays one through mremap' named '/remapped.dat$' \
	".kind == \"file\" and .samples == 62 and .size == 302 * $(getconf PAGESIZE)"
check "a thread's stack" named '^stack of thread 1$' '.kind == "stack" and .samples >= 58 and .samples < 66'
check 'every sample has an owner, and none is lost' holds \
	'.lost + .lost_changes == 0 and ([.objects[].samples] | add) == .samples and all(.objects[]; .kind != "unknown")'
check 'faults claim no latency, level or TLB' holds \
	'all(.objects[]; .latency == null and .levels == {} and .tlb_hits == null)'
check "the preload library's own accesses are left out" never_prints 'memfd:evfit-heap' and \
	never_prints 'did not load'
need_lines
check 'a heap block is named by function, file and line' holds \
	"$(at malloc) | .name == \"use_allocators (objects.c:$(line_of malloc))\" and .kind == \"heap\""
check 'faults that grow the main stack are its own' named '^stack of the main thread$' \
	"([.code[] | select(.line == $(line_of deep)) | .samples] == [63])"
check 'the code that touched it' holds \
	"$(at malloc) | .code | map([.function, .line, .samples]) == [[\"touch\", $(line_of touch), 41]]"
check 'every allocator' has malloc 41 and has calloc 42 and has aligned_alloc 43 and \
	has memalign 44 and has valloc 45 and has posix_memalign 46
check 'an address used again is another object' has first_owner 47 and has second_owner 48
check 'realloc, failing and succeeding' has before_realloc 49 and has realloc 50
check 'mmap and mremap' has mmap 51 and has mremap 52
check "a wrapper's callers are told apart" has wrapped 55,54 and \
	named "^array: make_array .* from share_sites .objects.c:$(line_of first_caller).$" '.samples == 54'
check "a loop that frees each block before the next makes one object" has loop 113
check 'a thread, a forked child, and a program that it runs' has thread 59 and has inherited 60 and \
	has after_exec 61

touches --min-block 100000000 ./objects
check '--min-block leaves smaller blocks unnamed' holds 'all(.objects[]; .site == null)' and \
	named '^other anonymous memory$' '.samples > 800'
check 'and what mremap moves keeps an owner' named '/remapped.dat$' '.samples == 62' and \
	holds 'all(.objects[]; .kind != "unknown" or .samples <= 50)'
touches --no-preload ./objects
check '--no-preload keeps symbols and mappings' named '^private_table$' '.samples == 40' and \
	prints '"anonymous mapping #' and holds 'all(.objects[]; .site == null)'

if compile objects objects.c "$CC" -O2 -static; then touches ./objects; else skip 'no static libc'; fi
check 'so does a static program, and the report says why' named '^private_table$' '.samples == 40' and \
	named '/mapped.dat$' '.samples == 53' and prints 'did not load' and prints '"anonymous mapping #'
[ -n "$skipping" ] || touches env ./objects
check 'also behind a program that does load the library' prints "'objects' did not load" and \
	never_prints "'env' did not"

compile objects objects.c "$CC" -O0 -g0 -no-pie || exit 1
touches ./objects
check 'without debug information, sites are named by symbol' named '^exported_table$' '.samples == 39' and \
	named '^reuse_an_address .objects.$' '.samples == 47' and \
	named '^reuse_an_address .objects. call 2$' '.samples == 48'
compile objects objects.c "$CC" -O2 -s || exit 1
touches ./objects
check 'without symbols, by offset' holds '.objects[] | select(.samples == 41) | .name | test("^objects\\+0x")' and \
	named '^code and unnamed data of objects$' '.samples >= 79'

for compiler in "$CC -O2" 'clang -O2'; do
	cp "$sources/installed.c" .
	sources=$PWD compile installed installed.c "$compiler" || skip "no $compiler"
	rm installed.c
	source=$sources/installed.c
	[ -n "$skipping" ] || touches ./installed
	need_lines
	check "$compiler: without the source, debug information gives the variables" holds \
		"[($(at first)), ($(at second)), ($(at argument)), ($(at status)) | .variable] ==
		[\"first\", \"second\", null, null]"
done

for compiler in 'g++ -O0' 'g++ -O2' 'clang++ -O2' 'g++ -O2 -gsplit-dwarf' 'clang++ -O2 -gsplit-dwarf'; do
	if compile containers containers.cpp "$compiler"; then touches ./containers; else skip "no $compiler"; fi
	check "$compiler: globals are demangled" named '^physics::field$' '.size == 4194304'
	need_lines
	check "$compiler: std::vector and operator new are passed over" holds \
		"$(at vector) | .site.function == \"physics::Grid::Grid(int)\" and .size == 4194304" and \
		named '^cells: ' true and named '^plain: main .containers' true and \
		holds "$(at new) | .site.function == \"main\""
done

if compile containers containers.cpp 'g++ -O2' -g0; then touches ./containers; else skip 'no g++'; fi
check "without debug information, a thread's lambda is still found in the program" holds \
	'.objects[] | select(.size == 2097152) | .site.module | endswith("/containers")'

if compile fields fields.f90 gfortran -O0; then touches ./fields; else skip 'no gfortran'; fi
check "Fortran: a module's array" named '^ocean::salinity$' '.size == 4194304'
need_lines
check 'Fortran: allocate, and libgfortran is passed over' holds \
	"$(at allocate) | .site.function == \"set_up\" and .size == 4194304" and \
	named '^depth: ' true and \
	holds "any($(at pack); .site.function == \"fields\" and .size == 4194304)"
check 'Fortran: the arrays of one statement stay apart, counting the untouched' \
	named "^u: fields .fields.f90:$(line_of three).\$" '.size == 1048576' and \
	named '^w: ' '.size == 3145728'

compile churn churn.c "$CC" -O2 || exit 1
touches ./churn 2 2000 100000
check 'busy sites are left out after a while, and the report says so' prints 'allocated too often' and \
	never_prints 'broke off' and holds 'any(.objects[]; .site.function == "main" and .size == 4194304)'
