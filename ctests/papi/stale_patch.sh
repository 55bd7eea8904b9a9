#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# A patch that no longer applies to PAPI's source must stop the build, and name itself.
set -eu
apply=$EVFIT_SRCDIR/components/evfit/patches/apply
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cd "$EVFIT_BUILDDIR/papi/src"
cp --parents configure.in ./*.c utils/*.c components/*/*.c "$scratch"
cd "$scratch"
echo 1..2
if "$apply" copies && cmp -s papi.c "$EVFIT_BUILDDIR/papi/src/papi.c" && ! cmp -s papi.c copies/papi.c; then
	echo "ok 1 - the copies are patched, and the originals are not"
else
	echo "not ok 1 - the copies are patched, and the originals are not"
fi
sed -i 's/_papi_hwi_add_event/renamed/' papi.c
if ! said=$("$apply" copies 2>&1) && [[ $said == *explain-refused-adds.patch\ does\ not\ apply* ]]; then
	echo "ok 2 - a renamed function stops the build"
else
	echo "not ok 2 - a renamed function stops the build"
fi
