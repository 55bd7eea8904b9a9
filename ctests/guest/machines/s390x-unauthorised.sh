#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# A z16 partition that may use only the basic counter set.
export QEMU_S390_TYPE=3931 QEMU_CPUMF=3,7,02
"${0%/*}/../rig/run-suites" s390x <<EOF
MACHINE=unauthorised suite guest/s390_presets
$("${0%/*}/../rig/ask-simulator" z16-qemu authorization=0002) suite guest/admission
EOF
