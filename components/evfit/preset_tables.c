/* SPDX-License-Identifier: BSD-3-Clause */
/* The presets that evfit adds to PAPI's own. They are data, so every host can test all of them. */
#include "preset_tables.h"

#include <string.h>

#define C(number) ",cpum_cf/event=" #number "/"
#define APPROXIMATE(why) ",NOTE,\"approximate: " why "\"\n"

/* IBM counts a miss as a write to the L1 directory, and sorts those by where the line came from. */
#define L1_MISSES APPROXIMATE("L1 directory writes")
#define L2_HITS APPROXIMATE("L1 misses sourced from the L2")
#define L2_MISSES APPROXIMATE("L1 misses not sourced from the L2")
#define L3_MISSES APPROXIMATE("L1 misses sourced from neither the L2 nor the chip's L3")
#define TLB_MISSES APPROXIMATE("TLB fills: of TLB1 on z13, of TLB2 later")

/* clang-format off */
const char s390_preset_table[] =
	"CPU,s390\n"
	"PRESET,PAPI_TOT_CYC,NOT_DERIVED,cycles\n"
	"PRESET,PAPI_TOT_INS,NOT_DERIVED,instructions\n"
	"PRESET,PAPI_L1_ICM,NOT_DERIVED" C(2) L1_MISSES
	"PRESET,PAPI_L1_DCM,NOT_DERIVED" C(4) L1_MISSES
	"PRESET,PAPI_L1_TCM,DERIVED_ADD" C(2) C(4) L1_MISSES

	"CPU,z13\nCPU,z14\nCPU,z15\nCPU,z16\nCPU,z17\n"
	"PRESET,PAPI_TLB_DM,NOT_DERIVED" C(129) TLB_MISSES
	"PRESET,PAPI_TLB_IM,NOT_DERIVED" C(134) TLB_MISSES
	"PRESET,PAPI_TLB_TL,DERIVED_ADD" C(129) C(134) TLB_MISSES

	"CPU,z13\nCPU,z14\nCPU,z15\n"
	"PRESET,PAPI_L2_DCH,NOT_DERIVED" C(133) L2_HITS
	"PRESET,PAPI_L2_ICH,NOT_DERIVED" C(136) L2_HITS
	"PRESET,PAPI_L2_DCM,DERIVED_SUB" C(4) C(133) L2_MISSES
	"PRESET,PAPI_L2_ICM,DERIVED_SUB" C(2) C(136) L2_MISSES
	"PRESET,PAPI_L2_TCM,DERIVED_INFIX,N0+N1-N2-N3" C(2) C(4) C(133) C(136) L2_MISSES

	"CPU,z13\n"
	"PRESET,PAPI_L3_TCM,DERIVED_INFIX,N0+N1-N2-N3-N4-N5-N6-N7" C(2) C(4) C(133) C(136)
		C(144) C(145) C(162) C(163) L3_MISSES

	"CPU,z14\nCPU,z15\n"
	"PRESET,PAPI_L3_TCM,DERIVED_INFIX,N0+N1-N2-N3-N4-N5-N6-N7" C(2) C(4) C(133) C(136)
		C(144) C(146) C(162) C(164) L3_MISSES

	"CPU,z16\nCPU,z17\n"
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
const char generic_preset_table[] =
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
	"PRESET,PAPI_L3_LDM,NOT_DERIVED,LLC-load-misses" APPROXIMATE("last-level read misses");
/* clang-format on */

bool preset_section_applies(const char *section, const struct evfit_cpu *cpu)
{
	char generation[16];

	snprintf(generation, sizeof(generation), "z%u", cpu->generation);
	if (cpu->vendor == EVFIT_VENDOR_S390)
		return strcmp(section, "s390") == 0 || strcmp(section, generation) == 0;
	if (strcmp(section, "arm") == 0)
		return cpu->vendor == EVFIT_VENDOR_ARM;
	if (strcmp(section, "intel") == 0)
		return cpu->vendor == EVFIT_VENDOR_INTEL;
	if (strcmp(section, "intel-with-l3") == 0)
		return cpu->vendor == EVFIT_VENDOR_INTEL && cpu->has_l3;
	return strcmp(section, "any") == 0;
}
