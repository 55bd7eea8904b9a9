# SPDX-License-Identifier: BSD-3-Clause
# EVFIT_ZYDIS
# Finds Zydis 4, which an x86-64 host needs. libevfit loads it on demand, by ZYDIS_SONAME.
AC_DEFUN([EVFIT_ZYDIS], [
EVFIT_OPTIONAL_LIBRARY([zydis], [Zydis/Zydis.h], [ZydisDecoderDecodeFull], [-lZydis],
	[time samples on x86-64])
AS_IF([test $evfit_found = yes], [
	AC_MSG_CHECKING([for the soname of Zydis])
	evfit_saved_libs=$LIBS
	LIBS="-lZydis $LIBS"
	AC_LINK_IFELSE([AC_LANG_CALL([], [ZydisGetVersion])],
		[evfit_soname=$($OBJDUMP -p conftest$EXEEXT | $AWK '/NEEDED.*libZydis/ { print $NF }')])
	LIBS=$evfit_saved_libs
	AC_MSG_RESULT([$evfit_soname])
	AS_IF([test -z "$evfit_soname"],
		[AC_MSG_ERROR([Zydis is a static library here: build it with -DZYDIS_BUILD_SHARED_LIB=ON])])
	AC_DEFINE_UNQUOTED([ZYDIS_SONAME], ["$evfit_soname"], [The name by which Zydis is loaded.])
], [test "$host_cpu" = x86_64 && test "$with_zydis" != no], [
	AC_MSG_ERROR([Zydis 4 is missing, and without it evfit cannot tell which data costs the time.
Install it (libzydis-dev, or zydis-devel), or configure with --without-zydis.])
])
])
