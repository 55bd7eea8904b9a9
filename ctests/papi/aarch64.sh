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
# It reads the clocks millions of times, which is far too slow here, and counts no event.
echo ctests/clockres_pthreads >>"$root/papi/run_tests_exclude.txt"
find "$guest/tree/papi/src/ctests" -maxdepth 1 -type f -perm -u+x -exec cp -t "$root/papi/ctests" {} +

# Many tests run for a fixed time, which a slower CPU fills with fewer instructions. The others then
# need minutes of the guest's time.
run_on() {
	GUEST_SHIFT=4 GUEST_SECONDS=10000 "$here/../guest/rig/boot" aarch64 "$root" \
		"PAPI_CTESTS='${PAPI_CTESTS-}' run-ctests /papi 600 1 $1"
}

# The emulation is repeatable and slow, so the stock component's results are kept.
stock=$guest/stock-ctests.log
if [ ! "$stock" -nt "$guest/tree/papi-stock/built" ]; then
	PAPI_CTESTS='' run_on /stock >"$stock.new" && mv "$stock.new" "$stock" &
fi
# shellcheck disable=SC2016 # the guest expands it
results=$(run_on '$EVFIT_PAPI_PREFIX/lib') || echo "Bail out! The guest ended with status $?"
wait
# A test may end as it does on the stock component.
awk -f "$here/compare.awk" <(echo '#' && sed -n 's/^result //p' "$stock") - <<<"$results"
