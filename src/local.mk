# SPDX-License-Identifier: BSD-3-Clause
# The sources of libevfit. Each folder includes only those above it.

include_HEADERS += src/evfit.h
noinst_HEADERS += src/evfit_private.h
EXTRA_DIST += src/libevfit.map

src_libinternal_la_SOURCES =

include src/base/local.mk
include src/machine/local.mk
include src/event/local.mk
include src/policy/local.mk
include src/ring/local.mk
include src/count/local.mk
include src/access/local.mk
include src/sample/local.mk
include src/catalog/local.mk
