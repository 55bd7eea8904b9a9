# SPDX-License-Identifier: BSD-3-Clause
# Installs the libraries, the PAPI prefix, and the files that tell other programs where they are.

pkgconfigdir = $(libdir)/pkgconfig
modulefiledir = $(datadir)/modulefiles/evfit
completiondir = $(datadir)/bash-completion/completions
modulefile = $(modulefiledir)/$(PACKAGE_VERSION)-papi-$(PAPI_VERSION)
installed_papi = $(libdir)/$(PAPI_SUBDIR)
installed_view = $(pkglibdir)/view
# Programs that were linked in one of these prefixes find their soname here.
older_prefixes = $(addprefix papi-,$(filter 7.%,$(adapted_versions)))

EXTRA_DIST += packaging/evfit.pc.in packaging/modulefile.in packaging/spack

# Done at installation, so that `make install prefix=...` holds in these files too.
fill_in = sed -e '/^\# SPDX/d' $(foreach name,prefix bindir libdir includedir mandir pkglibdir \
	installed_papi PACKAGE_VERSION PAPI_VERSION SERVED_PAPIS FAST_AUDIT,-e 's|@$(name)[@]|$($(name))|g')

install-exec-local: all-local
	cd '$(DESTDIR)$(pkglibdir)' 2>/dev/null && rm -rf view $(older_prefixes) || true
	test ! -L '$(DESTDIR)$(installed_papi)' || rm '$(DESTDIR)$(installed_papi)'
	$(MKDIR_P) '$(DESTDIR)$(installed_papi)' '$(DESTDIR)$(pkgconfigdir)'
	cp -P --remove-destination lib/libevfit.* '$(DESTDIR)$(libdir)'
	cp -RP --remove-destination $(PAPI_PREFIX) $(PAPI_VIEW) '$(DESTDIR)$(pkglibdir)'
	for name in $(older_prefixes); do ln -s papi-$(PAPI_VERSION) '$(DESTDIR)$(pkglibdir)'/$$name; done
	$(INSTALL_DATA) $(include_HEADERS:%=$(srcdir)/%) '$(DESTDIR)$(installed_papi)/include'
	ln -s $(addprefix $(in_prefix)/include/,$(notdir $(include_HEADERS))) '$(DESTDIR)$(installed_view)/include'
	$(fill_in) $(srcdir)/packaging/evfit.pc.in >'$(DESTDIR)$(pkgconfigdir)/evfit.pc'
	chmod -R u=rwX,go=rX '$(DESTDIR)$(libdir)'/libevfit.* '$(DESTDIR)$(pkglibdir)' \
		'$(DESTDIR)$(pkgconfigdir)/evfit.pc'

install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(modulefiledir)'
	$(fill_in) $(srcdir)/packaging/modulefile.in >'$(DESTDIR)$(modulefile)'
	chmod 644 '$(DESTDIR)$(modulefile)'

uninstall-local:
	rm -rf '$(DESTDIR)$(installed_papi)' '$(DESTDIR)$(installed_view)'
	rm -f $(older_prefixes:%='$(DESTDIR)$(pkglibdir)/%')
	rm -f '$(DESTDIR)$(libdir)'/libevfit.a '$(DESTDIR)$(libdir)'/libevfit.so* \
		'$(DESTDIR)$(pkgconfigdir)/evfit.pc' '$(DESTDIR)$(modulefile)'
	rmdir '$(DESTDIR)$(pkglibdir)' '$(DESTDIR)$(modulefiledir)' 2>/dev/null || true
