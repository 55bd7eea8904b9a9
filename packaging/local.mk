# SPDX-License-Identifier: BSD-3-Clause
# Installs the libraries, the PAPI prefix, and the files that tell other programs where they are.

pkgconfigdir = $(libdir)/pkgconfig
modulefiledir = $(datadir)/modulefiles/evfit
completiondir = $(datadir)/bash-completion/completions
modulefile = $(modulefiledir)/$(PACKAGE_VERSION)-papi-$(PAPI_VERSION)
installed_papi = $(libdir)/$(PAPI_SUBDIR)

EXTRA_DIST += packaging/evfit.pc.in packaging/modulefile.in packaging/spack

# Done at installation, so that `make install prefix=...` holds in these files too.
fill_in = sed -e '/^\# SPDX/d' $(foreach name,prefix bindir libdir includedir mandir installed_papi \
	PACKAGE_VERSION PAPI_VERSION,-e 's|@$(name)[@]|$($(name))|g')

install-exec-local: all-local
	$(MKDIR_P) '$(DESTDIR)$(installed_papi)' '$(DESTDIR)$(pkgconfigdir)'
	cp -P --remove-destination lib/libevfit.* '$(DESTDIR)$(libdir)'
	cp -RP --remove-destination $(PAPI_PREFIX)/. '$(DESTDIR)$(installed_papi)'
	$(INSTALL_DATA) $(include_HEADERS:%=$(srcdir)/%) '$(DESTDIR)$(installed_papi)/include'
	$(fill_in) $(srcdir)/packaging/evfit.pc.in >'$(DESTDIR)$(pkgconfigdir)/evfit.pc'
	chmod -R u=rwX,go=rX '$(DESTDIR)$(libdir)'/libevfit.* '$(DESTDIR)$(installed_papi)' \
		'$(DESTDIR)$(pkgconfigdir)/evfit.pc'

install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(modulefiledir)'
	$(fill_in) $(srcdir)/packaging/modulefile.in >'$(DESTDIR)$(modulefile)'
	chmod 644 '$(DESTDIR)$(modulefile)'

uninstall-local:
	rm -rf '$(DESTDIR)$(installed_papi)'
	rm -f '$(DESTDIR)$(libdir)'/libevfit.a '$(DESTDIR)$(libdir)'/libevfit.so* \
		'$(DESTDIR)$(pkgconfigdir)/evfit.pc' '$(DESTDIR)$(modulefile)'
	rmdir '$(DESTDIR)$(pkglibdir)' '$(DESTDIR)$(modulefiledir)' 2>/dev/null || true
