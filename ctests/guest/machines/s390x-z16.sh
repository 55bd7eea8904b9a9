#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# A z16's counter facility, on Linux's cpum_cf driver.
export QEMU_S390_TYPE=3931 QEMU_CPUMF=3,7,2f
"${0%/*}/../rig/run-suites" s390x <<EOF
export MACHINE=z16
suite guest/s390_presets
suite guest/s390_command
suite guest/regions
$("${0%/*}/../rig/ask-simulator" z16-qemu) suite guest/admission
EOF
