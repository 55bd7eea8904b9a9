/* SPDX-License-Identifier: BSD-3-Clause */
/* Chooses the source for a memory event: for MEM_SAMPLES, hardware where this user can have it. */
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "machine/pmu.h"
#include "sample/sampler.h"

#define USE_TIME "use MEM_TIME, which needs no sampling hardware"

static bool has_spe(void)
{
	for (size_t i = 0; i < pmu_count(); i++)
		if (pmu_at(i)->kind == PMU_SPE)
			return true;
	return false;
}

static int refuse_hardware(void)
{
	if (has_spe())
		return evfit_refuse(EVFIT_EUNSUPPORTED, USE_TIME,
				    "this CPU has Arm SPE, whose records evfit does not decode");
	if (evfit_cpu()->vendor == EVFIT_VENDOR_S390)
		return evfit_refuse(EVFIT_EUNSUPPORTED, USE_TIME,
				    "s390's sampling facility gives no data address");
	if (evfit_core_pmu_count() == 0)
		return evfit_refuse(EVFIT_ENOPMU, USE_TIME, "this machine has no hardware PMU");
	return evfit_refuse(
		EVFIT_EUNSUPPORTED, USE_TIME,
		"this PMU cannot sample memory accesses: the kernel offers no PEBS, IBS "
		"or POWER memory events, as in most virtual machines");
}

static int open_hardware(const struct order *order, struct evfit_sampler **sampler)
{
	const struct source *source = hardware_source();
	char fix[320] = "";

	if (!source)
		return refuse_hardware();

	const int status = sampler_create(order, source, sampler);

	if (status != EVFIT_EPERMISSION || evfit_permitted_domains() < 0)
		return status;
	text_append(fix, sizeof(fix), "%s; or " USE_TIME, evfit_last_refusal()->fix);
	return evfit_refuse(EVFIT_EPERMISSION, fix, "%s", evfit_last_refusal()->cause);
}

/* A shortage is the user's to mend: another source would only hide it. */
static bool lacks_hardware(int status)
{
	return status == EVFIT_ENOPMU || status == EVFIT_EUNSUPPORTED ||
	       status == EVFIT_EPERMISSION || status == EVFIT_EUNKNOWN;
}

static int fall_back_to_time(const struct order *order, struct evfit_sampler **sampler)
{
	const struct evfit_refusal *refusal = evfit_last_refusal();
	struct passed_over hardware = { .refusal.status = refusal->status };

	text_append(hardware.cause, sizeof(hardware.cause), "%s", refusal->cause);
	if (hardware_source())
		text_append(hardware.fix, sizeof(hardware.fix), "%s", refusal->fix);
	evfit_clear_refusal();

	char *other_fix = strstr(hardware.fix, "; or " USE_TIME);

	if (other_fix)
		*other_fix = '\0';

	const int status = sampler_create(order, &time_source, sampler);

	/* Without a decoder, permission is all that could help. */
	if (status == EVFIT_EUNSUPPORTED && hardware.refusal.status == EVFIT_EPERMISSION)
		return evfit_refuse(EVFIT_EPERMISSION, hardware.fix, "%s", hardware.cause);
	if (status != EVFIT_OK)
		return status;

	struct passed_over *kept = &(*sampler)->hardware;

	*kept = hardware;
	kept->refusal.cause = kept->cause;
	kept->refusal.fix = *kept->fix ? kept->fix : NULL;
	(*sampler)->about.hardware = &kept->refusal;
	return EVFIT_OK;
}

static int open_best(const struct order *order, struct evfit_sampler **sampler)
{
	if (order->event.kind == MEMORY_FAULTS)
		return sampler_create(order, &fault_source, sampler);
	if (order->event.kind == MEMORY_TIME)
		return sampler_create(order, &time_source, sampler);

	const int status = open_hardware(order, sampler);

	if (order->event.kind == MEMORY_SAMPLES && !order->event.ldlat && lacks_hardware(status))
		return fall_back_to_time(order, sampler);
	return status;
}

static int take_options(const struct evfit_sampler_options *options, struct order *order)
{
	uint64_t *period = &order->event.modifiers.period;

	if (!options)
		return EVFIT_OK;
	if (options->size < sizeof(*options))
		return evfit_refuse(EVFIT_EINVALID,
				    "set size to sizeof(struct evfit_sampler_options)",
				    "the sampler's options have no size");
	order->options = *options;
	if (options->signal && order->target.inherit)
		return evfit_refuse(EVFIT_EUNSUPPORTED, "take the samples in batches",
				    "an inherited event cannot signal each overflow");
	if (options->period && *period && *period != options->period)
		return evfit_refuse(EVFIT_EINVALID, "leave out :period, or give the same number",
				    "the overflow threshold is the period, and :period differs");
	if (options->period)
		*period = options->period;
	return EVFIT_OK;
}

int sampler_open(const char *name, const struct target *target,
		 const struct evfit_sampler_options *options, struct evfit_sampler **sampler)
{
	struct order order = { .name = name, .target = *target };
	int status = memory_event_parse(name, &order.event);

	order.target.user_read = false;
	if (status == EVFIT_OK)
		status = take_options(options, &order);
	return status == EVFIT_OK ? open_best(&order, sampler) : status;
}

int evfit_sampler_open(const char *name, const struct evfit_options *options,
		       const struct evfit_sampler_options *sampler_options,
		       struct evfit_sampler **sampler)
{
	struct target target;
	int status = policy_target(options, &target);

	if (status == EVFIT_OK)
		status = sampler_open(name, &target, sampler_options, sampler);
	if (status == EVFIT_OK) {
		sampler_log_decision(*sampler);
		return EVFIT_OK;
	}
	if (name)
		refusal_about(name);
	evfit_log_refusal();
	return status;
}

int evfit_sampler_new(const char *name, const struct evfit_options *options,
		      struct evfit_sampler **sampler)
{
	return evfit_sampler_open(name, options, NULL, sampler);
}
