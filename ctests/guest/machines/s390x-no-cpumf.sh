#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# A virtual machine without the counter facility; the unit tests, and live ones on two CPUs.
export GUEST_CPUS=2
"${0%/*}/../rig/run-suites" s390x <<'EOF'
suite guest/no_pmu
suite live/counting an_event_that_never_ran_reads_zero
suite live/targets cpu_attach_counts_the_caller_while_it_is_there
suite mem/files
suite mem/recording
suite mem/in_guest
for program in /ctests/unit/*; do suite "$program"; done
EOF
