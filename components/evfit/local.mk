# SPDX-License-Identifier: BSD-3-Clause
# The component. PAPI's own Makefile compiles it, by Rules.evfit.

# By name: a whole directory would bring its twin in the build tree along.
EXTRA_DIST += $(wildcard $(srcdir)/components/evfit/*.[ch]) components/evfit/Rules.evfit

$(PAPI_PREFIX)/lib/libpapi.so: $(wildcard $(srcdir)/components/evfit/*.[ch]) \
	components/evfit/Rules.evfit
include_HEADERS += components/evfit/evfit_papi.h
