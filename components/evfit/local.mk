# SPDX-License-Identifier: BSD-3-Clause
# The component. PAPI's own Makefile compiles it, by Rules.evfit.

# By name: a whole directory would bring its twin in the build tree along.
component_files = $(wildcard $(srcdir)/components/evfit/*.[ch] $(srcdir)/components/evfit/patches/*) \
	components/evfit/Rules.evfit
EXTRA_DIST += $(component_files)

$(PAPI_PREFIX)/lib/libpapi.so: $(component_files)
papi/tools: $(shell grep -l '^+++ b/utils/' $(srcdir)/components/evfit/patches/*.patch)
include_HEADERS += components/evfit/evfit_papi.h
