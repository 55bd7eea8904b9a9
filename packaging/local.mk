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

EXTRA_DIST += packaging/evfit.pc.in packaging/modulefile.in packaging/spack packaging/debian \
	packaging/evfit.spec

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

# Both build from the release tarball, and leave the package in packages/. Their builds are their own.
.PHONY: deb rpm clean-packages
deb rpm: MAKEOVERRIDES =
deb: dist
	rm -rf packages/$(distdir) && $(MKDIR_P) packages && tar -xf $(distdir).tar.gz -C packages
	cd packages/$(distdir) && cp -R packaging/debian . && PAPI_SOURCE='$(PAPI_SOURCE)' \
		env -u MAKEFLAGS -u MAKELEVEL DEB_BUILD_OPTIONS="nocheck $$DEB_BUILD_OPTIONS" \
		dpkg-buildpackage --build=binary --no-sign --build-profiles=nocheck
	rm -rf packages/$(distdir)

rpm: dist
	$(MKDIR_P) packages/rpm/SOURCES && cp $(distdir).tar.gz packages/rpm/SOURCES
	cp '$(PAPI_SOURCE)' packages/rpm/SOURCES/papi-$(PAPI_VERSION).0.tar.gz
	env -u MAKEFLAGS -u MAKELEVEL rpmbuild -bb --define '_topdir $(abs_builddir)/packages/rpm' \
		$(RPMBUILD_FLAGS) $(srcdir)/packaging/evfit.spec
	mv packages/rpm/RPMS/*/*.rpm packages && rm -rf packages/rpm

clean-local: clean-packages
clean-packages:
	rm -rf packages
