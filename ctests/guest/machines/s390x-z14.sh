#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# A z14's counter facility, on Linux's cpum_cf driver.
export QEMU_S390_TYPE=3906 QEMU_CPUMF=3,5,2f
"${0%/*}/../rig/run-suites" s390x <<'EOF'
export MACHINE=z14
suite guest/s390_presets
suite guest/s390_command
EOF
