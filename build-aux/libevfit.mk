# SPDX-License-Identifier: BSD-3-Clause
# Links libevfit, shared and static, from the objects that src/local.mk lists.

noinst_LTLIBRARIES += src/libcommon.la src/libinternal.la
# Hidden also in the command, since Jansson has a json_string() of its own.
src_libcommon_la_CFLAGS = $(PRODUCT_CFLAGS) -fvisibility=hidden
src_libinternal_la_LIBADD = src/libcommon.la
src_libinternal_la_CFLAGS = $(PRODUCT_CFLAGS) -fvisibility=hidden

# packaging/local.mk installs it: libtool would add a .la file and run ldconfig.
noinst_LTLIBRARIES += src/libevfit.la
src_libevfit_la_SOURCES =
src_libevfit_la_LIBADD = src/libinternal.la -L$(PAPI_PREFIX)/lib -lpfm
EXTRA_src_libevfit_la_DEPENDENCIES = $(PAPI_PREFIX)/lib/libpfm.so src/libevfit.map
# libpfm4 is in the PAPI prefix. The second path is for a link there, or in the module's view.
src_libevfit_la_LDFLAGS = -rpath $(libdir) -version-info 0:0:0 -no-undefined -Wl,-z,now \
	-Wl,--version-script=$(srcdir)/src/libevfit.map \
	-Wl,--enable-new-dtags '-Wl,-rpath,$$ORIGIN/$(PAPI_SUBDIR)/lib:$$ORIGIN/../../../$(PAPI_SUBDIR)/lib'

lib/libevfit.so: src/libevfit.la
	$(AM_V_GEN)cp -P --remove-destination src/.libs/libevfit.so* lib

# One object, in which only the public names can meet a program's own.
lib/libevfit.a: src/libinternal.la | papi/configured
	$(AM_V_GEN)$(CC) -r -nostdlib -o lib/libevfit.o \
		-Wl,--whole-archive src/.libs/libinternal.a -Wl,--no-whole-archive
	$(AM_V_at)$(OBJCOPY) --localize-hidden lib/libevfit.o
	$(AM_V_at)rm -f $@ && $(AR) crs $@ lib/libevfit.o && rm lib/libevfit.o
