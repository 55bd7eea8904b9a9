// SPDX-License-Identifier: BSD-3-Clause
// The checks of kernel/events/core.c, in the kernel's order: the first refusal wins.
#include <string.h>

#include "model.h"

int refuse(struct event *event, int error, const char *rule)
{
	event->rule = rule;
	return -error;
}

int allow_kernel(struct event *event)
{
	if (setting("paranoid") > 1 && !is_perfmon_capable())
		return refuse(event, EACCES, "perf_allow_kernel");
	return 0;
}

static bool has_unknown_bits(uint64_t bits, const char *known)
{
	return bits >> setting(known);
}

/* The attribute's one-bit fields, first field lowest, whatever the host's byte order. */
static uint64_t flag_bits(const struct perf_event_attr *attr)
{
	const uint8_t *bytes = (const uint8_t *)&attr->read_format + sizeof(attr->read_format);
	uint64_t bits = 0;

	for (unsigned int i = 0; i < 64; i++) {
		const unsigned int shift =
			__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 7 - i % 8 : i % 8;

		bits |= (uint64_t)(bytes[i / 8] >> shift & 1) << i;
	}
	return bits;
}

static int copy_attr(struct event *event, struct perf_event_attr *user_attr)
{
	const size_t known = (size_t)setting("attr_size");
	const size_t size = user_attr->size ? user_attr->size : PERF_ATTR_SIZE_VER0;
	const struct perf_event_attr *attr = &event->attr;
	bool fits = size >= PERF_ATTR_SIZE_VER0 && size <= 4096;

	if (fits)
		memcpy(&event->attr, user_attr, size < sizeof(*attr) ? size : sizeof(*attr));
	for (size_t i = known; fits && i < size; i++)
		fits = !((const char *)user_attr)[i];
	if (!fits) {
		user_attr->size = (uint32_t)known;
		return refuse(event, E2BIG, "perf_copy_attr");
	}
	if (has_unknown_bits(flag_bits(attr), "flag_bits") ||
	    has_unknown_bits(attr->sample_type, "sample_bits") ||
	    has_unknown_bits(attr->read_format, "format_bits"))
		return refuse(event, EINVAL, "perf_copy_attr");
	return 0;
}

static int check_caller(struct event *event)
{
	const struct perf_event_attr *attr = &event->attr;
	const long gate = setting("paranoid_gate");

	/* Debian's and Ubuntu's addition, which CAP_PERFMON does not pass. */
	if (gate && setting("paranoid") >= gate && !is_sys_admin())
		return refuse(event, EACCES, "perf_paranoid_any");
	if (!attr->exclude_kernel && allow_kernel(event))
		return -EACCES;
	if (attr->freq && attr->sample_freq > (uint64_t)setting("max_sample_rate"))
		return refuse(event, EINVAL, "perf_event_open");
	if (attr->inherit && attr->read_format & PERF_FORMAT_GROUP && !setting("inherited_groups"))
		return refuse(event, EINVAL, "perf_event_alloc");
	if (attr->sample_type & PERF_SAMPLE_PHYS_ADDR)
		return allow_kernel(event);
	return 0;
}

static int try_init_event(struct event *event, const struct pmu *pmu)
{
	const struct perf_event_attr *attr = &event->attr;
	int error;

	event->pmu = pmu;
	error = pmu->driver->event_init(event);
	if (!error && pmu->driver->flags & NO_EXCLUDE &&
	    (attr->exclude_user || attr->exclude_kernel || attr->exclude_hv || attr->exclude_idle ||
	     attr->exclude_host || attr->exclude_guest))
		return refuse(event, EINVAL, "perf_try_init_event");
	return error;
}

static int try_every_pmu(struct event *event)
{
	for (size_t i = 0; pmu_at(i); i++) {
		const int error = try_init_event(event, pmu_at(i));

		if (error != -ENOENT)
			return error;
	}
	event->pmu = NULL;
	return refuse(event, ENOENT, event->rule ? event->rule : "perf_init_event");
}

/* Arm's drivers learnt it only in Linux 6.6. */
static bool takes_extended_type(const struct pmu *pmu)
{
	return pmu->driver->flags & EXTENDED_TYPE && !pmu_has(pmu, ".no_extended_type");
}

static int init_event(struct event *event)
{
	struct perf_event_attr *attr = &event->attr;
	uint32_t type = attr->type;
	bool extended = false;

	if (type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE) {
		extended = attr->config >> 32 && setting("extended_type");
		type = extended ? (uint32_t)(attr->config >> 32) : PERF_TYPE_RAW;
		if (extended)
			attr->config &= UINT32_MAX;
	}
	for (const struct pmu *pmu; (pmu = pmu_by_type(type)); type = attr->type) {
		int error;

		if (attr->type != type && type != PERF_TYPE_RAW && !takes_extended_type(pmu))
			return refuse(event, ENOENT, "perf_init_event");
		error = try_init_event(event, pmu);
		/* A driver hands an event on by changing its type. */
		if (error != -ENOENT || attr->type == type || extended)
			return error;
	}
	return try_every_pmu(event);
}

static bool is_hardware(const struct event *event)
{
	return !(event->pmu->driver->flags & SOFTWARE_CONTEXT);
}

static int check_context(struct event *event)
{
	if (event->pid != -1 && event->pmu->driver->flags & CPU_ONLY)
		return refuse(event, EINVAL, "perf_event_alloc");
	if (event->pid == -1 && setting("paranoid") > 0 && !is_perfmon_capable())
		return refuse(event, EACCES, "perf_allow_cpu");
	for (const struct event *other = event->leader; other; other = other->sibling)
		if (is_hardware(event) && is_hardware(other) && other->pmu != event->pmu)
			return refuse(event, EINVAL, "perf_event_open");
	return 0;
}

/* What this leaves unchecked, the host's kernel checks on the backing event. */
int admit(struct event *event, struct perf_event_attr *user_attr, unsigned long flags)
{
	const int filtered = (int)setting("seccomp");
	int error = copy_attr(event, user_attr);

	if (filtered)
		return refuse(event, filtered, "seccomp");
	if (has_unknown_bits(flags, "open_flag_bits"))
		return refuse(event, EINVAL, "perf_event_open");
	if (!error)
		error = check_caller(event);
	if (!error)
		error = init_event(event);
	return error ? error : check_context(event);
}
