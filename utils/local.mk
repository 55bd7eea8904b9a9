# SPDX-License-Identifier: BSD-3-Clause
# The evfit command.

papi_inspection = utils/run/messages.h \
	utils/run/papi_file.c utils/run/papi_file.h utils/run/papi_search.c utils/run/papi_search.h

bin_PROGRAMS += utils/evfit
utils_evfit_SOURCES = \
	utils/catalog.c utils/catalog.h utils/metric_view.c utils/metric_view.h \
	utils/child.c utils/child.h utils/commands.h \
	utils/explain.c utils/installation.c utils/installation.h \
	utils/list.c utils/main.c utils/message.c utils/message.h utils/refusal.c utils/refusal.h \
	utils/relay.c utils/relay.h utils/spelling.c utils/spelling.h utils/suggest.c utils/suggest.h \
	utils/terminal.c utils/terminal.h utils/words.c utils/words.h \
	utils/doctor/diagnosis.c utils/doctor/diagnosis.h utils/doctor/doctor.c \
	utils/doctor/findings.c utils/doctor/findings.h \
	utils/doctor/system_papi.c utils/doctor/system_papi.h \
	$(papi_inspection) utils/run/launch.c utils/run/launch.h utils/run/run.c
utils_evfit_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/utils \
	-DBINDIR_TO_LIBDIR='"$(shell realpath -ms --relative-to='$(bindir)' '$(libdir)')"'
utils_evfit_CFLAGS = $(PRODUCT_CFLAGS)
# DT_RPATH, so that another libevfit or libpfm4 in LD_LIBRARY_PATH cannot take the place of ours.
utils_evfit_LDFLAGS = $(COMMAND_LINK_FLAGS) -Wl,--disable-new-dtags
utils_evfit_LDADD = src/libcommon.la $(EVFIT_LIBS)

# What is loaded into other people's programs takes no sanitizer.
link_preload = $(AM_V_CCLD)$(CC) -D_GNU_SOURCE -I. -I$(srcdir)/src $(CPPFLAGS) $(PRODUCT_CFLAGS) \
	$(filter-out -fsanitize% --coverage,$(CFLAGS) $(LDFLAGS)) -fPIC -shared -Wl,-z,defs -o $@ \
	$(filter %.c,$^) $(LIBS)
redirector = utils/run/redirect.c utils/run/static_tls.c utils/run/static_tls.h
preloaddir = $(pkglibdir)
preload_DATA = lib/evfit/libevfit-run.so
EXTRA_DIST += $(redirector)

lib/evfit/libevfit-run.so: $(redirector) $(papi_inspection) utils/elf_file.c utils/elf_file.h \
		src/base/rank.c src/base/rank.h src/base/text.c src/base/text.h config.h papi/configured
	$(link_preload) -I$(srcdir)/utils -fvisibility=hidden

utils_evfit_SOURCES += utils/run/reporting.c utils/run/reporting.h

dist_completion_DATA = utils/completion/evfit

include utils/stat/local.mk
include utils/mem/local.mk
