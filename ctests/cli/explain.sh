#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# evfit explain: decisions, refusals, near names, fitting together and tools' spellings.
# shellcheck disable=SC2016 # jq and other shells expand what is quoted

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

run "$EVFIT" explain page-faults task-clock
check 'the host: what is opened' exits 0 and prints '^page-faults: Page faults' and \
	prints 'type=1 config=0x2' and prints 'The 2 counted events fit together' and never_prints TAU
as_user explain --json page-faults:u
check 'an ordinary user gets a versioned report' exits 0 and \
	holds '.format == "evfit-explain" and .version == 1 and .events[0].refusal == null'
run "$EVFIT" explain evfit:::MEM_FAULTS page-faults
check 'a memory event is explained too' exits 0 and prints '^evfit:::MEM_FAULTS: .*[Ff]ault'
run "$EVFIT" explain --json $'a"b\\c\td\xff'
check 'odd characters stay text' exits 1 and holds '.events[0].name == "a\"b\\c\td\ufffd"'
run "$EVFIT" explain --json "$(printf 'x%.0s' {1..10000})"
check 'a 10 KB name is refused' exits 1 and holds '.events[0] | .refusal != null and .nearest == []'

on skylake explain --json page-fualts cyclse:u papi_tot_cy L1_DCM msr/tcs/ INST_RETIRED:ANY_Q \
	INST_RETIRD MEM_SAMPELS zzzzqqqq cycles:bogus
check 'a typo gets the nearest names' exits 1 and holds '[.events[].nearest[0]] ==
	["page-faults", "cycles", "PAPI_TOT_CYC", "PAPI_L1_DCM", "msr/tsc/", "INST_RETIRED:ANY_P",
	"INST_RETIRED", "evfit:::MEM_SAMPLES", null, null]'
on vm explain PAPI_TOT_CYC page-fault
check 'a missing PMU is told from a typo' exits 1 and prints '^  cause   .*no hardware PMU' and \
	prints '^  fix     ' and test "$(grep mean out)" = '  Did you mean page-faults?'
on zen3 explain --json PAPI_CSR_FAL
check 'a preset that this CPU lacks is no typo' exits 1 and holds '.events[0].nearest == []'
on skylake explain cycles:k
check 'a pinned domain is refused with the setting' exits 1 and prints 'perf_event_paranoid'
on container explain page-faults
check 'a system-call filter is named' exits 1 and prints 'filter|seccomp'
on z16-unauthorised\ user=root explain PAPI_L2_DCM
check 'an unauthorised counter set is named' exits 1 and prints 'authoris'

on intel-guest explain --json cycles:P cycles:pp
check ':P moves, and :pp is had or refused' exits 1 and holds \
	'(.events[0].moves | any(.rule | test("precise"))) and .events[1].refusal != null'
on alder-lake explain --json PAPI_TOT_INS
check 'a preset opens on both core types' exits 0 and \
	holds '[.events[0].opened[].pmu] | sort == ["cpu_atom", "cpu_core"]'
on 'z16 user=root' explain --json PAPI_L1_TCM
check 'a derived preset shows its formula and its caveat' exits 0 and \
	holds '.events[0] | .formula != null and (.opened | length) == 2 and .notes != []'

on skylake explain --json r1,r2 r3,r4
check 'four events fit four counters' exits 0 and holds '.together.fit and (.events | length) == 4'
on skylake explain r1 r2 r3 r4 r5
check 'the fifth does not, unless they take turns' exits 1 and prints '^r5 does not fit' and \
	prints 'All 5 fit in a multiplexed set'
on watchdog explain --json r1 r2 r3 r4 r5 r6
check 'the watchdog takes the sixth counter' exits 1 and \
	holds '.together | .fit == false and .misfit == "r6" and .fit_multiplexed'

on skylake explain PAPI_TOT_CYC 'cpu/event=0xc0, umask=0/u' perf::PAGE-FAULTS
check 'tools get spellings without commas, spaces and "perf"' exits 0 and \
	prints ' TAU_METRICS=TIME,PAPI_TOT_CYC,PAPI_NATIVE_cpu/event=0xc0:umask=0/u,PAPI_NATIVE_PAGE-FAULTS$' and \
	prints ' hpcrun -e PAPI_TOT_CYC -e papi::cpu/event=0xc0:umask=0/u -e papi::PAGE-FAULTS$' and \
	prints ' SCOREP_METRIC_PAPI=PAPI_TOT_CYC,cpu/event=0xc0:umask=0/u,PAGE-FAULTS$'
on skylake explain --json cpu/event=0xd1,umask=0x20/ cpu/event=0xd1:umask=0x20/ perf::cycles
check 'which open the same event' holds '.events[0].portable_name == .events[1].name and
	.events[0].opened[0].config == "0x20d1" and .events[1].opened[0].config == "0x20d1" and .events[2].portable_name == "cycles:H"'

# Whatever names are joined with commas and blanks come apart again.
RANDOM=1
shapes=(page-faults r00c0:u 'cpu/event=1,umask=2/' 'a/b,c,d/uk' mem:0x10/8:w mem:8 msr/tsc/ x::y:z=1)
blanks=('' ' ' $'\t' $'\r\n')
names=() list=
for _ in {1..60}; do
	names+=("${shapes[RANDOM % ${#shapes[@]}]}")
	list+=,${blanks[RANDOM % 4]}${names[-1]}${blanks[RANDOM % 4]}
done
run "$EVFIT" explain --json "${list#,}"
check 'a random list splits into its names' holds "[.events[].name] | join(\" \") == \"${names[*]}\""
