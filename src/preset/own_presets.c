/* SPDX-License-Identifier: BSD-3-Clause */
/* The presets that evfit adds to PAPI's own. They are data, so every host can test all of them. */
#include "preset/own_presets.h"

#define C(number) ",cpum_cf/event=" #number "/"
#define APPROXIMATE(why) ",APPROXIMATE,\"" why "\"\n"
#define UNAVAILABLE(preset, why, fix) \
	"PRESET," preset ",UNAVAILABLE,NOTE,\"" why "\",FIX,\"" fix "\"\n"
#define COUNTS_OPERATIONS(preset)                                                          \
	UNAVAILABLE(preset, "this CPU counts floating-point operations, not instructions", \
		    "use PAPI_FP_OPS")

/* Intel's FP_ARITH_INST_RETIRED, as raw codes: scalar, and 128, 256 and 512 bits. */
#define DOUBLE_TO_256 ",r01c7,r04c7,r10c7"
#define SINGLE_TO_256 ",r02c7,r08c7,r20c7"
#define P_CORE(code) ",cpu_core/config=0x" #code "/"
#define E_CORE(code) ",cpu_atom/config=0x" #code "/"
#define DISPATCHED APPROXIMATE("operations dispatched, also on mispredicted paths")
#define ONLY_LOADS_ON_E_CORES APPROXIMATE("on E-cores, only loads that miss")

/* IBM counts a miss as a write to the L1 directory, and sorts those by where the line came from. */
#define L1_MISSES APPROXIMATE("L1 directory writes")
#define L2_HITS APPROXIMATE("L1 misses sourced from the L2")
#define L2_MISSES APPROXIMATE("L1 misses not sourced from the L2")
#define L3_MISSES APPROXIMATE("L1 misses sourced from neither the L2 nor the chip's L3")
#define TLB_MISSES APPROXIMATE("TLB fills: of TLB1 on z13, of TLB2 later")

/* clang-format off */
const char s390_presets[] =
	"CPU,s390\n"
	"PRESET,PAPI_TOT_CYC,NOT_DERIVED,cycles\n"
	"PRESET,PAPI_TOT_INS,NOT_DERIVED,instructions\n"
	"PRESET,PAPI_L1_ICM,NOT_DERIVED" C(2) L1_MISSES
	"PRESET,PAPI_L1_DCM,NOT_DERIVED" C(4) L1_MISSES
	"PRESET,PAPI_L1_TCM,DERIVED_ADD" C(2) C(4) L1_MISSES

	"CPU,z13-z17\n"
	"PRESET,PAPI_TLB_DM,NOT_DERIVED" C(129) TLB_MISSES
	"PRESET,PAPI_TLB_IM,NOT_DERIVED" C(134) TLB_MISSES
	"PRESET,PAPI_TLB_TL,DERIVED_ADD" C(129) C(134) TLB_MISSES

	"CPU,z13-z15\n"
	"PRESET,PAPI_L2_DCH,NOT_DERIVED" C(133) L2_HITS
	"PRESET,PAPI_L2_ICH,NOT_DERIVED" C(136) L2_HITS
	"PRESET,PAPI_L2_DCM,DERIVED_SUB" C(4) C(133) L2_MISSES
	"PRESET,PAPI_L2_ICM,DERIVED_SUB" C(2) C(136) L2_MISSES
	"PRESET,PAPI_L2_TCM,DERIVED_INFIX,N0+N1-N2-N3" C(2) C(4) C(133) C(136) L2_MISSES

	"CPU,z13\n"
	"PRESET,PAPI_L3_TCM,DERIVED_INFIX,N0+N1-N2-N3-N4-N5-N6-N7" C(2) C(4) C(133) C(136)
		C(144) C(145) C(162) C(163) L3_MISSES

	"CPU,z14-z15\n"
	"PRESET,PAPI_L3_TCM,DERIVED_INFIX,N0+N1-N2-N3-N4-N5-N6-N7" C(2) C(4) C(133) C(136)
		C(144) C(146) C(162) C(164) L3_MISSES

	"CPU,z16-z17\n"
	"PRESET,PAPI_L2_DCH,DERIVED_ADD" C(145) C(146) L2_HITS
	"PRESET,PAPI_L2_ICH,DERIVED_ADD" C(169) C(170) L2_HITS
	"PRESET,PAPI_L2_DCM,DERIVED_SUB" C(4) C(145) C(146) L2_MISSES
	"PRESET,PAPI_L2_ICM,DERIVED_SUB" C(2) C(169) C(170) L2_MISSES
	"PRESET,PAPI_L2_TCM,DERIVED_INFIX,N0+N1-N2-N3-N4-N5" C(2) C(4)
		C(145) C(146) C(169) C(170) L2_MISSES
	"PRESET,PAPI_L3_TCM,DERIVED_INFIX,N0+N1-N2-N3-N4-N5-N6-N7-N8-N9-N10-N11-N12-N13" C(2) C(4)
		C(145) C(146) C(169) C(170) C(147) C(149) C(150) C(151) C(171) C(173) C(174) C(175)
		APPROXIMATE("L1 misses sourced from no L2 of this chip, whose L2s together are its L3")

	"CPU,z17\n"
	"PRESET,PAPI_BR_MSP,NOT_DERIVED" C(206) APPROXIMATE("all branches, and firmware's too");

/* The generic cache events mean other things on each vendor's cores; a later row wins. */
const char fallback_presets[] =
	"CPU,any\n"
	"PRESET,PAPI_TOT_CYC,NOT_DERIVED,cycles\n"
	"PRESET,PAPI_TOT_INS,NOT_DERIVED,instructions\n"
	"PRESET,PAPI_REF_CYC,NOT_DERIVED,ref-cycles\n"
	"PRESET,PAPI_BR_INS,NOT_DERIVED,branches\n"
	"PRESET,PAPI_BR_MSP,NOT_DERIVED,branch-misses"
		APPROXIMATE("all mispredicted branches, not only conditional ones")
	"PRESET,PAPI_L1_DCM,NOT_DERIVED,L1-dcache-load-misses"
		APPROXIMATE("the kernel's generic event: line replacements, refills or L2 requests")
	"PRESET,PAPI_L1_LDM,NOT_DERIVED,L1-dcache-load-misses"
		APPROXIMATE("the kernel's generic event, which may count more than loads")
	"PRESET,PAPI_L1_ICM,NOT_DERIVED,L1-icache-load-misses"
		APPROXIMATE("the kernel's generic event")
	"PRESET,PAPI_L1_DCA,NOT_DERIVED,L1-dcache-loads" APPROXIMATE("the kernel's generic event")
	"PRESET,PAPI_TLB_DM,NOT_DERIVED,dTLB-load-misses"
		APPROXIMATE("page walks on x86, first-level refills on Arm")
	"PRESET,PAPI_TLB_IM,NOT_DERIVED,iTLB-load-misses"
		APPROXIMATE("page walks on x86, first-level refills on Arm")

	"CPU,arm\n"
	"PRESET,PAPI_BR_INS,NOT_DERIVED,branches"
		APPROXIMATE("some cores count every write to the program counter")

	"CPU,intel\n"
	"PRESET,PAPI_L1_DCA,DERIVED_ADD,L1-dcache-loads,L1-dcache-stores"
		APPROXIMATE("retired loads and stores")
	"PRESET,PAPI_TLB_DM,DERIVED_ADD,dTLB-load-misses,dTLB-store-misses" APPROXIMATE("page walks")
	"PRESET,PAPI_LD_INS,NOT_DERIVED,L1-dcache-loads"
		APPROXIMATE("small and older cores count micro-operations")
	"PRESET,PAPI_SR_INS,NOT_DERIVED,L1-dcache-stores"
		APPROXIMATE("small and older cores count micro-operations")

	"CPU,intel-with-l3\n"
	"PRESET,PAPI_L3_TCA,NOT_DERIVED,cache-references" APPROXIMATE("last-level references")
	"PRESET,PAPI_L3_TCM,NOT_DERIVED,cache-misses" APPROXIMATE("last-level misses")
	"PRESET,PAPI_L3_LDM,NOT_DERIVED,LLC-load-misses" APPROXIMATE("last-level read misses")

	"CPU,intel-core\n"
	"PRESET,PAPI_L1_DCM,NOT_DERIVED,r0151\n"
	"PRESET,PAPI_L1_LDM,NOT_DERIVED,r08d1\n"
	"PRESET,PAPI_L2_LDM,NOT_DERIVED,r10d1\n"
	"PRESET,PAPI_L2_TCM,NOT_DERIVED,cache-references" APPROXIMATE("last-level references")
	"PRESET,PAPI_DP_OPS,DERIVED_INFIX,N0+2*N1+4*N2" DOUBLE_TO_256 "\n"
	"PRESET,PAPI_SP_OPS,DERIVED_INFIX,N0+4*N1+8*N2" SINGLE_TO_256 "\n"
	"PRESET,PAPI_FP_OPS,DERIVED_ADD,PAPI_DP_OPS,PAPI_SP_OPS\n"

	"CPU,avx512\n"
	"PRESET,PAPI_DP_OPS,DERIVED_INFIX,N0+2*N1+4*N2+8*N3" DOUBLE_TO_256 ",r40c7\n"
	"PRESET,PAPI_SP_OPS,DERIVED_INFIX,N0+4*N1+8*N2+16*N3" SINGLE_TO_256 ",r80c7\n"

	"CPU,with-gracemont\nCPU,with-crestmont\n"
	"PRESET,PAPI_L1_TCM,DERIVED_ADD,PAPI_L1_DCM,PAPI_L1_ICM" ONLY_LOADS_ON_E_CORES
	"PRESET,PAPI_L2_TCM,NOT_DERIVED,cache-references" APPROXIMATE("last-level references")

	/* It has no event for a load that misses, only for one that hits the L2, the L3 or DRAM. */
	"CPU,with-gracemont\n"
	"PRESET,PAPI_L1_DCM,DERIVED_ADD" P_CORE(0151) E_CORE(86d1) ONLY_LOADS_ON_E_CORES
	"PRESET,PAPI_L1_LDM,DERIVED_ADD" P_CORE(08d1) E_CORE(86d1) "\n"
	"PRESET,PAPI_L2_LDM,DERIVED_ADD" P_CORE(10d1) E_CORE(84d1) "\n"

	"CPU,with-crestmont\n"
	"PRESET,PAPI_L1_DCM,DERIVED_ADD" P_CORE(0151) E_CORE(40d1) ONLY_LOADS_ON_E_CORES
	"PRESET,PAPI_L1_LDM,DERIVED_ADD" P_CORE(08d1) E_CORE(40d1) "\n"
	"PRESET,PAPI_L2_LDM,DERIVED_ADD" P_CORE(10d1) E_CORE(80d1) "\n"
	"PRESET,PAPI_DP_OPS,DERIVED_INFIX,N0+2*N1+4*N2+N3"
		P_CORE(01c7) P_CORE(04c7) P_CORE(10c7) E_CORE(01c8) "\n"
	"PRESET,PAPI_SP_OPS,DERIVED_INFIX,N0+4*N1+8*N2+N3"
		P_CORE(02c7) P_CORE(08c7) P_CORE(20c7) E_CORE(02c8) "\n"
	"PRESET,PAPI_FP_OPS,DERIVED_ADD,PAPI_DP_OPS,PAPI_SP_OPS\n"

	"CPU,zen2-zen5\n"
	"PRESET,PAPI_LD_INS,NOT_DERIVED,r0529" DISPATCHED
	"PRESET,PAPI_SR_INS,NOT_DERIVED,r0629" DISPATCHED
	"PRESET,PAPI_LST_INS,NOT_DERIVED,r0729" DISPATCHED
	/* The kernel's generic event is 0x81, which AMD no longer documents. */
	"PRESET,PAPI_L1_ICM,NOT_DERIVED,r1060\n"

	"CPU,zen4-zen5\n"
	"PRESET,PAPI_REF_CYC,NOT_DERIVED,r100000120\n"

	"CPU,zen5\n"
	"PRESET,PAPI_DP_OPS,DERIVED_ADD,r8f03,raf03\n"
	"PRESET,PAPI_SP_OPS,DERIVED_ADD,r4f03,r6f03\n";

const char preset_corrections[] =
	/* PAPI's rows open the event for operations, so that one 256-bit FMA counts 8. */
	"CPU,zen1\nCPU,zen3\n"
	COUNTS_OPERATIONS("PAPI_FP_INS")
	COUNTS_OPERATIONS("PAPI_VEC_INS")
	COUNTS_OPERATIONS("PAPI_FML_INS")
	COUNTS_OPERATIONS("PAPI_FAD_INS")
	COUNTS_OPERATIONS("PAPI_FDV_INS")
	COUNTS_OPERATIONS("PAPI_FSQ_INS")

	/* V2's rows would leave out the instruction side, which has events of its own here. */
	"CPU,neoverse-n3\n"
	"PRESET,PAPI_L2_TCA,DERIVED_ADD,r16,r27\n"
	"PRESET,PAPI_L2_TCR,DERIVED_ADD,r50,r27\n"
	"PRESET,PAPI_L2_TCM,DERIVED_ADD,r17,r28\n"
	"PRESET,PAPI_L2_TCH,DERIVED_SUB,PAPI_L2_TCA,PAPI_L2_TCM\n"

	/* PAPI's table leaves it out on purpose, and the generic event is the same. */
	"CPU,a64fx\n"
	UNAVAILABLE("PAPI_L1_DCA", "Fujitsu has withdrawn this preset's definition",
		    "use PAPI_LST_INS");
/* clang-format on */
