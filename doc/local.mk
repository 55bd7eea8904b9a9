# SPDX-License-Identifier: BSD-3-Clause
# The manual, man pages and examples.

dist_doc_DATA += $(wildcard $(srcdir)/README.md $(srcdir)/doc/*.md)

devdocdir = $(docdir)/dev
dist_devdoc_DATA = $(wildcard $(srcdir)/doc/dev/*.md)

imagesdir = $(docdir)/img
dist_images_DATA = doc/img/report.png

examplesdir = $(docdir)/examples
dist_examples_DATA = \
	doc/examples/Makefile \
	doc/examples/example.h \
	doc/examples/faults_fortran.F90 \
	doc/examples/faults_mpi.c \
	doc/examples/faults_openmp.c \
	doc/examples/lookup.c \
	doc/examples/regions.c \
	doc/examples/triad.c

# What ./bootstrap demo runs.
EXTRA_PROGRAMS += doc/examples/lookup doc/examples/triad
doc_examples_lookup_CFLAGS = $(AM_CFLAGS) -g
doc_examples_triad_LDADD = $(PAPI_LIBS) $(EVFIT_LIBS)

dist_man1_MANS = doc/man/evfit.1
dist_man3_MANS = $(wildcard $(srcdir)/doc/man/*.3)

# A page describes a family of calls. Its NAME section lists them, and each gets a link to it.
man3_names = sed -n '/^\.SH NAME/,/\\-/{/^\.SH/d;s/\\-.*//;s/,//g;p}'

install-data-hook:
	for page in $(dist_man3_MANS); do \
		for name in $$($(man3_names) $$page); do \
			test $$name.3 = $${page##*/} || \
				ln -sf $${page##*/} '$(DESTDIR)$(man3dir)'/$$name.3 || exit; \
		done; \
	done

uninstall-hook:
	for name in $$($(man3_names) $(dist_man3_MANS)); do rm -f '$(DESTDIR)$(man3dir)'/$$name.3; done
