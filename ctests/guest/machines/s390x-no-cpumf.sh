#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# A virtual machine without the counter facility; the unit tests, big-endian.
export GUEST_CPUS=2
"${0%/*}/../rig/run-suites" s390x <<'EOF'
suite guest/no_pmu
suite mem/files
suite mem/recording
suite mem/in_guest
for program in /ctests/unit/*; do suite "$program"; done
EOF
