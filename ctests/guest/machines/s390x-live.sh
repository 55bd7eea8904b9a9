#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# The live tests, big-endian and with a PMU. The guest's clock follows its instructions, so the
# host's load does not show. s390x-no-cpumf.sh has the cases that need two CPUs or no PMU.
export QEMU_S390_TYPE=8561 QEMU_CPUMF=3,6,2f GUEST_SHIFT=2 GUEST_SECONDS=3600
"${0%/*}/../rig/run-suites" s390x <<'END'
for program in /ctests/live/* /ctests/access/*; do suite "$program"; done
END
