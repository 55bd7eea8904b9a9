#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Linux 6.1's AMD drivers, with IBS.
export GUEST_KERNEL=6.1 GUEST_CPU=EPYC-Rome QEMU_X86_PMU=1
"${0%/*}/../rig/run-suites" x86_64 <<EOF
MACHINE=amd-cpu-ibs suite guest/x86_precise
suite guest/x86_reads
suite guest/paranoid
$("${0%/*}/../rig/ask-simulator" zen3-cpu-ibs) suite guest/admission
EOF
