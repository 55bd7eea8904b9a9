# SPDX-License-Identifier: BSD-3-Clause
# Finds the compiler, PAPI's source and the optional libraries.
AC_PREREQ([2.69])
AC_INIT([evfit], [0.1.0])
AC_CONFIG_SRCDIR([components/evfit/Rules.evfit])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
# PAPI's makefiles need GNU make, so ours may use it too.
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_CANONICAL_HOST
AS_CASE([$host_os], [linux*], [], [AC_MSG_ERROR([evfit needs Linux])])
AC_PROG_CC
# Packagers' default. Neither objcopy nor the linker's --wrap can work on such objects.
AS_CASE([" $CFLAGS"], [*" -flto"*], [CFLAGS="$CFLAGS -fno-lto"])
AC_PROG_AWK
AC_PROG_LN_S
AC_CHECK_TOOL([OBJCOPY], [objcopy])
AS_IF([test -z "$OBJCOPY"], [AC_MSG_ERROR([objcopy is missing: install binutils])])
# libevfit.a is made from the shared library's objects, so nothing is compiled twice.
LT_INIT([disable-static])
AS_IF([test "$enable_shared" != yes], [AC_MSG_ERROR([evfit cannot be built without shared libraries])])

# Apart from libc before glibc 2.34.
AC_SEARCH_LIBS([dlsym], [dl])

EVFIT_PAPI

EVFIT_ZYDIS
EVFIT_OPTIONAL_LIBRARY([libdw], [elfutils/libdwfl.h], [dwfl_begin], [-ldw -lelf],
	[source lines in memory reports])
EVFIT_OPTIONAL_LIBRARY([jansson], [jansson.h], [json_loadf], [-ljansson],
	[reading EVFIT_REPORT files])
EVFIT_OPTIONAL_LIBRARY([cmocka], [cmocka.h], [_cmocka_run_group_tests], [-lcmocka],
	[the tests])

AC_ARG_ENABLE([werror],
	[AS_HELP_STRING([--enable-werror], [fail on any warning in the product's own source])])
WARN_CFLAGS="-Wall -Wextra"
AS_IF([test "$enable_werror" = yes], [WARN_CFLAGS="$WARN_CFLAGS -Wconversion -Werror"])
AC_SUBST([WARN_CFLAGS])

AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AC_MSG_NOTICE([evfit $PACKAGE_VERSION for $host
  prefix      $prefix
  PAPI        $PAPI_VERSION, from $PAPI_SOURCE
  components  perf_event (evfit) perf_event_uncore $PAPI_COMPONENTS evfit sysdetect$evfit_optional])
