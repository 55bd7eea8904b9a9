#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# A CPU that libpfm4 and PAPI know, on Linux 6.1.
export GUEST_CPU=cortex-a57
"${0%/*}/../rig/run-suites" aarch64 <<'EOF'
suite guest/arm_counts
suite guest/arm_reads
suite guest/paranoid
suite guest/regions
EOF
