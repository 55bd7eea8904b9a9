# SPDX-License-Identifier: BSD-3-Clause
# EVFIT_PAPI_COMPONENTS: sets PAPI_COMPONENTS to those that are built beside PAPI's fixed ones.
AC_DEFUN([EVFIT_PAPI_COMPONENTS], [
AC_ARG_WITH([papi-components], [AS_HELP_STRING([--with-papi-components=LIST],
	[more of PAPI's components, such as "cuda nvml"; "no" leaves out the default ones])])

# These need no outside library; components/evfit/deferred.c keeps them from slowing the start.
# Not appio, which replaces the program's read() and write(), nor mx, which runs a vendor's tool.
evfit_defaults="coretemp infiniband io lustre net stealtime"
AS_CASE([$host_cpu],
	[x86_64|i?86], [evfit_defaults="$evfit_defaults powercap rapl topdown"],
	[powerpc*], [evfit_defaults="$evfit_defaults powercap_ppc sensors_ppc"])
AS_CASE([$with_papi_components],
	[yes], [with_papi_components=],
	[no], [with_papi_components= evfit_defaults=])

evfit_offered=$("$srcdir/build-aux/papi-source" components "$PAPI_SOURCE" | xargs)
evfit_wanted=$(echo "$with_papi_components" | tr , ' ')
for evfit_name in $evfit_defaults; do
	AS_CASE([" $evfit_offered "], [*" $evfit_name "*], [evfit_wanted="$evfit_wanted $evfit_name"])
done

# Debian's libpapi exports sde's entry points, and its tools need them.
PAPI_COMPONENTS=sde
for evfit_name in $evfit_wanted; do
	AS_CASE([" perf_event perf_event_uncore $PAPI_COMPONENTS evfit sysdetect "],
		[*" $evfit_name "*], [continue])
	AS_CASE([" $evfit_offered "],
		[*" $evfit_name "*], [PAPI_COMPONENTS="$PAPI_COMPONENTS $evfit_name"],
		[AC_MSG_ERROR([PAPI $PAPI_VERSION has no component named $evfit_name. It has: $evfit_offered])])
done
AC_DEFINE_UNQUOTED([EVFIT_PAPI_COMPONENT_NAMES],
	["perf_event perf_event_uncore $PAPI_COMPONENTS evfit sysdetect"], [The components in this build.])
])

# EVFIT_PAPI_ADAPTERS: which other sonames are served, and how programs can be led to them.
AC_DEFUN([EVFIT_PAPI_ADAPTERS], [
# An older core lacks 7.2's constants and structures.
AS_CASE([$PAPI_VERSION],
	[7.0|7.1], [SERVED_PAPIS="5 6.0 7.0 7.1"],
	[7.2], [SERVED_PAPIS="5 6.0 7.0 7.1 7.2"],
	[SERVED_PAPIS="5 6.0 7.0 7.1 7.2 $PAPI_VERSION"])
AC_SUBST([SERVED_PAPIS])
AC_DEFINE_UNQUOTED([EVFIT_SERVED_PAPIS], ["$SERVED_PAPIS"], [The versions in the sonames that are served.])

# Version 2 of the interface came with the fix for its cost, in glibc 2.35 and in backports.
AC_CACHE_CHECK([whether LD_AUDIT leaves programs their speed], [evfit_cv_fast_audit],
	[AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#define _GNU_SOURCE
#include <link.h>
_Static_assert(LAV_CURRENT >= 2, "");]])], [evfit_cv_fast_audit=yes], [evfit_cv_fast_audit=no])])
AS_IF([test $evfit_cv_fast_audit = yes], [FAST_AUDIT=1], [FAST_AUDIT=0])
AC_SUBST([FAST_AUDIT])
AC_DEFINE_UNQUOTED([HAVE_FAST_AUDIT], [$FAST_AUDIT], [1 if LD_AUDIT does not slow calls, else 0.])
])

# EVFIT_PAPI: chooses PAPI's source and records how it is to be configured.
AC_DEFUN([EVFIT_PAPI], [
AC_ARG_WITH([papi], [AS_HELP_STRING([--with-papi=7.0|7.1|7.2|TARBALL|DIR],
	[PAPI's source (default: 7.2, which also runs programs built for older versions)])])
AC_ARG_ENABLE([untested-papi], [AS_HELP_STRING([--enable-untested-papi],
	[accept the source of a PAPI that is newer than any that evfit was tested with])])
AC_ARG_VAR([PAPI_CFLAGS], [C flags for PAPI's and libpfm4's own files (default: CFLAGS, less
	warnings, sanitizers and coverage)])

AS_CASE([$with_papi],
	[no], [AC_MSG_ERROR([evfit cannot be built without PAPI])],
	[yes|''], [with_papi=newest])
PAPI_SOURCE=$("$srcdir/build-aux/papi-source" find "$with_papi") &&
PAPI_VERSION=$("$srcdir/build-aux/papi-source" version "$PAPI_SOURCE") ||
	AC_MSG_ERROR([no usable source of PAPI])
"$srcdir/build-aux/papi-source" is-tested "$PAPI_VERSION" || test "$enable_untested_papi" = yes ||
	AC_MSG_ERROR([evfit has not been tested with PAPI $PAPI_VERSION. To try it, add --enable-untested-papi])

EVFIT_PAPI_COMPONENTS
EVFIT_PAPI_ADAPTERS

AS_IF([test -z "$PAPI_CFLAGS"], [
	for evfit_flag in $CFLAGS; do
		AS_CASE([$evfit_flag],
			[-Wp,*|-Wa,*], [],
			[-W*|-f*sanitize*|--coverage], [continue])
		PAPI_CFLAGS="$PAPI_CFLAGS $evfit_flag"
	done
])

# PAPI is not C23, and its configure misjudges the machine where these are errors, as they are from
# GCC 14 and Clang 16. They go with the compiler's name, which all of PAPI's makefiles take.
PAPI_CC=$CC
evfit_saved_cflags=$CFLAGS
for evfit_flag in -std=gnu11 -Wno-error=implicit-int -Wno-error=implicit-function-declaration \
	-Wno-error=int-conversion -Wno-error=incompatible-pointer-types \
	-Wno-error=incompatible-function-pointer-types; do
	CFLAGS="-Werror $evfit_flag"
	AC_COMPILE_IFELSE([AC_LANG_SOURCE([int evfit_probe;])], [PAPI_CC="$PAPI_CC $evfit_flag"])
done
CFLAGS=$evfit_saved_cflags

AS_IF([test "$cross_compiling" = yes], [PAPI_HOST=$host_alias])

AC_SUBST([PAPI_SOURCE])
AC_SUBST([PAPI_VERSION])
AC_SUBST([PAPI_COMPONENTS])
AC_SUBST([PAPI_HOST])
AC_SUBST([PAPI_CC])
AC_DEFINE_UNQUOTED([EVFIT_PAPI_VERSION], ["$PAPI_VERSION"], [The minor version of PAPI in this build.])

# PAPI is unpacked and configured again only when this text changes.
AC_CONFIG_COMMANDS([papi.settings], [
	test "$(cat papi.settings 2>/dev/null)" = "$evfit_papi" || AS_ECHO(["$evfit_papi"]) >papi.settings
], [evfit_papi='$PAPI_SOURCE; $PAPI_COMPONENTS; $PAPI_HOST; $PAPI_CC; $PAPI_CFLAGS'])
])
