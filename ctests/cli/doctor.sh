#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# evfit doctor: the facts of each machine, and its problems and no others.
# shellcheck disable=SC2016 # jq and other shells expand what is quoted

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

run "$EVFIT" doctor --json
check 'the host: a versioned report with its paranoid level' exits 0 and holds \
	".format == \"evfit-doctor\" and .version == 1 and .counts_user and
	.paranoid == $(</proc/sys/kernel/perf_event_paranoid) and any(.pmus[]; .name == \"software\")"
check 'a missing PMU is a problem, and only then' holds \
	'any(.pmus[]; .core) != any(.problems[]; .id == "no-pmu")'
as_user doctor --json
check 'an ordinary user is told of the kernel only where it is closed' exits 0 and holds \
	'.counts_kernel == (.paranoid < 2) and .counts_kernel != any(.problems[]; .id == "user-only")'

while IFS='|' read -r machine problems facts; do
	on "$machine" doctor --json
	if [[ $problems$facts =~ sampling-permission|passed_over && $(uname -m) = x86_64 ]]; then
		built_with ZYDIS || skip 'evfit was built without Zydis, so MEM_SAMPLES has no fallback'
	fi
	check "$machine: ${problems:-no problem}" exits "$([ "$problems" = no-access ] && echo 1 || echo 0)" and \
		holds "([.problems[].id] | join(\" \")) == \"$problems\" and ($facts) and
		all(.problems[]; .cause != \"\" and .fix != \"\")"
done <<'END'
skylake user=root||.counters == 4 and .max_precise == 3 and .native_table == "skl" and .freeze_on_smi == 1 and .memory.source == "pebs" and (.cpu | test("i7-6700"))
skylake paranoid=1||.counts_kernel and .paranoid == 1
skylake|user-only|.counts_kernel == false and (.problems[0].fix | test("perf_event_paranoid"))
skylake user=root freeze_on_smi=0|freeze-on-smi|.problems[0].fix | test("echo 1.*freeze_on_smi")
sapphire-rapids user=perfmon||.counters == 8 and .memory.source == "pebs"
intel-guest user=root||.max_precise == 0 and .memory.source != "pebs" and .memory.passed_over != null
unknown-cpu user=root|unknown-cpu|.native_table == null and .presets >= 2
zen3 user=root||.counters == 6 and .freeze_on_smi == null and .memory.source == "ibs"
zen3|user-only sampling-permission|.problems[1] | (.cause | test("IBS")) and (.fix | test("perf_event_paranoid"))
zen3 paranoid=1||.memory.source == "ibs"
zen3-cpu-ibs paranoid=1|sampling-permission|.problems[0].fix | test("perf_event_paranoid=0")
zen3-cpu-ibs paranoid=0||.memory.source == "ibs"
watchdog user=root|nmi-watchdog|.counters == 5 and (.problems[0].fix | test("nmi_watchdog=0"))
no-exclude-guest user=root||.presets >= 2
vm user=root nmi_watchdog=1|no-pmu|.presets == 0 and .counters == 0 and .memory != null
vm|no-pmu user-only|.counts_user
paranoid3|no-access|.counts_user == false and .memory == null and (.problems[0].cause | test("paranoid.*3"))
paranoid3 user=root||.counts_kernel
container|no-access|.problems[0].cause | test("filter|seccomp")
z16 user=root||.presets >= 12 and .cpumf.machine_type == 3931 and .cpumf.first_version == 3 and .cpumf.second_version == 7 and .cpumf.min_period == 20800
z13|user-only|.presets == 2 and .cpumf.first_version == 1
z16-unauthorised user=root|counter-set|.cpumf.counter_sets == ["basic", "problem-state"] and (.problems[0].cause | test("extended"))
z-unknown user=root|unknown-cpu|.problems[0].cause | test("9999")
s390-guest user=root|no-pmu|.cpumf == null and (.problems[0].cause | test("CPU-MF"))
END

on 'alder-lake user=root' doctor
check 'a hybrid CPU has two core PMUs' prints '^Core PMU +cpu_(atom|core), cpu_(atom|core)$'
on 'arm-spe user=root' doctor --json
check 'Arm is told how to read without system calls' holds \
	'any(.problems[]; .fix | test("perf_user_access=1"))'
on 'skylake user=root' doctor
check 'a sound machine fits one screen' prints '^No problem found' and prints '^Counters +4 ' and \
	prints '^Precision .*:ppp' and prints '^Memory source ' and test "$(wc -l <out)" -le 24
on z16-unauthorised doctor
check "s390 shows the facility's versions and authorisations" \
	prints 'versions 3 and 7, authorisation 0x0006' and prints '^Counter sets +basic, problem-state$' and \
	prints '^  cause   .*extended counter set' and prints '^  fix     .*activation profile'

for version in 6.0 9.9; do
	mkdir "$version"
	# shellcheck disable=SC2086 # CC may have several words
	$CC -I"$EVFIT_PAPI_PREFIX/include" -DDECOY -DWITH_CUDA -shared -fPIC \
		"$EVFIT_SRCDIR/ctests/cli/which_papi.c" -o "$version/libpapi.so.$version.0.1"
	ln -s "libpapi.so.$version.0.1" "$version/libpapi.so"
done
run env LD_LIBRARY_PATH="$EVFIT_BUILDDIR/lib/evfit/view/run:6.0:9.9" "$EVFIT" doctor --json
check 'each stock PAPI in the search path is listed once, and none of our own' holds \
	'[.system_papi[] | select(.path | test("^/(usr|lib)") | not) | del(.path)] ==
	[{soname: "libpapi.so.6.0", served: true, missing_components: ["cuda"]},
	 {soname: "libpapi.so.9.9", served: false, missing_components: ["cuda"]}]'
run env LD_LIBRARY_PATH=6.0:9.9 "$EVFIT" doctor
check 'with the option for a component that is missing' prints '^System PAPI .*/6.0/libpapi.so' and \
	prints '--with-papi-components=cuda' and prints 'cannot'

run env PAPI_CSV_EVENT_FILE=missing.csv "$EVFIT" doctor
check 'an unreadable preset file is named' exits 1 and says 'PAPI_CSV_EVENT_FILE=missing.csv'
