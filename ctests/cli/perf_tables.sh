#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# The event codes of evfit's metrics and presets are those in the tables of Linux's perf.
# PERF_TABLES names tools/perf/pmu-events/arch in the source of Linux 6.12.
# shellcheck disable=SC2016 # jq expands what is quoted

if [ ! -d "${PERF_TABLES:-}/x86" ]; then
	echo "1..0 # SKIP PERF_TABLES does not name perf's tables; .ci/run unpacks them"
	exit 0
fi
PERF_TABLES=$(realpath "$PERF_TABLES")

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

# perf_table DIRECTORY: writes its entries to perf.json. Arm's take their codes from a common file.
perf_table() {
	jq -s --slurpfile common "$PERF_TABLES/arm64/common-and-microarch.json" '
		[.[] | arrays | .[] | . as $entry |
			(first($common[0][] | select(.EventName == $entry.ArchStdEvent)) // .)]' \
		"$PERF_TABLES/$1"/*.json >perf.json
}

helpers='
	def number: ascii_downcase | if startswith("0x") then
		reduce (.[2:] | explode[]) as $c (0; 16 * . + $c - (if $c > 96 then 87 else 48 end))
		else tonumber end;
	def bits_or($other): . as $one | [range(12) | pow(2; .) |
		select(($one / . | floor) % 2 + ($other / . | floor) % 2 > 0)] | add // 0;
	def without_zeroes: with_entries(select(.value != 0));
	def perf_terms($name; $pmu): first($perf[0][] |
		select((.EventName // "" | ascii_downcase) == ($name | ascii_downcase)) |
		select((.Unit // "" | startswith("cpu_") | not) or .Unit == $pmu)) |
		{event: .EventCode, umask: .UMask, cmask: .CounterMask, edge: .EdgeDetect,
		 inv: .Invert, any: .AnyThread, rdwrmask: .RdWrMask} | map_values(. // "0" | number);
	# The masks of several entries of one event together; nothing if perf lacks one of them.
	def joined_terms($names; $pmu): [perf_terms($names[]; $pmu)] |
		select(length == ($names | length) and (map(.event) | unique | length) == 1) |
		.[0] + {umask: (reduce .[].umask as $mask (0; bits_or($mask)))};'

# Events for which some of perf's tables have no single entry.
composed='
	def with($event; $masks): $masks | split(" ") | map($event + "." + .);
	def l2_prefetchers: "l2_stream l2_next_line l2_up_down l2_burst l2_stride";
	def compositions($name): {names: [$name]},
		({names: [$name | rtrimstr(".cycles")], cmask: $cycles_cmask} | select($name | endswith(".cycles"))),
		({names: [$name | rtrimstr(".all"), "fp_ret_sse_avx_ops.all"]} | select($name | endswith("flops.all"))),
		({names: {
			"l2_request_g1.all_dc": with("l2_request_g1"; "rd_blk_l rd_blk_x ls_rd_blk_c_s change_to_x"),
			"l2_pf_miss_l2_hit_l3.l2_hwpf": with("l2_pf_miss_l2_hit_l3"; l2_prefetchers),
			"l2_pf_miss_l2_l3.l2_hwpf": with("l2_pf_miss_l2_l3"; l2_prefetchers),
			"ls_any_fills_from_sys.dram_io_all": with("ls_any_fills_from_sys"; "mem_io_local mem_io_remote"),
			"ls_refills_from_sys.dram": with("ls_refills_from_sys"; "ls_mabresp_lcl_dram ls_mabresp_rmt_dram"),
			"ls_l1_d_tlb_miss.all_l2_miss": with("ls_l1_d_tlb_miss"; "tlb_reload_1g_l2_miss tlb_reload_2m_l2_miss " +
				"tlb_reload_coalesced_page_miss tlb_reload_4k_l2_miss")
		}[$name]} | select(.names));'

# metric_codes 'MACHINE SETTING...' DIRECTORY LEAST [CMASK]: at least LEAST codes, all as in perf.
metric_codes() {
	perf_table "$2"
	on "$1 user=root" list --metrics --json
	jq --slurpfile perf perf.json --argjson cycles_cmask "${4:-1}" "$helpers $composed"'
		[.metrics[].events[] | select(.name | contains("=")) | .label |= sub("^cpu_[a-z]+\\.|#.*"; ""; "g")] |
		unique_by(.name) | map(.label as $name | (.name | split("/")) as [$pmu, $terms] | {
			name: $name,
			ours: ($terms | split(",") | map(split("=") | {(.[0]): (.[1] | number)}) | add | without_zeroes),
			perfs: [compositions($name) | joined_terms(.names; $pmu) as $found |
				$found + {cmask: (.cmask // $found.cmask)} | without_zeroes][0]
		}) | {compared: length, differing: map(select(.ours != .perfs))}' out >compared.json
	mv compared.json out
	check "metrics on $2" holds ".compared >= $3 and .differing == []"
}

metric_codes comet-lake x86/skylake 28
metric_codes skylake-sp x86/skylakex 30
metric_codes skylake-sp x86/cascadelakex 30
metric_codes 'ice-lake-sp model=126' x86/icelake 30
metric_codes 'ice-lake-sp model=140' x86/tigerlake 30
metric_codes 'ice-lake-sp model=167' x86/rocketlake 30
metric_codes ice-lake-sp x86/icelakex 32
metric_codes sapphire-rapids x86/sapphirerapids 20
metric_codes emerald-rapids x86/emeraldrapids 20
metric_codes granite-rapids x86/graniterapids 22
metric_codes 'granite-rapids model=175' x86/sierraforest 15
metric_codes alder-lake x86/alderlake 24
metric_codes 'skylake model=190' x86/alderlaken 8
metric_codes meteor-lake x86/meteorlake 27
metric_codes zen2 x86/amdzen2 8
metric_codes zen3 x86/amdzen3 8
metric_codes zen4 x86/amdzen4 22 6
metric_codes zen5 x86/amdzen5 26 8
metric_codes neoverse-n1 arm64/arm/neoverse-n1 8
metric_codes neoverse-n2 arm64/arm/neoverse-n2-v2 16
metric_codes neoverse-v1 arm64/arm/neoverse-v1 16
metric_codes neoverse-v2 arm64/arm/neoverse-n2-v2 16
metric_codes power10 powerpc/power10 17

# preset_codes MACHINE DIRECTORY 'PRESET EVENT[+EVENT]...'...: the preset opens just these.
preset_codes() {
	local row words
	perf_table "$2"
	for row in "${@:3}"; do
		read -ra words <<<"$row"
		on "$1 libpfm=" explain --json "${words[0]}"
		jq --slurpfile perf perf.json --arg row "$row" "$helpers"'
			.events[0].opened as $opened | ($row | split(" ")[1:]) as $names | {
				ours: ($opened // [] | map(.config | number)),
				perfs: [range($names | length) as $i |
					joined_terms($names[$i] | split("+"); $opened[$i].pmu) |
					.event % 256 + 256 * .umask + pow(2; 32) * (.event / 256 | floor)]
			}' out >compared.json
		mv compared.json out
		check "${words[0]} on $2" holds '.ours == .perfs and .ours != []'
	done
}

fp=FP_ARITH_INST_RETIRED
double="$fp.SCALAR_DOUBLE $fp.128B_PACKED_DOUBLE $fp.256B_PACKED_DOUBLE"
single="$fp.SCALAR_SINGLE $fp.128B_PACKED_SINGLE $fp.256B_PACKED_SINGLE"
load=MEM_LOAD_RETIRED e_load=MEM_LOAD_UOPS_RETIRED
preset_codes granite-rapids x86/graniterapids "PAPI_DP_OPS $double $fp.512B_PACKED_DOUBLE" \
	"PAPI_SP_OPS $single $fp.512B_PACKED_SINGLE" 'PAPI_L1_DCM L1D.REPLACEMENT' \
	"PAPI_L1_LDM $load.L1_MISS" "PAPI_L2_LDM $load.L2_MISS"
preset_codes alder-lake x86/alderlake \
	"PAPI_L1_DCM L1D.REPLACEMENT $e_load.L2_HIT+$e_load.L3_HIT+$e_load.DRAM_HIT" \
	"PAPI_L1_LDM $load.L1_MISS $e_load.L2_HIT+$e_load.L3_HIT+$e_load.DRAM_HIT" \
	"PAPI_L2_LDM $load.L2_MISS $e_load.L3_HIT+$e_load.DRAM_HIT"
preset_codes meteor-lake x86/meteorlake "PAPI_L1_DCM L1D.REPLACEMENT $e_load.L1_MISS" \
	"PAPI_L1_LDM $load.L1_MISS $e_load.L1_MISS" "PAPI_L2_LDM $load.L2_MISS $e_load.L2_MISS" \
	"PAPI_DP_OPS $double FP_FLOPS_RETIRED.FP64" "PAPI_SP_OPS $single FP_FLOPS_RETIRED.FP32"
fp=fp_ret_sse_avx_ops
preset_codes zen5 x86/amdzen5 'PAPI_L1_ICM l2_request_g1.cacheable_ic_read' \
	'PAPI_REF_CYC ls_not_halted_p0_cyc.p0_freq_cyc' 'PAPI_LST_INS ls_dispatch.all' \
	'PAPI_LD_INS ls_dispatch.ld_dispatch+ls_dispatch.ld_st_dispatch' \
	'PAPI_SR_INS ls_dispatch.store_dispatch+ls_dispatch.ld_st_dispatch' \
	"PAPI_DP_OPS $fp.scalar_double_flops+$fp.all $fp.packed_double_flops+$fp.all" \
	"PAPI_SP_OPS $fp.scalar_single_flops+$fp.all $fp.packed_single_flops+$fp.all"

# On s390, evfit's formulas and IBM's in perf must give the same for the same made-up counts.
s390_comparisons='
	def made_up: "(\(1000 + . * . * 37 % 1009 + (if . < 6 then 90000 else 0 end)))";
	def count($name): first($perf[0][] | select(.EventName == $name)).EventCode | tonumber | made_up;
	def ibm($name): first($perf[0][] | select(.MetricName == $name)).MetricExpr | sub(" if .*"; "") |
		gsub("(?<name>[A-Z][A-Z0-9_]+)"; count(.name)) | "(\(.))";
	def ours: gsub("[{]?cpum_cf/event=(?<n>[0-9]+)/[}]?"; .n | tonumber | made_up) |
		gsub("cycles"; 0 | made_up) | gsub("instructions"; 1 | made_up);
	def named($pattern): [$perf[0][].EventName | strings | select(test($pattern)) | count(.)] | "(\(join("+")))";
	def misses: named("^L1[ID]_DIR_WRITES");
	def l2_hits($side): named("^(L1\($side)_L2\($side)_SOURCED_WRITES|\($side)CW_REQ(_IV)?)$");
	(.metrics[] | [.name, (.formula | ours), ibm(.name)]),
	(.events[] | [.name, (.formula // .opened[0].term | ours), {
		PAPI_L1_DCM: count("L1D_DIR_WRITES"), PAPI_L1_ICM: count("L1I_DIR_WRITES"), PAPI_L1_TCM: misses,
		PAPI_L2_DCH: l2_hits("D"), PAPI_L2_DCM: "\(count("L1D_DIR_WRITES")) - \(l2_hits("D"))",
		PAPI_L2_ICH: l2_hits("I"), PAPI_L2_ICM: "\(count("L1I_DIR_WRITES")) - \(l2_hits("I"))",
		PAPI_L2_TCM: "\(misses) * (1 - \(ibm("l2p")) / 100)",
		PAPI_L3_TCM: "\(misses) * (1 - \(ibm("l2p")) / 100 - \(ibm("l3p")) / 100)",
		PAPI_TLB_DM: named("^DTLB._WRITES"), PAPI_TLB_IM: named("^ITLB._WRITES"),
		PAPI_TLB_TL: named("^[DI]TLB._WRITES")}[.name]]) |
	"compare(\"\(.[0])\", \(.[1]), \(.[2]));"'

for generation in z13 z14 z15 z16; do
	perf_table "s390/cf_$generation"
	on "$generation user=root" explain --json cpi,finite_cpi,est_cpi,l1mp,scpl1m,l2p,l3p,l4lp,l4rp,memp \
		tlb_percent,tlb_miss PAPI_L1_{D,I,T}CM PAPI_L2_{D,I}CH PAPI_L2_{D,I,T}CM PAPI_L3_TCM PAPI_TLB_{DM,IM,TL}
	awk 'function max(a, b) { return a > b ? a : b }
		function compare(name, ours, ibms) { print name, (ours / ibms - 1) ^ 2 < 1e-18 ? "same" : "differs" }
		BEGIN { '"$(jq -r --slurpfile perf perf.json "$s390_comparisons" out)"' }' >compared
	mv compared out
	check "metrics and presets on $generation" never_prints differs and test "$(grep -c same out)" = 24
done
