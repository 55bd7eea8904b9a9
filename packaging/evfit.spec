# SPDX-License-Identifier: BSD-3-Clause
# rpmbuild takes --without zydis, and --define 'papi_components cuda,nvml'.
%ifarch x86_64
%bcond_without zydis
%else
%bcond_with zydis
%endif

# libpapi and libpfm4 are private: other packages must not come to depend on these copies.
%global __provides_exclude_from ^%{_libdir}/evfit/
%global __requires_exclude ^lib(papi|pfm|sde)\\.so

Name: evfit
Version: 0.1.0
Release: 1%{?dist}
Summary: Hardware counters and memory profiles, through PAPI or a command
License: BSD-3-Clause AND MIT
Source0: evfit-%{version}.tar.gz
Source1: https://icl.utk.edu/projects/papi/downloads/papi-7.2.0.tar.gz
ExclusiveArch: x86_64 aarch64 s390x

BuildRequires: gcc make patch perl-interpreter pkgconfig(libdw) pkgconfig(jansson)
%if %{with zydis}
BuildRequires: zydis-devel >= 4
# libevfit opens it by name, which rpmbuild cannot see.
Requires: zydis >= 4
%endif

%description
evfit is PAPI with a CPU component that fits each perf event to the kernel,
the CPU and the user's privileges. It runs programs that were built for PAPI 5
to 7.2, through "evfit run" or an environment module. Its PAPI is in a private
directory, so the package can be installed beside the distribution's.

%prep
%setup -q

%build
%configure --docdir=%{_docdir}/evfit --with-libdw --with-jansson --with-papi=%{SOURCE1} \
	%{!?with_zydis:--without-zydis} %{?papi_components:--with-papi-components=%{papi_components}}
%make_build

%install
%make_install

%files
%{_bindir}/evfit
%{_includedir}/evfit*.h
%{_libdir}/evfit
%{_libdir}/libevfit.*
%{_libdir}/pkgconfig/evfit.pc
%{_datadir}/bash-completion/completions/evfit
%{_datadir}/modulefiles/evfit
%{_mandir}/man[13]/*evfit*
%doc %{_docdir}/evfit
