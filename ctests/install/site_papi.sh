# SPDX-License-Identifier: BSD-3-Clause
# A site's own build of PAPI, as doc/install.md describes it, on the evfit in $scratch/prefix.
# shellcheck shell=bash

site=$(realpath .)/site

a_site_builds_its_own_papi() {
	PAPI_EVFIT_ROOT=$(realpath prefix)
	export PAPI_EVFIT_ROOT
	"$EVFIT_SRCDIR/build-aux/papi-source" unpack "$EVFIT_PAPI_SOURCE" site-source
	cp -R site-source site-original
	# PAPI's makefiles need CC to be one word.
	mock site-cc "exec $CC \"\$@\""
	CC=$PWD/mocks/site-cc
	cd site-source/src || return
	ln -s "$EVFIT_SRCDIR/components/evfit" components/evfit
	./configure --prefix="$site" --with-components="evfit rapl" --with-tests=no
	make
	# libpfm4 would otherwise rewrite the machine's ld.so.cache.
	make install LDCONFIG=true
	assert_equal "$(diff -rq ../../site-original .. | grep -v '^Only in \.\.\(/src\|:\)' || true)" ""
}

the_sites_papi_has_evfit_and_rapl() {
	rm -rf site-source
	assert_equal "$(component_names "$site")" "perf_event perf_event_uncore evfit rapl sysdetect"
	assert_counts "$site/bin/papi_command_line"
}

the_sites_shared_library_counts() {
	$CC -I"$site/include" -Iprefix/include prefix/share/doc/evfit/examples/triad.c \
		-L"$site/lib" -Lprefix/lib -Wl,-rpath,"$site/lib:$PWD/prefix/lib" -lpapi -levfit -o site-triad
	assert_equal "$(loaded site-triad libpfm)" "$(realpath "$site/lib/libpfm.so")"
	assert_triad "$(./site-triad 2>&1)"
}
