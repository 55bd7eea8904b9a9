#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# A z13's counter facility, on Linux's cpum_cf driver.
export QEMU_S390_TYPE=2964 QEMU_CPUMF=1,4,2f
"${0%/*}/../rig/run-suites" s390x <<EOF
export MACHINE=z13
suite guest/s390_presets
suite guest/s390_command
$("${0%/*}/../rig/ask-simulator" z16-qemu cfvn=1 csvn=4) suite guest/admission
EOF
