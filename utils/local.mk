# SPDX-License-Identifier: BSD-3-Clause
# The evfit command.

EXTRA_PROGRAMS += utils/evfit
utils_evfit_SOURCES = \
	utils/child.c utils/child.h utils/commands.h utils/installation.c utils/installation.h \
	utils/main.c utils/message.c utils/message.h utils/terminal.c utils/terminal.h
utils_evfit_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/utils \
	-DBINDIR_TO_LIBDIR='"$(shell realpath -ms --relative-to='$(bindir)' '$(libdir)')"'
utils_evfit_CFLAGS = $(PRODUCT_CFLAGS)
# DT_RPATH, so that a stock libpapi in LD_LIBRARY_PATH cannot take the place of ours.
utils_evfit_LDFLAGS = $(COMMAND_LINK_FLAGS) -Wl,--disable-new-dtags
utils_evfit_LDADD = $(PAPI_LIBS) $(EVFIT_LIBS)
