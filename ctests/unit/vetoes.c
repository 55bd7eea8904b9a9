// SPDX-License-Identifier: BSD-3-Clause
// Forms that would open and give a wrong number are refused.
#include "policy/vetoes.h"
#include "policy/rules.h"
#include "unit.h"

static int verdict(const char *name)
{
	const struct target target = { .cpu = -1, .domain = EVFIT_DOMAIN_USER | EVFIT_DOMAIN_OPEN };
	struct request request = event_of(name)->parts[0];
	struct fit fit;

	request.sampled = request.attr.sample_period != 0;
	fit = rules_apply(&request, &target, (struct plan){ request.attr.precise_ip, 0 });
	return veto(&request, &fit);
}

static void an_event_must_be_able_to_fire(void)
{
	fake_intel();
	assert_done(verdict("cs"));
	assert_refused(verdict("cs:u"), EVFIT_EUNSUPPORTED, "only in the kernel");
	assert_refused(verdict("cycles:h"), EVFIT_EUNSUPPORTED, "no hypervisor mode");
	assert_refused(verdict("mem-loads:precise=0"), EVFIT_EUNSUPPORTED, "unless it is precise");
}

static void a_period_must_be_one_that_is_kept(void)
{
	fake_amd();
	assert_done(verdict("task-clock:period=10000"));
	assert_refused(verdict("task-clock:period=9999"), EVFIT_EUNSUPPORTED, "10000");
	assert_done(verdict("cycles:pp:period=144"));
	assert_refused(verdict("cycles:pp:period=143"), EVFIT_EUNSUPPORTED, "143");
}

static void arm_would_ignore_precision(void)
{
	fake_arm();
	assert_done(verdict("cycles:h"));
	assert_refused(verdict("cycles:p"), EVFIT_EUNSUPPORTED, "would ignore");
	assert_refused(verdict("arm_spe_0//"), EVFIT_EUNSUPPORTED, "SPE");
	assert_contains(evfit_last_refusal()->fix, "MEM_TIME");
}

static void s390_counters_must_exist_and_cannot_interrupt(void)
{
	fake_s390();
	assert_refused(verdict("instructions:period=99999"), EVFIT_EUNSUPPORTED,
		       "cannot interrupt");
	if (evfit_cpumf()->counters)
		test_skip("this machine's own counter facility would decide the rest");
	assert_done(verdict("r4"));
	assert_refused(verdict("r7"), EVFIT_EUNKNOWN, "no counter 7");
}

static void hardware_events_need_a_pmu(void)
{
	fake_no_pmu();
	assert_done(verdict("faults"));
	assert_refused(verdict("cycles"), EVFIT_ENOPMU, "no hardware PMU");
	assert_refused(verdict("rc0"), EVFIT_ENOPMU, "no hardware PMU");
}

static const struct test_case cases[] = {
	TEST(an_event_must_be_able_to_fire, AS_CALLER),
	TEST(a_period_must_be_one_that_is_kept, AS_CALLER),
	TEST(arm_would_ignore_precision, AS_CALLER),
	TEST(s390_counters_must_exist_and_cannot_interrupt, AS_CALLER),
	TEST(hardware_events_need_a_pmu, AS_CALLER),
};

TEST_MAIN(cases)
