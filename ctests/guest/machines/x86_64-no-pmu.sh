#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# A virtual machine without a PMU.
export GUEST_KERNEL=6.12 GUEST_CPU=Skylake-Server
"${0%/*}/../rig/run-suites" x86_64 <<'EOF'
suite guest/no_pmu
suite live/time_samples
for pmu in pebs ibs; do
	load-fakepmu imitate=$pmu
	MACHINE=$pmu suite guest/x86_samples
	rmmod fakepmu
done
EOF
