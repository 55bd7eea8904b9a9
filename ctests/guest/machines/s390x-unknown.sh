#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# A later machine than any that evfit knows.
export QEMU_S390_TYPE=9999 QEMU_CPUMF=3,9,2f
"${0%/*}/../rig/run-suites" s390x <<'EOF'
MACHINE=unknown suite guest/s390_presets
EOF
