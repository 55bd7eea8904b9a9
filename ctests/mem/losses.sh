#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# What the kernel drops while evfit stands still is counted, and the report says so.
# shellcheck disable=SC2016 # other shells expand what is quoted

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

compile churn churn.c "$CC" -O2 || exit 1
cpu=$(sed -n 's/^Cpus_allowed_list:[[:space:]]*\([0-9]*\).*/\1/p' /proc/self/status)
# Each block is a mapping and a fault. One CPU's ring holds at most 22,000 records of mappings.
flood='kill -STOP $PPID; MALLOC_MMAP_THRESHOLD_=65536 ./churn 1 1048576 50000; kill -CONT $PPID'
is_counted='.lost_changes > 25000 and .lost_changes < 51000 and .files[0].lost_changes == .lost_changes'
# An old kernel tells of a loss only with the ring's next record. The report also quotes this text.
until_told='for try in $(seq 600); do
	"$EVFIT" report old 2>&1 | grep -q "[0-9] records of mappings" && break; sleep 0.1; done'

run "$EVFIT" mem -o new --no-preload -e MEM_FAULTS taskset -c "$cpu" sh -c "$flood"
check 'lost mappings are told at the end of the run' exits 0 and \
	says '^Note: +[0-9]+ records of mappings, forks and exits were lost'
report_on new
check 'and counted, apart from lost samples' holds "$is_counted"

on old-kernel mem -o old --no-preload -e MEM_FAULTS taskset -c "$cpu" sh -c "$flood; $until_told"
report_on old
check 'also where only the ring tells of them' holds "$is_counted"
