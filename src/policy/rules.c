/* SPDX-License-Identifier: BSD-3-Clause */
/* The rules: each makes one move, in what the user left open. A new kernel quirk is one more. */
#include "policy/rules.h"

#include <errno.h>

#include "base/text.h"
#include "event/event.h"
#include "machine/migrations.h"
#include "machine/pmu_terms.h"
#include "policy/arm.h"

/* Rare interrupts, since a core event's value is exact whatever the period. */
#define PRECISE_IDLE_PERIOD 0x7ffffff0U
/* An event of IBS or cpum_sf itself advances its count only at a sample. */
#define SAMPLER_IDLE_PERIOD (1U << 20)
#define IBS_PERIOD_STEP 16U

struct subject {
	const struct request *request;
	const struct target *target;
	struct fit *fit;
	struct perf_event_attr *attr;
};

static bool served_by(const struct subject *s, enum pmu_kind kind)
{
	return fit_served_by(s->fit, kind);
}

static bool domain_is_open(const struct subject *s)
{
	return !(s->request->pins & PIN_DOMAIN) && (s->target->domain & EVFIT_DOMAIN_OPEN);
}

static bool set_field(const struct subject *s, const char *name)
{
	struct field field;

	return pmu_field(s->fit->pmu, name, &field) && field_store(&field, 1, s->attr);
}

/* Rules that answer an errno */

static bool leave_out_kernel(const struct subject *s)
{
	if (!domain_is_open(s) || s->attr->exclude_kernel || s->request->kernel_only)
		return false;
	s->attr->exclude_kernel = 1;
	s->attr->exclude_hv = 1;
	return true;
}

static bool drop_exclude_guest(const struct subject *s)
{
	if ((s->request->pins & PIN_GUEST) || !s->attr->exclude_guest)
		return false;
	s->attr->exclude_guest = 0;
	return true;
}

static bool add_exclude_guest(const struct subject *s)
{
	if ((s->request->pins & PIN_GUEST) || s->request->attr.exclude_guest)
		return false;
	s->attr->exclude_guest = 1;
	return true;
}

static bool filter_ibs_in_software(const struct subject *s)
{
	return served_by(s, PMU_IBS) && (s->attr->exclude_user || s->attr->exclude_kernel) &&
	       set_field(s, "swfilt");
}

static bool drop_exclude_hv(const struct subject *s)
{
	if (!s->attr->exclude_hv)
		return false;
	s->attr->exclude_hv = 0;
	return true;
}

/* Never to gain precision, nor to undo leave_out_kernel(). */
static bool count_every_mode(const struct subject *s)
{
	if (!domain_is_open(s) || fit_is_software(s->fit) || !s->attr->exclude_kernel ||
	    (s->target->domain & EVFIT_DOMAIN_KERNEL) || s->attr->precise_ip)
		return false;
	s->attr->exclude_user = 0;
	s->attr->exclude_kernel = 0;
	s->attr->exclude_hv = 0;
	return true;
}

static bool is_software_event(const struct subject *s, uint64_t config)
{
	return s->request->attr.type == PERF_TYPE_SOFTWARE && s->request->attr.config == config;
}

/* What is left to open is an event that counts nothing, and needs no permission for the kernel. */
static bool substitute(const struct subject *s, enum substitute_kind kind)
{
	if (s->request->sampled || s->fit->pid < 0 || s->fit->cpu >= 0)
		return false;
	s->fit->substitute = kind;
	s->attr->config = PERF_COUNT_SW_DUMMY;
	s->attr->context_switch = kind == SUBSTITUTE_SWITCH_RECORDS;
	s->attr->exclude_kernel = 1;
	s->attr->exclude_hv = 1;
	return true;
}

static bool count_switch_records(const struct subject *s)
{
	return is_software_event(s, PERF_COUNT_SW_CONTEXT_SWITCHES) &&
	       substitute(s, SUBSTITUTE_SWITCH_RECORDS);
}

/* The statistics of a thread end with it, so they cannot stand for its descendants. */
static bool read_scheduler_statistics(const struct subject *s)
{
	return is_software_event(s, PERF_COUNT_SW_CPU_MIGRATIONS) && !s->attr->inherit &&
	       !s->attr->enable_on_exec && migrations_are_known(s->fit->pid) &&
	       substitute(s, SUBSTITUTE_SCHEDULER_STATISTICS);
}

/* Before Linux 6.6, a generic event cannot name one of Arm's core types. */
static bool use_own_code(const struct subject *s)
{
	uint64_t code;

	if (!pmu_is_core_type(s->fit->pmu) || !arm_generic_code(s->fit, &code))
		return false;
	s->attr->type = s->fit->pmu->id.type;
	s->attr->config = code;
	return true;
}

static bool join_pmc4(const struct subject *s)
{
	if (!fit_may_need_pmc4(s->fit))
		return false;
	s->fit->helper = HELPER_PMC4;
	return true;
}

static bool use_plain_weight(const struct subject *s)
{
	if (!(s->attr->sample_type & PERF_SAMPLE_WEIGHT_STRUCT))
		return false;
	s->attr->sample_type ^= PERF_SAMPLE_WEIGHT_STRUCT | PERF_SAMPLE_WEIGHT;
	return true;
}

static bool drop_read_format(const struct subject *s, uint64_t bit)
{
	const bool had = s->attr->read_format & bit;

	s->attr->read_format &= ~bit;
	return had;
}

static bool drop_lost_count(const struct subject *s)
{
	return drop_read_format(s, PERF_FORMAT_LOST);
}

/* Such a kernel also lacks the two later features, and one move spares the search many steps. */
static bool drop_page_size(const struct subject *s)
{
	if (!(s->attr->sample_type & PERF_SAMPLE_DATA_PAGE_SIZE))
		return false;
	s->attr->sample_type &= ~(uint64_t)PERF_SAMPLE_DATA_PAGE_SIZE;
	use_plain_weight(s);
	drop_lost_count(s);
	return true;
}

static bool read_singly(const struct subject *s)
{
	return s->attr->inherit && drop_read_format(s, PERF_FORMAT_GROUP);
}

static bool set_cloexec_late(const struct subject *s)
{
	s->fit->late_cloexec = true;
	return true;
}

/* Rules that always apply */

static bool stepped_down(const struct subject *s)
{
	return s->attr->precise_ip < s->request->attr.precise_ip;
}

/* A switch or a migration happens to the task in neither mode, so a set's domain has no say. */
static bool take_in_kernel(const struct subject *s)
{
	const bool modeless = is_software_event(s, PERF_COUNT_SW_CONTEXT_SWITCHES) ||
			      is_software_event(s, PERF_COUNT_SW_CPU_MIGRATIONS);

	if (!s->request->kernel_only || !s->attr->exclude_kernel ||
	    s->fit->substitute != SUBSTITUTE_NONE || (s->request->pins & PIN_DOMAIN) ||
	    !(modeless || domain_is_open(s)))
		return false;
	s->attr->exclude_kernel = 0;
	return true;
}

static bool forwarded_to_ibs(const struct subject *s)
{
	return served_by(s, PMU_IBS) && s->fit->pmu != s->request->pmu;
}

/* cpum_cf's counters 0 and 1 cover all states, and 32 and 33 the problem state. */
static bool use_problem_state(const struct subject *s)
{
	const uint64_t counter = s->attr->config;

	if (!served_by(s, PMU_CPUM_CF) || s->attr->type != s->fit->pmu->id.type ||
	    !s->attr->exclude_kernel || (counter & ~UINT64_C(33)) != 0)
		return false;
	s->attr->type = PERF_TYPE_HARDWARE;
	s->attr->config = counter & 1 ? PERF_COUNT_HW_INSTRUCTIONS : PERF_COUNT_HW_CPU_CYCLES;
	return true;
}

static bool use_sampling_facility(const struct subject *s)
{
	const struct pmu *sampler;

	if (!s->request->sampled || !served_by(s, PMU_CPUM_CF) || s->attr->config != 0 ||
	    s->attr->type == PERF_TYPE_HW_CACHE || !(sampler = pmu_find("cpum_sf")))
		return false;
	s->attr->type = PERF_TYPE_HARDWARE;
	s->fit->pmu = sampler;
	return true;
}

static bool only_samples(const struct subject *s)
{
	return served_by(s, PMU_IBS) || served_by(s, PMU_CPUM_SF) ||
	       (s->attr->precise_ip && !fit_is_software(s->fit));
}

static bool give_period(const struct subject *s)
{
	const uint64_t least = served_by(s, PMU_CPUM_SF) ? evfit_cpumf()->min_period : 0;

	if (s->attr->sample_period || !only_samples(s))
		return false;
	if (s->fit->pmu == s->request->pmu && !served_by(s, PMU_CORE))
		s->attr->sample_period = least > SAMPLER_IDLE_PERIOD ? least : SAMPLER_IDLE_PERIOD;
	else
		s->attr->sample_period = PRECISE_IDLE_PERIOD;
	return true;
}

/* Samples that nobody takes would only get the event throttled, which stops its count. */
static bool drop_period(const struct subject *s)
{
	if (!s->attr->sample_period || s->request->sampled || only_samples(s))
		return false;
	s->attr->sample_period = 0;
	s->attr->freq = 0;
	return true;
}

static bool round_ibs_period(const struct subject *s)
{
	const uint64_t excess = s->attr->sample_period % IBS_PERIOD_STEP;

	if (!served_by(s, PMU_IBS) || s->attr->freq || excess == s->attr->sample_period)
		return false;
	s->attr->sample_period -= excess;
	return excess != 0;
}

static bool lead_with_aux(const struct subject *s)
{
	if (!s->attr->precise_ip || !request_is_load_latency(s->request) ||
	    !pmu_has(s->fit->pmu, "events/mem-loads-aux"))
		return false;
	s->fit->helper = HELPER_MEM_LOADS_AUX;
	return true;
}

static bool lead_with_slots(const struct subject *s)
{
	/* The metrics are event 0 with unit masks 0x80 to 0x87. */
	if (!served_by(s, PMU_CORE) || s->attr->type != s->fit->pmu->id.type ||
	    (s->attr->config & 0xf8ff) != 0x8000 || !pmu_has(s->fit->pmu, "events/slots"))
		return false;
	s->fit->helper = HELPER_SLOTS;
	return true;
}

/* arm64 grants user-space reads only to an event that asks. It changes no count: no move. */
static void ask_for_user_reads(const struct subject *s)
{
	if (s->target->user_read && served_by(s, PMU_CORE) &&
	    evfit_cpu()->vendor == EVFIT_VENDOR_ARM)
		set_field(s, "rdpmc");
}

struct rule {
	const char *name;
	bool (*move)(const struct subject *subject);
	int answers[2]; /* the errnos; none for a rule that always applies */
	const char *reason;
};

/* Fallbacks come first, the most harmless of those for one errno before the others. */
/* clang-format off */
static const struct rule rules[] = {
	{ "paranoid-user-only", leave_out_kernel, { EACCES, EPERM },
	  "counts user mode only: perf_event_paranoid does not let this user count the kernel" },
	{ "switch-records", count_switch_records, { EACCES, EPERM },
	  "counts the kernel's records of switches, since this user may not open the event itself" },
	{ "scheduler-statistics", read_scheduler_statistics, { EACCES, EPERM },
	  "reads the scheduler's count in /proc, since this user may not open the event itself" },
	{ "drop-exclude-guest", drop_exclude_guest, { EINVAL, EOPNOTSUPP },
	  "dropped exclude_guest, which this kernel or PMU refuses" },
	{ "add-exclude-guest", add_exclude_guest, { EOPNOTSUPP },
	  "set exclude_guest, which this PMU demands" },
	{ "ibs-swfilt", filter_ibs_in_software, { EINVAL },
	  "set swfilt, so that the kernel drops IBS samples from outside the domain" },
	{ "drop-exclude-hv", drop_exclude_hv, { EINVAL, EOPNOTSUPP },
	  "dropped exclude_hv, which this PMU refuses" },
	{ "no-exclude", count_every_mode, { EINVAL, EOPNOTSUPP },
	  "counts user and kernel mode alike: this PMU cannot tell them apart" },
	{ "own-code", use_own_code, { ENOENT, EINVAL },
	  "used the PMU's own code, since this kernel's generic events cannot name a core type" },
	{ "pmc4-helper", join_pmc4, { EINVAL },
	  "added an event on the counter PMC4, which POWER9's L2 and L3 events need beside them" },
	{ "plain-weight", use_plain_weight, { EINVAL },
	  "asked for one weight, since this kernel lacks PERF_SAMPLE_WEIGHT_STRUCT" },
	{ "no-lost-count", drop_lost_count, { EINVAL },
	  "counts lost samples from the ring, since this kernel lacks PERF_FORMAT_LOST" },
	{ "no-page-size", drop_page_size, { EINVAL },
	  "asked for no page size, split weight or lost count, which this kernel lacks" },
	{ "no-group-read", read_singly, { EINVAL },
	  "is read on its own: this kernel cannot read an inherited group at once" },
	{ "late-cloexec", set_cloexec_late, { EINVAL },
	  "set close-on-exec after opening, for an old kernel" },

	{ "precise-step-down", stepped_down, { 0 },
	  "lowered the precision to the highest level that this PMU grants here" },
	{ "kernel-only", take_in_kernel, { 0 },
	  "counts kernel mode too: this event never fires in user mode" },
	{ "ibs-forward", forwarded_to_ibs, { 0 }, "the kernel serves this precise event with AMD's IBS" },
	{ "problem-state", use_problem_state, { 0 },
	  "counts user mode with the problem-state counter set" },
	{ "sampling-facility", use_sampling_facility, { 0 },
	  "samples cycles with cpum_sf, since s390's counters cannot interrupt" },
	{ "default-period", give_period, { 0 },
	  "gave it a period, since it exists only as a sampling event" },
	{ "unused-period", drop_period, { 0 }, "dropped the period, since nothing takes the samples" },
	{ "ibs-period", round_ibs_period, { 0 },
	  "rounded the period down to a multiple of 16, as IBS needs" },
	{ "mem-loads-aux", lead_with_aux, { 0 },
	  "added the leader mem-loads-aux, which this core needs for load latencies" },
	{ "topdown-slots", lead_with_slots, { 0 },
	  "added the leader slots, which top-down events need" },
};
/* clang-format on */

_Static_assert(ARRAY_SIZE(rules) <= 32, "a fit has one bit for each rule");

uint32_t rules_answering(int error)
{
	uint32_t mask = 0;

	for (size_t i = 0; i < ARRAY_SIZE(rules); i++)
		if (rules[i].answers[0] == error || rules[i].answers[1] == error)
			mask |= 1U << i;
	return mask;
}

static const struct pmu *serving_pmu(const struct request *request, uint32_t precise)
{
	const struct pmu *ibs = NULL;

	if (precise && request->pmu && request->pmu->kind == PMU_CORE &&
	    evfit_cpu()->vendor == EVFIT_VENDOR_AMD)
		ibs = pmu_find("ibs_op");
	return ibs ? ibs : request->pmu;
}

/* The request as it stands, placed on the target. */
static struct fit first_form(const struct request *request, const struct target *target,
			     uint32_t precise)
{
	struct fit fit = {
		.attr = request->attr,
		.pmu = serving_pmu(request, precise),
		.pid = request->whole_cpu ? -1 : target->pid,
		.cpu = request->cpu >= 0 ? request->cpu : target->cpu,
	};

	fit.attr.size = sizeof(fit.attr);
	fit.attr.precise_ip = precise & PRECISE_MAX;
	fit.attr.inherit = target->inherit && fit.pid != -1;
	fit.attr.enable_on_exec = target->on_exec && fit.pid != -1;
	if (!(request->pins & PIN_DOMAIN)) {
		fit.attr.exclude_user = !(target->domain & EVFIT_DOMAIN_USER);
		fit.attr.exclude_kernel = !(target->domain & EVFIT_DOMAIN_KERNEL);
		if (!(target->domain & EVFIT_DOMAIN_HYPERVISOR))
			fit.attr.exclude_hv = 1;
	}
	return fit;
}

struct fit rules_apply(const struct request *request, const struct target *target, struct plan plan)
{
	struct fit fit = first_form(request, target, plan.precise);
	const struct subject subject = { request, target, &fit, &fit.attr };

	ask_for_user_reads(&subject);
	for (size_t i = 0; i < ARRAY_SIZE(rules); i++)
		if ((rules[i].answers[0] == 0 || (plan.fallbacks & (1U << i))) &&
		    rules[i].move(&subject))
			fit.moves |= 1U << i;
	return fit;
}

void policy_each_move(const struct fit *fit, remark_visitor *visit, void *argument)
{
	for (size_t i = 0; i < ARRAY_SIZE(rules); i++)
		if (fit->moves & (1U << i))
			visit(rules[i].name, rules[i].reason, argument);
}
