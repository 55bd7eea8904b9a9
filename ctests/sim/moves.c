// SPDX-License-Identifier: BSD-3-Clause
// The moves and notes that only an old kernel or a rare event calls for, each under its name.
#include <fcntl.h>
#include <unistd.h>

#include "../support/samples.h"
#include "support/request.h"

struct old_sampler {
	const char *machine;
	const char *says;
};

#define OLD_SAMPLER(title, ...)                                                              \
	{                                                                                    \
		.name = (title), .run = run_old_sampler, .data = &(const struct old_sampler) \
		{                                                                            \
			__VA_ARGS__                                                          \
		}                                                                            \
	}

static void run_old_sampler(void)
{
	const struct old_sampler *old = test_data();
	struct evfit_sampler *sampler;

	on_machine(old->machine);
	sampler = started_sampler("MEM_LOADS", 0);
	assert_contains(explanation_of(sampler), old->says);
	evfit_sampler_free(sampler);
}

static void late_cloexec_still_closes_at_exec(void)
{
	int fd;

	on_machine("old-kernel open_flag_bits=3");
	init_papi();
	fd = dup(STDERR_FILENO); /* the number that the event will get */
	close(fd);
	check_request(&(const struct request){
		.events = "cycles", .weights = { SIM_CYCLES }, .remark = "late-cloexec" });
	assert_int_equal(fcntl(fd, F_GETFD), FD_CLOEXEC);
}

static const struct test_case cases[] = {
	TEST(late_cloexec_still_closes_at_exec, AS_CALLER),
	REQUEST("no_group_read", "old-kernel", CYCLES_AND_INSTRUCTIONS, .inherit = true,
		.remark = "no-group-read"),
	REQUEST("no_group_read_gives_the_event_and_not_its_helper", "power9 inherited_groups=0",
		"r16080", .inherit = true, .weights = { SIM_RAW(0x6080) }),
	OLD_SAMPLER("no_lost_count", "skylake format_bits=4", "lacks PERF_FORMAT_LOST"),
	OLD_SAMPLER("plain_weight", "skylake sample_bits=24", "lacks PERF_SAMPLE_WEIGHT_STRUCT"),
	OLD_SAMPLER("no_page_size", "old-kernel", "asked for no page size"),
	REQUEST("drop_exclude_hv", "skylake user=root", "msr/tsc/",
		.domain = PAPI_DOM_USER | PAPI_DOM_KERNEL, .weights = { SIM_ALL * SIM_REF_CYCLES },
		.remark = "drop-exclude-hv"),
	REQUEST("default_period", "skylake", "cycles:pp", .weights = { SIM_CYCLES },
		.remark = "default-period"),
	REQUEST("hybrid_sum", "alder-lake", "cycles", .weights = { SIM_CYCLES },
		.remark = "hybrid-sum"),
	REQUEST("clock_ignores_domain", "vm", "task-clock:u", .weights = { ANY_COUNT },
		.remark = "clock-ignores-domain"),
	REQUEST("software_is_exact", "vm", "page-faults:pp", .weights = { 1 },
		.remark = "software-is-exact"),
	REQUEST("counts_by_period", "zen3 user=root", "ibs_op//", .weights = { ANY_COUNT },
		.remark = "counts-by-period"),
	REQUEST("ibs_ignores_domain", "zen5", "ibs_op//u", .weights = { ANY_COUNT },
		.remark = "ibs-ignores-domain"),
};

TEST_MAIN(cases)
