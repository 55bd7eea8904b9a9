#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Linux 6.12's Intel driver, with PEBS.
export GUEST_KERNEL=6.12 GUEST_CPU=Skylake-Server QEMU_X86_PMU=1
"${0%/*}/../rig/run-suites" x86_64 <<EOF
MACHINE=intel suite guest/x86_precise
suite guest/x86_reads
suite guest/paranoid
$("${0%/*}/../rig/ask-simulator" skylake) suite guest/admission
EOF
