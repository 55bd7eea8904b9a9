#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# instructions.sh ROOT TREE: counts the instructions of PAPI's calls on an emulated Cortex-A57, on
# the stock component and on evfit. ROOT is the guest's files, and TREE the build that made them.
set -euo pipefail
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT

cp -a "$1/." "$root"
mkdir "$root/stock"
cp -P "$2"/papi-stock/prefix/lib/*.so* "$root/stock"
install "$2/ctests/bench/instructions" "$root/bin"

"${0%/*}/../guest/rig/boot" aarch64 "$root" 'echo 1 >/proc/sys/kernel/perf_user_access &&
	LD_LIBRARY_PATH=/stock instructions >/tmp/stock && instructions >/tmp/evfit &&
	paste /tmp/stock /tmp/evfit' | awk -F '\t' '
	BEGIN {
		format = "%-36s %14s %14s\n"
		printf format, "Instructions (with the kernel)", "stock", "evfit"
	}
	{ printf format, $1, $2 " (" $3 ")", $5 " (" $6 ")" }'
