#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# A CPU that libpfm4 does not know, with 64-bit counters, on Linux 6.12.
export GUEST_KERNEL=6.12 GUEST_CPU=max,pauth=off,sve=off
"${0%/*}/../rig/run-suites" aarch64 <<'EOF'
suite guest/arm_counts
suite guest/arm_reads
suite access/one_page
suite access/single_step
EOF
