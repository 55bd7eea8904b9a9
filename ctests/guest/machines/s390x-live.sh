#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# The live tests, big-endian. They are slow to emulate, so this boots only when GUESTS names it.
export GUEST_CPUS=2 GUEST_SECONDS=7200
"${0%/*}/../rig/run-suites" s390x <<'END'
for program in /ctests/live/*; do suite "$program"; done
END
