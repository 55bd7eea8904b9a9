#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Linux 6.1 without a PMU.
export GUEST_KERNEL=6.1 GUEST_CPU=Skylake-Server
"${0%/*}/../rig/run-suites" x86_64 <<'EOF'
suite mem/in_guest x86_64
suite live/time_samples
EOF
