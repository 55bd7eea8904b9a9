# SPDX-License-Identifier: BSD-3-Clause
# The file in which a process says what it really measured.

src_libinternal_la_SOURCES += src/report/run_report.c src/report/run_report.h
