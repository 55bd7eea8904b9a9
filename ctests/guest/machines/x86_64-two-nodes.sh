#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Two NUMA nodes, with a CPU each.
export GUEST_KERNEL=6.12 GUEST_CPUS=2 GUEST_NUMA=1
"${0%/*}/../rig/run-suites" x86_64 <<'EOF'
suite mem/in_guest two_nodes
EOF
