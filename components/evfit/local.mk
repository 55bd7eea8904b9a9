# SPDX-License-Identifier: BSD-3-Clause
# The component. PAPI's own Makefile compiles it, by Rules.evfit.

EXTRA_DIST += components/evfit

$(PAPI_PREFIX)/lib/libpapi.so: $(wildcard $(srcdir)/components/evfit/*.[ch]) \
	components/evfit/Rules.evfit
include_HEADERS += components/evfit/evfit_papi.h
