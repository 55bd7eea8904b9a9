#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# PAPI's tests on an emulated Cortex-A57, whose PMU counts cycles and instructions.
set -eu
here=${0%/*}
guest=$EVFIT_BUILDDIR/guests/aarch64
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT

cp -a "$guest/root/." "$root"
install "$here/run-ctests" "$root/bin"
mkdir -p "$root"/{stock,papi/ctests}
cp -P "$guest"/tree/papi-stock/prefix/lib/*.so* "$root/stock"
cp "$guest/tree/papi/src/run_tests_exclude.txt" "$root/papi"
find "$guest/tree/papi/src/ctests" -maxdepth 1 -type f -perm -u+x -exec cp -t "$root/papi/ctests" {} +

# A second of this guest is a thousand million instructions.
GUEST_SECONDS=7200 "$here/../guest/rig/boot" aarch64 "$root" \
	"PAPI_CTESTS='${PAPI_CTESTS-}' run-ctests /papi 60 \$EVFIT_PAPI_PREFIX/lib /stock" 2>&1 |
	awk -f "$here/compare.awk"
