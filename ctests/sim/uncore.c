// SPDX-License-Identifier: BSD-3-Clause
// Families of uncore PMUs and RAPL, beside events that follow a task.
#include "support/request.h"

#define IMC(number, type)                                                                  \
	" uncore_imc_" number "/type=" type " uncore_imc_" number "/.driver=rapl"          \
	" uncore_imc_" number "/cpumask=0,1 uncore_imc_" number "/format/event=config:0-7" \
	" uncore_imc_" number "/events/cas_count_read=event=4"
// Two memory controllers on each of two sockets.
#define SERVER "skylake own_faults=1" IMC("0", "20") IMC("1", "21")
#define READS "uncore_imc/cas_count_read/"

static const struct test_case cases[] = {
	REQUEST("no_socket_is_left_out_of_a_sum", SERVER " user=root uncore_imc_1/cpumask=0,1024",
		READS, .refusal = PAPI_ENOSUPP, .says = "CPU 1024"),
	REQUEST("a_family_adds_up", SERVER " user=root", READS, .weights = { 4 * SIM_RAW(4) },
		.remark = "whole-machine"),
	REQUEST("one_of_its_pmus", SERVER " user=root", "uncore_imc_1/event=4/",
		.weights = { 2 * SIM_RAW(4) }),
	REQUEST("beside_a_tasks_events", SERVER " user=perfmon",
		"PAPI_TOT_CYC " READS " instructions",
		.weights = { SIM_CYCLES, 4 * SIM_RAW(4), SIM_INSTRUCTIONS }),
	REQUEST("in_a_multiplexed_set", SERVER " user=root", "cycles " READS, .multiplex = true,
		.weights = { SIM_CYCLES, 4 * SIM_RAW(4) }),
	REQUEST("in_an_inherited_set", SERVER " user=root", "cycles " READS, .inherit = true,
		.weights = { SIM_CYCLES, 4 * SIM_RAW(4) }),
	REQUEST("an_ordinary_user_at_paranoid_0", SERVER " paranoid=0", READS,
		.weights = { 4 * SIM_RAW(4) }),
	REQUEST("paranoid_1_is_not_enough", SERVER " paranoid=1", READS, .refusal = PAPI_EPERM,
		.says = "perf_event_paranoid=0, or grant CAP_PERFMON"),
	REQUEST("nor_is_paranoid_2", SERVER, "cycles " READS, .refusal = PAPI_EPERM,
		.says = "perf_event_paranoid=0, or grant CAP_PERFMON", .weights = { SIM_CYCLES }),
	REQUEST("user_mode_cannot_be_told_apart", SERVER " user=root", READS "u",
		.refusal = PAPI_ENOSUPP),
};

TEST_MAIN(cases)
