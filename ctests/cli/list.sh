#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# evfit list: only what works, and with --all the reasons for the rest.
# shellcheck disable=SC2016 # jq and other shells expand what is quoted

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

as_user list --json
check 'the host: a versioned list of what works' exits 0 and holds '.format == "evfit-list" and
	.version == 1 and event("page-faults").kind == "generic" and all(.events[]; .refusal == null)'
mapfile -t names < <(jq -r '.events[].name' out)
as_user explain --json "${names[@]}"
check 'each listed event opens' holds ".events | length == ${#names[@]} and all(.refusal == null)"

on vm list
check 'a VM has a short list with no hardware event' exits 0 and prints '^  task-clock +[A-Z]' and \
	never_prints 'PAPI_|cycles|perf::' and test "$(wc -l <out)" -le 24
on vm list --all
check '--all adds the rest with the reasons' prints '^  PAPI_TOT_CYC +unavailable: .*no hardware PMU' and \
	prints '^  cgroup-switches +unavailable: .*paranoid' and prints '^  perf::'
on vm list PAPI_TOT
check 'a pattern for unavailable events points to --all' exits 1 and says '--all' and never_prints .
on paranoid3 list
check 'an empty list points to the doctor' exits 1 and says 'evfit doctor'

on skylake list --json 'papi_l1_[di]cm'
check 'a shell pattern matches whole names' holds '[.events[].name] == ["PAPI_L1_DCM", "PAPI_L1_ICM"]'
on skylake list --json 'total CYCLES'
check 'a word also matches descriptions' holds 'event("PAPI_TOT_CYC").kind == "preset"'
on skylake list inst_retired
check "a native event's name shows its unit masks" prints '^  skl::INST_RETIRED:ANY_P '
on skylake list nonesuch
check 'no match is an error' exits 1 and says "no event matches 'nonesuch'"
on 'skylake user=root' list
check 'each kind has its heading' prints '^PAPI presets' and prints '^  SMI_CYCLES' and \
	prints '^  msr/tsc/' and prints '^  evfit:::MEM_LOADS' and never_prints '.{121}'
on z16 list --json
check 'an ordinary user on s390 has two presets' \
	holds '[.events[] | select(.kind == "preset").name] | sort == ["PAPI_TOT_CYC", "PAPI_TOT_INS"]'

printf 'CPU,skl\nEVENT,ALL_FAULTS,DERIVED_ADD,minor-faults,major-faults\n' >events.csv
PAPI_USER_EVENTS_FILE=events.csv on skylake list --json ALL_FAULTS
check 'user-defined events are listed' holds 'event("ALL_FAULTS").kind == "user"'
