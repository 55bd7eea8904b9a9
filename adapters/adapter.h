/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * An adapter is a libpapi with an older soname. It depends on the real one, and defines only the
 * calls that have changed since. All others, such as PAPI_read, go straight to the real one.
 */
#ifndef ADAPTERS_ADAPTER_H
#define ADAPTERS_ADAPTER_H

#include "core_calls.h"

/* papi.h exports what it declares. This is for the calls that it has lost. */
#define EXPORT __attribute__((visibility("default")))

#define MINOR_VERSION(major, minor) PAPI_VERSION_NUMBER(major, minor, 0, 0)

/* Begins a Fortran subroutine, under the four names that compilers may call it by. */
#define FORTRAN(name, NAME, parameters)                                \
	EXPORT void name parameters;                                   \
	EXPORT void name##_ parameters __attribute__((alias(#name)));  \
	EXPORT void name##__ parameters __attribute__((alias(#name))); \
	EXPORT void NAME parameters __attribute__((alias(#name)));     \
	void name parameters

#endif
