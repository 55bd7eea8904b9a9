# SPDX-License-Identifier: BSD-3-Clause
# EVFIT_OPTIONAL_LIBRARY(NAME, HEADER, FUNCTION, LIBS, FEATURE)
# Adds --with-NAME and sets NAME_LIBS and HAVE_NAME (a macro and a conditional). It links a program
# rather than ask pkg-config, which would offer the build machine's library to a cross build.
AC_DEFUN([EVFIT_OPTIONAL_LIBRARY], [
m4_pushdef([NAME], AS_TR_CPP([$1]))
AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [do without $5 (default: use $1 if found)])])
evfit_found=no
AS_IF([test "$AS_TR_SH([with_$1])" != no], [
	AC_MSG_CHECKING([for $1])
	evfit_saved_libs=$LIBS
	LIBS="$4 $LIBS"
	AC_LINK_IFELSE([AC_LANG_PROGRAM([[
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <$2>]], [[void *volatile function = (void *)$3; return !function;]])], [evfit_found=yes])
	LIBS=$evfit_saved_libs
	AC_MSG_RESULT([$evfit_found])
])
AS_IF([test $evfit_found = yes], [
	AC_DEFINE([HAVE_]NAME, [1], [Define to 1 if $1 is used.])
	AC_SUBST(NAME[_LIBS], ["$4"])
], [test "$AS_TR_SH([with_$1])" = yes], [AC_MSG_ERROR([--with-$1 was given, but $1 is missing])])
AM_CONDITIONAL([HAVE_]NAME, [test $evfit_found = yes])
evfit_optional="$evfit_optional
  m4_format([%-11s], [$1]) $evfit_found ($5)"
m4_popdef([NAME])
])
