#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# A CPU that PAPI has presets for, with its PMU hidden.
export GUEST_CPU=cortex-a57,pmu=off
"${0%/*}/../rig/run-suites" aarch64 <<'EOF'
suite guest/no_pmu
suite live/adapters
suite mem/call_stacks
EOF
