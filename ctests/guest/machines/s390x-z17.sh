#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# A z17, which is newer than the kernel: sysfs names none of its extended counters.
export QEMU_S390_TYPE=9175 QEMU_CPUMF=3,8,2f
"${0%/*}/../rig/run-suites" s390x <<'EOF'
export MACHINE=z17
suite guest/s390_presets
suite guest/s390_command
EOF
