# SPDX-License-Identifier: BSD-3-Clause
# EVFIT_PAPI: chooses PAPI's source and records how it is to be configured.
AC_DEFUN([EVFIT_PAPI], [
AC_ARG_WITH([papi], [AS_HELP_STRING([--with-papi=7.0|7.2|TARBALL|DIR],
	[PAPI's source (default: the installed PAPI's version, else the newest to be had)])])
AC_ARG_WITH([papi-components], [AS_HELP_STRING([--with-papi-components=LIST],
	[more of PAPI's components, such as "rapl net"])])
AC_ARG_VAR([PAPI_CFLAGS], [C flags for PAPI's and libpfm4's own files (default: CFLAGS, less
	warnings, sanitizers and coverage)])

AS_CASE([$with_papi],
	[no], [AC_MSG_ERROR([evfit cannot be built without PAPI])],
	[yes|''], [with_papi=auto])
PAPI_SOURCE=$("$srcdir/build-aux/papi-source" find "$with_papi") &&
PAPI_VERSION=$("$srcdir/build-aux/papi-source" version "$PAPI_SOURCE") ||
	AC_MSG_ERROR([no usable source of PAPI])

AS_CASE([$with_papi_components], [yes|no], [with_papi_components=])
# Debian's libpapi exports sde's entry points, and its tools need them.
PAPI_COMPONENTS=sde
for evfit_name in $(echo "$with_papi_components" | tr , ' '); do
	AS_CASE([" perf_event perf_event_uncore $PAPI_COMPONENTS evfit sysdetect "],
		[*" $evfit_name "*], [continue])
	"$srcdir/build-aux/papi-source" has-component "$PAPI_SOURCE" "$evfit_name" ||
		AC_MSG_ERROR([PAPI $PAPI_VERSION has no component named $evfit_name])
	PAPI_COMPONENTS="$PAPI_COMPONENTS $evfit_name"
done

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
