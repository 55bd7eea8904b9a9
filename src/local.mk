# SPDX-License-Identifier: BSD-3-Clause
# The sources of libevfit.

src_libinternal_la_SOURCES =
