#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# A virtual machine without the counter facility; the unit tests, and some live ones.
export GUEST_CPUS=2
"${0%/*}/../rig/run-suites" s390x <<'EOF'
suite guest/no_pmu
suite live/counting an_event_that_never_ran_reads_zero
suite live/targets cpu_attach_counts_the_caller_while_it_is_there
suite live/multiplex the_timer_is_refused_without_cycles
suite live/names raw_and_cache_events_blame_the_missing_pmu
suite live/sampler without_hardware_time_is_sampled
suite mem/files
suite mem/call_stacks
suite mem/recording
suite mem/in_guest
for program in /ctests/unit/*; do suite "$program"; done
EOF
