# SPDX-License-Identifier: BSD-3-Clause
# The library that evfit mem preloads, and the header by which pools talk to it.

include_HEADERS += utils/mem/heap/evfit_pool.h

heap_sources = \
	utils/mem/heap/call_stack.c utils/mem/heap/call_stack.h utils/mem/heap/channel.h \
	utils/mem/heap/clock.h utils/mem/heap/entry_point.c utils/mem/heap/entry_point.h \
	utils/mem/heap/frame_rule.c utils/mem/heap/frame_rule.h utils/mem/heap/hooks.c \
	utils/mem/heap/hooks.h utils/mem/heap/malloc.c utils/mem/heap/mmap.c \
	utils/mem/heap/sender.c utils/mem/heap/sender.h utils/mem/heap/shadow.c \
	utils/mem/heap/shadow.h utils/mem/heap/threads.c utils/mem/heap/tracker.c \
	utils/mem/heap/tracker.h
heap_libraries = lib/evfit/libevfit-heap.so lib/evfit/libevfit-heap-allocators.so
preload_DATA += $(heap_libraries)
EXTRA_DIST += $(heap_sources) utils/mem/heap/allocators.c

lib/evfit/libevfit-heap-allocators.so: utils/mem/heap/allocators.c

# It has its own copy of the unwinder: libgcc_s may be missing, or may be the one that is calling
# malloc() under its lock. -O2 makes jumps of the calls that it only passes on.
$(heap_libraries): $(heap_sources) utils/mem/heap/evfit_pool.h papi/configured
	$(link_preload) -O2 -fvisibility=hidden -fasynchronous-unwind-tables -static-libgcc \
		-Wl,-z,now -ldl
