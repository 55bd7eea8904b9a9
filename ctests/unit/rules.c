// SPDX-License-Identifier: BSD-3-Clause
// Each rule makes its one move, and none in what the user wrote.
#include <errno.h>

#include "base/text.h"
#include "policy/memo.h"
#include "policy/rules.h"
#include "unit.h"

#define USER_MODE " exclude_kernel exclude_hv"

static struct target target = { .cpu = -1, .domain = EVFIT_DOMAIN_USER | EVFIT_DOMAIN_OPEN };
static uint64_t period;

static void join_rules(const char *rule, const char *reason, void *text)
{
	assert_true(reason[0]);
	text_append(text, 512, " [%s]", rule);
}

static uint32_t bit_of(const char *rule)
{
	for (uint32_t bit = 1; rule && bit; bit <<= 1) {
		char moves[512] = "";

		policy_each_move(&(struct fit){ .moves = bit }, join_rules, moves);
		if (strstr(moves, rule))
			return bit;
	}
	assert_null(rule);
	return 0;
}

// The form and its moves, at the precision that was asked for and with at most one fallback.
static const char *form(const char *name, const char *fallback)
{
	static char text[512];
	struct request request = event_of(name)->parts[0];
	struct fit fit;

	request.sampled = period != 0;
	request.attr.sample_period += period;
	fit = rules_apply(&request, &target,
			  (struct plan){ request.attr.precise_ip, bit_of(fallback) });
	format_attr(&fit.attr, text, sizeof(text));
	policy_each_move(&fit, join_rules, text);
	return text;
}

static void only_an_open_domain_is_moved(void)
{
	fake_intel();
	assert_string_equal(form("cycles", NULL), "type=0 config=0x0" USER_MODE);
	assert_string_equal(form("cs", NULL), "type=1 config=0x3 exclude_hv [kernel-only]");
	assert_string_equal(form("msr/tsc/", "no-exclude"), "type=9 config=0x0 [no-exclude]");
	assert_string_equal(form("msr/tsc/u", "no-exclude"), "type=9 config=0x0" USER_MODE);
	assert_lacks(form("cycles:pp", "no-exclude"), "no-exclude");
	target.domain |= EVFIT_DOMAIN_KERNEL;
	assert_string_equal(form("cycles", "paranoid-user-only"),
			    "type=0 config=0x0" USER_MODE " [paranoid-user-only]");
	assert_lacks(form("cycles:k", "paranoid-user-only"), "exclude_kernel");
	assert_lacks(form("cs", "paranoid-user-only"), "exclude_kernel");
	target.domain = EVFIT_DOMAIN_USER;
	assert_string_equal(form("msr/tsc/", "no-exclude"), "type=9 config=0x0" USER_MODE);
}

static void the_guest_bit_moves_both_ways_unless_written(void)
{
	fake_intel();
	assert_contains(form("perf::CYCLES", NULL), "exclude_guest");
	assert_lacks(form("perf::CYCLES", "drop-exclude-guest"), "exclude_guest");
	assert_contains(form("cycles:H", "drop-exclude-guest"), "exclude_guest");
	assert_contains(form("cycles", "add-exclude-guest"), "exclude_guest");
	assert_lacks(form("cycles:G", "add-exclude-guest"), "exclude_guest");
}

static void only_samplers_keep_or_get_a_period(void)
{
	fake_intel();
	assert_string_equal(form("faults:period=100", NULL),
			    "type=1 config=0x2" USER_MODE " [unused-period]");
	assert_contains(form("cycles:pp", NULL), "sample_period=2147483632");
	assert_contains(form("cycles:pp:period=5000", NULL), "sample_period=5000 ");
	assert_lacks(form("faults:pp", NULL), "period");
}

static void intel_events_get_their_leaders(void)
{
	fake_intel();
	assert_contains(form("cpu/mem-loads/", NULL), "[mem-loads-aux]");
	assert_contains(form("topdown-retiring", NULL), "[topdown-slots]");
	assert_lacks(form("cpu/slots/", NULL), "[");
	assert_lacks(form("cpu/event=0,umask=0x88/", NULL), "[");
}

static void amd_sends_precise_events_to_ibs(void)
{
	fake_amd();
	assert_lacks(form("cycles", "ibs-swfilt"), "[");
	period = 100003;
	assert_string_equal(
		form("cycles:pp", "ibs-swfilt"),
		"type=0 config=0x0 config2=0x1 precise_ip=2 sample_period=100000" USER_MODE
		" [ibs-swfilt] [ibs-forward] [ibs-period]");
}

static void arm_asks_for_user_reads_only_where_wanted(void)
{
	fake_arm();
	assert_lacks(form("cycles", NULL), "config1");
	target.user_read = true;
	assert_string_equal(form("cycles", NULL), "type=0 config=0x0 config1=0x2" USER_MODE);
	assert_lacks(form("faults", NULL), "config1");
}

static void s390_counts_user_mode_in_another_set(void)
{
	fake_s390();
	assert_string_equal(form("cpum_cf/INSTRUCTIONS/u", NULL),
			    "type=0 config=0x1" USER_MODE " [problem-state]");
	assert_string_equal(form("r20", NULL), "type=0 config=0x0" USER_MODE " [problem-state]");
	assert_string_equal(form("r4", NULL), "type=8 config=0x4" USER_MODE);
	period = 1377000;
	assert_contains(form("cycles", NULL), "[sampling-facility]");
	assert_lacks(form("instructions", NULL), "[sampling-facility]");
}

static void errnos_select_their_fallbacks(void)
{
	assert_int_equal(rules_answering(EACCES), bit_of("paranoid-user-only") |
							  bit_of("switch-records") |
							  bit_of("scheduler-statistics"));
	assert_int_equal(rules_answering(ENOENT), bit_of("own-code"));
	assert_int_equal(rules_answering(E2BIG), 0);
	assert_true(rules_answering(EINVAL) & rules_answering(EOPNOTSUPP) & bit_of("no-exclude"));
}

static uint32_t every_fallback(void)
{
	return rules_answering(EACCES) | rules_answering(EINVAL) | rules_answering(EOPNOTSUPP);
}

static void no_choice_of_fallbacks_changes_what_was_written(void)
{
	static const char *const names[] = { "cycles:uH",   "cycles:kGpp", "faults:k:mg=0",
					     "msr/tsc/ukH", "rc0:uGHp",	   "mem-loads:kH" };

	fake_intel();
	for (int round = 0; round < 2000; round++) {
		const struct request *request = event_of(names[round % ARRAY_SIZE(names)])->parts;
		const struct plan plan = { request->attr.precise_ip,
					   (uint32_t)random_u64() & every_fallback() };
		struct fit fit;

		target.domain = (1 + random_below(7)) | random_below(2) * EVFIT_DOMAIN_OPEN;
		fit = rules_apply(request, &target, plan);
		assert_int_equal(fit.attr.config, request->attr.config);
		assert_int_equal(fit.attr.exclude_user, request->attr.exclude_user);
		assert_int_equal(fit.attr.exclude_kernel, request->attr.exclude_kernel);
		assert_int_equal(fit.attr.exclude_guest, request->attr.exclude_guest);
		assert_int_equal(fit.attr.exclude_host, request->attr.exclude_host);
	}
}

static void a_plan_is_recalled_only_for_the_same_question(void)
{
	const struct request *request = event_of("faults")->parts;
	struct target inherited = target;
	struct plan plan;

	inherited.inherit = true;
	memo_keep(request, &target, (struct plan){ 2, every_fallback() });
	assert_true(memo_recall(request, &target, &plan));
	assert_true(plan.precise == 2 && plan.fallbacks == every_fallback());
	assert_false(memo_recall(request, &inherited, &plan));
	assert_false(memo_recall(event_of("faults:u")->parts, &target, &plan));
	evfit_forget_probes();
	assert_false(memo_recall(request, &target, &plan));
}

// Keeps, then counts how many are recalled. A recalled plan must be the one that was kept.
static uint32_t plans_recalled(uint32_t kept)
{
	struct request request = event_of("faults")->parts[0];
	uint32_t recalled = 0;
	struct plan plan;

	for (uint32_t i = 0; i < kept; i++) {
		request.attr.config = i;
		memo_keep(&request, &target, (struct plan){ 0, i });
	}
	for (uint32_t i = 0; i < kept; i++) {
		request.attr.config = i;
		if (!memo_recall(&request, &target, &plan))
			continue;
		assert_int_equal(plan.fallbacks, i);
		recalled++;
	}
	return recalled;
}

static void plans_do_not_push_each_other_out_until_there_is_no_room(void)
{
	for (int round = 0; round < 20; round++) {
		assert_int_equal(plans_recalled(400), 400);
		assert_between(plans_recalled(10000), 1000, 9999);
		evfit_forget_probes();
	}
}

static const struct test_case cases[] = {
	TEST(only_an_open_domain_is_moved, AS_CALLER),
	TEST(the_guest_bit_moves_both_ways_unless_written, AS_CALLER),
	TEST(only_samplers_keep_or_get_a_period, AS_CALLER),
	TEST(intel_events_get_their_leaders, AS_CALLER),
	TEST(amd_sends_precise_events_to_ibs, AS_CALLER),
	TEST(arm_asks_for_user_reads_only_where_wanted, AS_CALLER),
	TEST(s390_counts_user_mode_in_another_set, AS_CALLER),
	TEST(errnos_select_their_fallbacks, AS_CALLER),
	TEST(no_choice_of_fallbacks_changes_what_was_written, AS_CALLER),
	TEST(a_plan_is_recalled_only_for_the_same_question, AS_CALLER),
	TEST(plans_do_not_push_each_other_out_until_there_is_no_room, AS_CALLER),
};

TEST_MAIN(cases)
