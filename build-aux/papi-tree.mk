# SPDX-License-Identifier: BSD-3-Clause
# Runs in PAPI's configured src directory, on top of its own Makefile, and fills the prefix OUT.
#
# PAPI compiles every file twice, the second time all in one command, and writes the build
# directory into its run paths. Here each file is compiled once, and the prefix can be moved.
# The caller gives OUT, and LINK_FLAGS for everything that is linked.

override SOURCES :=
# The second place is this same one, for when the library was opened by a link in the module's view.
override LIBDIR = \$$ORIGIN:\$$ORIGIN/../../$(notdir $(OUT))/lib
override MISCOBJS = $(MISCSRCS:.c=.o) $(pfm_objects) $(plain_fortran_names)
pfm_objects = $(wildcard libpfm4/lib/*.o)
# 7.2 dropped the names with no trailing underscore, which programs built for older versions call.
plain_fortran_names = $(if $(FORT_WRAPPERS_OBJ),$(filter-out $(FORT_WRAPPERS_OBJ),papi_fwrappers.o))
build_aux := $(dir $(lastword $(MAKEFILE_LIST)))

include Makefile

# Lets ccache, if it is in use, share PAPI's objects between build directories.
export CCACHE_BASEDIR := $(CURDIR)
export CCACHE_NOHASHDIR := 1

link_flags = $(LINK_FLAGS) -Wl,--enable-new-dtags
papi_objects := $(filter-out $(pfm_objects) $(EVFIT_STATIC_OBJECT) $(SHLIBOBJS),$(OBJECTS))
shared_objects := $(papi_objects)

# PAPI_read's helpers are in a second file, and calling them costs a third of a user-space
# read. Where the compiler can, the two files are optimised as one, with evfit and in stock PAPI.
hot_objects := $(filter papi.o papi_internal.o %/papi.o %/papi_internal.o,$(papi_objects))
inlining = -w -flto -fno-inline-functions-called-once --param max-inline-insns-auto=130
merge = $(inlining) -flto-partition=one -flinker-output=nolto-rel -r -nostdlib
ifneq (,$(shell $(CC) $(merge) -x c /dev/null -o /dev/null 2>/dev/null && echo yes))
shared_objects := $(filter-out $(hot_objects),$(papi_objects)) papi_merged.o
$(hot_objects:.o=.lto): %.lto: %.c $(HEADERS) | $(PAPI_EVENTS_TABLE)
	$(CC) $(LIBCFLAGS) $(OPTFLAGS) $(inlining) -c $< -o $@
papi_merged.o: $(hot_objects:.o=.lto)
	$(CC) $(PAPI_CFLAGS) $(OPTFLAGS) -fPIC $(merge) $^ -o $@
endif

SHLIBOBJS += $(shared_objects)
$(SHLIB): $(shared_objects)
$(SHLIB): private LDFLAGS += $(link_flags)
# These objects' own rules do not wait for the generated header.
$(papi_objects): | $(PAPI_EVENTS_TABLE)

# PAPI's programs, linked to the shared library beside them.
programs = PAPILIB='-L.. -lpapi' LIBSDEFLAGS='-DSDE -L.. -lsde' F77= MPICC= \
	LDFLAGS='$(link_flags) $(LDL) -Wl,-rpath-link,$(OUT)/lib -Wl,-rpath,\$$$$ORIGIN/../lib' \
	--assume-old=-L.. --assume-old=-lpapi

# Replaces rather than overwrites, since a running program may have the old file mapped.
copy = cp -P --remove-destination

.PHONY: out-headers out-libpfm out-libpapi out-tools out-ctests out-tidy

out-headers:
	mkdir -p $(OUT)/include/perfmon
	$(copy) papi.h papiStdEventDefs.h $(wildcard papi_*_event_defs.h) \
		sde_lib/sde_lib.h sde_lib/sde_lib.hpp $(OUT)/include
	$(build_aux)fortran-headers $(OUT)/include
	$(copy) libpfm4/include/perfmon/*.h $(OUT)/include/perfmon

out-libpfm:
	CFLAGS= LDFLAGS= $(MAKE) -C libpfm4/lib ARCH='$(ARCH)' CC='$(CC)' AR='$(AR)' DBG=-w \
		OPTIM='$(PAPI_CFLAGS) -fPIC -DPIC' SOBJS='$$(OBJS)'
	mkdir -p $(OUT)/lib
	$(copy) libpfm4/lib/libpfm.so* libpfm4/lib/libpfm.a $(OUT)/lib

out-libpapi: shared static
	$(copy) libpapi.so* libpapi.a $(OUT)/lib

out-tools: $(EVFIT_PATCHED_TOOLS)
	$(MAKE) -C sde_lib CC='$(CC)' dynamic static
	ln -sf sde_lib/libsde.so.1.0 libsde.so
	$(MAKE) -C testlib do_loops.o clockcore.o
	$(MAKE) -C utils $(programs)
	mkdir -p $(OUT)/bin $(OUT)/lib/pkgconfig $(OUT)/share/papi $(OUT)/share/man
	find utils -type f -name 'papi_*' ! -name '*.*' -exec $(copy) -t $(OUT)/bin {} +
	install high-level/scripts/papi_hl_output_writer.py $(OUT)/bin
	$(copy) sde_lib/libsde.so.1.0 sde_lib/libsde.a $(OUT)/lib
	ln -sf libsde.so.1.0 $(OUT)/lib/libsde.so.1
	ln -sf libsde.so.1.0 $(OUT)/lib/libsde.so
	sed 's|^prefix=.*|prefix=$${pcfiledir}/../..|' papi.pc >$(OUT)/lib/pkgconfig/papi.pc
	$(copy) papi_events.csv ../LICENSE.txt $(OUT)/share/papi
	$(copy) libpfm4/COPYING $(OUT)/share/papi/LICENSE.libpfm4.txt
	$(copy) -R ../man/man1 ../man/man3 $(OUT)/share/man

# A test is compiled and linked in one command, and some need the optimisation that PAPI chose.
out-ctests: link_flags := $(filter-out -O%,$(link_flags))
out-ctests:
	$(MAKE) -C testlib F77= ENABLE_FORTRAN=no
	$(MAKE) -C validation_tests $(programs)
	$(MAKE) -C ctests $(programs)

out-tidy: $(PAPI_EVENTS_TABLE)
	$(TIDY) -- $(EVFIT_CPPFLAGS)
