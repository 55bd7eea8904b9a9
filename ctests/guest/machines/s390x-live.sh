#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# The live tests, big-endian. The guest's clock follows its instructions, so the host's load cannot
# change a result. s390x-no-cpumf.sh has the cases that need two CPUs.
export GUEST_SHIFT=2 GUEST_SECONDS=3600
"${0%/*}/../rig/run-suites" s390x <<'END'
for program in /ctests/live/*; do suite "$program"; done
END
