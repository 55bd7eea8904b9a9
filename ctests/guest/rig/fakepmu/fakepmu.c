// SPDX-License-Identifier: GPL-2.0
/*
 * Look-alike PMUs that send memory samples through the real perf core. For the guest tests only.
 *
 * "cpu" imitates Intel's PEBS: precise_ip up to max_precise, and only when sampling.
 * "ibs_op" imitates AMD's IBS: sampling only, and no exclude bits.
 * Counts are nanoseconds. A sample is a timer tick whose memory fields are the module parameters.
 * The rules of admission are this file's, and prove nothing about a real driver.
 */
#include <asm/irq_regs.h>
#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/sched/clock.h>

static char *imitate = "pebs";
module_param(imitate, charp, 0444);
MODULE_PARM_DESC(imitate, "pebs or ibs");

static int max_precise = 2;
module_param(max_precise, int, 0644);

static ulong addr = 0x1234560;
module_param(addr, ulong, 0644);

static ulong weight = 77;
module_param(weight, ulong, 0644);

static ulong data_src = PERF_MEM_S(OP, LOAD) | PERF_MEM_S(LVL, HIT) | PERF_MEM_S(LVL, L2);
module_param(data_src, ulong, 0644);

static ulong produced;
module_param(produced, ulong, 0644);
MODULE_PARM_DESC(produced, "samples handed to the perf core so far");

static ulong overflow;
module_param(overflow, ulong, 0);
MODULE_PARM_DESC(overflow, "the address of perf_event_overflow, which is not exported");

static ktime_t tick_interval(struct perf_event *event)
{
	return ns_to_ktime(max_t(u64, NSEC_PER_MSEC, event->hw.sample_period));
}

static bool is_excluded(struct perf_event *event, struct pt_regs *regs)
{
	return user_mode(regs) ? event->attr.exclude_user : event->attr.exclude_kernel;
}

// Returns true if the core throttled the event.
static bool send_sample(struct perf_event *event, struct pt_regs *regs)
{
	struct perf_sample_data sample;

	perf_sample_data_init(&sample, addr, event->hw.last_period);
	sample.addr = addr;
	sample.weight.full = weight;
	sample.data_src.val = data_src;
	sample.sample_flags |= PERF_SAMPLE_ADDR | PERF_SAMPLE_WEIGHT_TYPE | PERF_SAMPLE_DATA_SRC;
	produced++;
	return ((typeof(perf_event_overflow) *)overflow)(event, &sample, regs);
}

static enum hrtimer_restart tick(struct hrtimer *timer)
{
	struct perf_event *event = container_of(timer, struct perf_event, hw.hrtimer);
	struct pt_regs *regs = get_irq_regs();

	if (event->hw.state)
		return HRTIMER_NORESTART;
	if (regs && !is_excluded(event, regs) && send_sample(event, regs))
		return HRTIMER_NORESTART;
	hrtimer_forward_now(timer, tick_interval(event));
	return HRTIMER_RESTART;
}

static int admit(struct perf_event *event)
{
	hrtimer_init(&event->hw.hrtimer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_HARD);
	event->hw.hrtimer.function = tick;
	return 0;
}

static int pebs_init(struct perf_event *event)
{
	if (event->attr.type != PERF_TYPE_RAW && event->attr.type != PERF_TYPE_HARDWARE)
		return -ENOENT;
	if (event->attr.precise_ip > max_precise)
		return -EOPNOTSUPP;
	if (event->attr.precise_ip && !is_sampling_event(event))
		return -EINVAL;
	return admit(event);
}

static int ibs_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	return is_sampling_event(event) ? admit(event) : -EINVAL;
}

static void fake_read(struct perf_event *event)
{
	u64 now = local_clock();

	if (!event->hw.state)
		local64_add(now - local64_xchg(&event->hw.prev_count, now), &event->count);
}

static void fake_start(struct perf_event *event, int flags)
{
	event->hw.state = 0;
	local64_set(&event->hw.prev_count, local_clock());
	if (is_sampling_event(event))
		hrtimer_start(&event->hw.hrtimer, tick_interval(event),
			      HRTIMER_MODE_REL_PINNED_HARD);
}

static void fake_stop(struct perf_event *event, int flags)
{
	fake_read(event);
	event->hw.state = PERF_HES_STOPPED;
	hrtimer_try_to_cancel(&event->hw.hrtimer);
}

static int fake_add(struct perf_event *event, int flags)
{
	event->hw.state = PERF_HES_STOPPED;
	if (flags & PERF_EF_START)
		fake_start(event, flags);
	return 0;
}

PMU_FORMAT_ATTR(event, "config:0-7");
PMU_FORMAT_ATTR(umask, "config:8-15");
PMU_FORMAT_ATTR(ldlat, "config1:0-15");
PMU_FORMAT_ATTR(cnt_ctl, "config:19");
// clang-format off
PMU_EVENT_ATTR_STRING(mem-loads, mem_loads, "event=0xcd,umask=0x1,ldlat=3");
PMU_EVENT_ATTR_STRING(mem-stores, mem_stores, "event=0xd0,umask=0x82");
// clang-format on

static ssize_t max_precise_show(struct device *device, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "%d\n", max_precise);
}
static DEVICE_ATTR_RO(max_precise);

#define DIRECTORY(directory, ...)                                  \
	&(const struct attribute_group)                            \
	{                                                          \
		.name = directory, .attrs = (struct attribute *[]) \
		{                                                  \
			__VA_ARGS__, NULL                          \
		}                                                  \
	}

static const struct attribute_group *pebs_directories[] = {
	DIRECTORY("format", &format_attr_event.attr, &format_attr_umask.attr,
		  &format_attr_ldlat.attr),
	DIRECTORY("events", &mem_loads.attr.attr, &mem_stores.attr.attr),
	DIRECTORY("caps", &dev_attr_max_precise.attr),
	NULL,
};

static const struct attribute_group *ibs_directories[] = {
	DIRECTORY("format", &format_attr_cnt_ctl.attr),
	NULL,
};

static struct pmu pmu = {
	.module = THIS_MODULE,
	.task_ctx_nr = perf_hw_context,
	.add = fake_add,
	.del = fake_stop,
	.start = fake_start,
	.stop = fake_stop,
	.read = fake_read,
};

static int __init fakepmu_load(void)
{
	if (!overflow)
		return -EINVAL;
	if (!strcmp(imitate, "pebs")) {
		pmu.event_init = pebs_init;
		pmu.attr_groups = pebs_directories;
		return perf_pmu_register(&pmu, "cpu", PERF_TYPE_RAW);
	}
	if (!strcmp(imitate, "ibs")) {
		pmu.event_init = ibs_init;
		pmu.attr_groups = ibs_directories;
		pmu.capabilities = PERF_PMU_CAP_NO_EXCLUDE;
		return perf_pmu_register(&pmu, "ibs_op", -1);
	}
	return -EINVAL;
}
module_init(fakepmu_load);

static void __exit fakepmu_unload(void)
{
	perf_pmu_unregister(&pmu);
}
module_exit(fakepmu_unload);

MODULE_DESCRIPTION("Look-alike PEBS and IBS PMUs for evfit's guest tests");
MODULE_LICENSE("GPL");
