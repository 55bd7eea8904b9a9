# SPDX-License-Identifier: BSD-3-Clause
# Tests of the preload library, and of how objects get their names.

TESTS += ctests/mem/call_stacks ctests/mem/heap.sh ctests/mem/naming
EXTRA_DIST += ctests/mem/heap.sh ctests/mem/programs/heap.c ctests/mem/programs/host.c \
	ctests/mem/programs/operators.cpp

check_PROGRAMS += ctests/mem/call_stacks ctests/mem/naming
ctests_mem_call_stacks_SOURCES = ctests/mem/call_stacks.c utils/mem/heap/call_stack.c \
	utils/mem/heap/frame_rule.c
ctests_mem_call_stacks_CPPFLAGS = $(MEM_CPPFLAGS)
ctests_mem_call_stacks_CFLAGS = $(AM_CFLAGS) -fasynchronous-unwind-tables
ctests_mem_call_stacks_LDFLAGS = $(AM_LDFLAGS) -Wc,-static-libgcc
ctests_mem_call_stacks_LDADD = ctests/support/libsupport.la $(MEM_LIBS)
ctests_mem_naming_CPPFLAGS = $(MEM_CPPFLAGS)
ctests_mem_naming_LDADD = ctests/support/libsupport.la $(MEM_LIBS)

guest_files += ctests/mem/call_stacks
