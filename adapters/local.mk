# SPDX-License-Identifier: BSD-3-Clause
# A libpapi for each older soname, and the two views of the PAPI prefix that are put in search paths.

adapter_sources = adapters/adapter.h adapters/component_info.c adapters/component_info.h \
	adapters/events.c adapters/version.c adapters/version.h
EXTRA_DIST += $(adapter_sources) adapters/counters.c adapters/.clang-tidy

adapted_versions = $(filter-out $(PAPI_VERSION),$(SERVED_PAPIS))
any_adapter = $(PAPI_PREFIX)/lib/libpapi-any.so
adapters = $(adapted_versions:%=$(PAPI_PREFIX)/lib/libpapi.so.%) $(any_adapter)

# The last version that had the soname, as two arguments.
comma = ,
adapted_version = $(subst .,$(comma),$(patsubst 5,5.7,$(@F:libpapi.so.%=%)))

$(PAPI_PREFIX)/lib/libpapi.so.5 $(any_adapter): adapters/counters.c
$(adapters): $(adapter_sources) components/evfit/core_calls.h | $(PAPI_PREFIX)/lib/libpapi.so
	$(AM_V_CCLD)$(CC) $(AM_CPPFLAGS) $(CPPFLAGS) $(PRODUCT_CFLAGS) $(CFLAGS) $(LDFLAGS) \
		$(if $(filter $(any_adapter),$@),,-D'ADAPTED_VERSION=MINOR_VERSION($(adapted_version))') \
		-fPIC -fvisibility=hidden -shared -Wl,-soname,$(@F) -Wl,-z,now -Wl,-Bsymbolic-functions \
		$(link_flags) '-Wl,-rpath,$$ORIGIN:$$ORIGIN/../../../$(PAPI_SUBDIR)/lib' \
		-o $@ $(filter %.c,$^) $(PAPI_LIBS)

# Both leave out libpfm4, so that other programs keep the system's. Compilers search include/ and
# lib/. The loader searches run/, where a program that opens "libpapi.so" may be of any version.
PAPI_VIEW = lib/evfit/view
in_prefix = ../../papi-$(PAPI_VERSION)

$(PAPI_VIEW)/run/libpapi.so: $(adapters) papi/tools
	$(AM_V_GEN)rm -rf $(PAPI_VIEW) && $(MKDIR_P) $(PAPI_VIEW)/include $(PAPI_VIEW)/lib $(@D)
	$(AM_V_at)cd $(PAPI_VIEW)/include && ln -s $(in_prefix)/include/*.h* .
	$(AM_V_at)cd $(PAPI_VIEW)/lib && ln -s $(addprefix $(in_prefix)/lib/lib,papi.* sde.* evfit.*) .
	$(AM_V_at)cd $(@D) && ln -s $(addprefix $(in_prefix)/lib/lib,papi.so.* sde.so* evfit.so.*) .
	$(AM_V_at)ln -s $(in_prefix)/lib/$(notdir $(any_adapter)) $@

all-local: $(PAPI_VIEW)/run/libpapi.so
