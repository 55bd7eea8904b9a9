#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# A z15's counter facility, on Linux's cpum_cf driver.
export QEMU_S390_TYPE=8561 QEMU_CPUMF=3,6,2f
"${0%/*}/../rig/run-suites" s390x <<'EOF'
export MACHINE=z15
suite guest/s390_presets
suite guest/s390_command
suite guest/s390_counters
EOF
