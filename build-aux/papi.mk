# SPDX-License-Identifier: BSD-3-Clause
# Builds PAPI twice over: with evfit in the CPU seat and, on demand, as its makers ship it.

# lib/ in the build tree is laid out as $(libdir) will be, so the same run paths serve both.
PAPI_SUBDIR = evfit/papi-$(PAPI_VERSION)
PAPI_PREFIX = lib/$(PAPI_SUBDIR)
STOCK_PAPI_PREFIX = papi-stock/prefix

papi_scripts = build-aux/papi-source build-aux/papi-configure build-aux/fortran-headers
EXTRA_DIST += $(papi_scripts) build-aux/papi-tree.mk

configure_papi = CC='$(PAPI_CC)' AR='$(AR)' CFLAGS='$(PAPI_CFLAGS)' \
	$(srcdir)/build-aux/papi-configure '$(PAPI_SOURCE)'
hush = $(if $(AM_V_at),>/dev/null)
papi_tree_flags = $(if $(AM_V_at),-s) --no-print-directory \
	-f $(abs_srcdir)/build-aux/papi-tree.mk PAPI_CFLAGS='$(PAPI_CFLAGS)' \
	LINK_FLAGS='$(CFLAGS) $(LDFLAGS)'
in_papi = -C papi/src $(papi_tree_flags) OUT=$(abs_builddir)/$(PAPI_PREFIX) \
	EVFIT_LIBDIR=$(abs_builddir)/lib EVFIT_RPATH= EVFIT_CC='$(CC)' \
	EVFIT_CFLAGS='$(CPPFLAGS) $(WARN_CFLAGS) $(CFLAGS)'
in_stock_papi = -C papi-stock/src $(papi_tree_flags) OUT=$(abs_builddir)/$(STOCK_PAPI_PREFIX)

# Variables on our command line, such as TESTS or CFLAGS, mean something else to PAPI's makefiles.
papi/% papi-stock/% $(PAPI_PREFIX)/%: MAKEOVERRIDES =

papi/configured: papi.settings
	$(AM_V_GEN)rm -rf lib/evfit
	$(AM_V_at)$(configure_papi) papi '$(PAPI_COMPONENTS) evfit' $(PAPI_HOST)
	$(AM_V_at)$(MAKE) $(in_papi) out-headers
	$(AM_V_at)touch $@

$(PAPI_PREFIX)/lib/libpfm.so: papi/configured
	$(AM_V_GEN)$(MAKE) $(in_papi) out-libpfm

$(PAPI_PREFIX)/lib/libevfit.so: lib/libevfit.so
	$(AM_V_GEN)for file in lib/libevfit.so*; do ln -sf ../../../$${file#lib/} $(@D); done

$(PAPI_PREFIX)/lib/libpapi.so: $(PAPI_PREFIX)/lib/libevfit.so lib/libevfit.a
	$(AM_V_GEN)$(MAKE) $(in_papi) out-libpapi $(hush)

papi/tools: papi/configured | $(PAPI_PREFIX)/lib/libpapi.so
	$(AM_V_GEN)$(MAKE) $(in_papi) out-tools
	$(AM_V_at)touch $@

papi/ctests: papi/tools
	$(AM_V_GEN)$(MAKE) $(in_papi) out-ctests
	$(AM_V_at)touch $@

papi-stock/built: papi.settings
	$(AM_V_GEN)$(configure_papi) papi-stock sde $(PAPI_HOST)
	$(AM_V_at)$(MAKE) $(in_stock_papi) out-headers out-libpfm
	$(AM_V_at)$(MAKE) $(in_stock_papi) out-libpapi $(hush)
	$(AM_V_at)$(MAKE) $(in_stock_papi) out-tools
	$(AM_V_at)touch $@

BUILT_SOURCES += papi/configured
all-local: papi/tools $(PAPI_PREFIX)/lib/libpapi.so

.PHONY: stock-papi papi-ctests clean-papi
stock-papi: papi-stock/built
papi-ctests: papi/ctests

clean-local: clean-papi
clean-papi:
	rm -rf papi papi-stock lib

DISTCLEANFILES += papi.settings
