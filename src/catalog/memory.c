/* SPDX-License-Identifier: BSD-3-Clause */
/* Chooses the source of memory samples: hardware where this user can have it, else page faults. */
#include "base/error.h"
#include "base/text.h"
#include "machine/pmu.h"
#include "sample/sampler.h"

#define USE_FAULTS "use MEM_SAMPLES, which samples page faults here"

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
		return evfit_refuse(
			EVFIT_EUNSUPPORTED, USE_FAULTS,
			"this CPU has Arm SPE, whose records evfit does not yet decode");
	if (evfit_cpu()->vendor == EVFIT_VENDOR_S390)
		return evfit_refuse(EVFIT_EUNSUPPORTED, USE_FAULTS,
				    "s390's sampling facility gives no data address");
	if (evfit_core_pmu_count() == 0)
		return evfit_refuse(EVFIT_ENOPMU, USE_FAULTS, "this machine has no hardware PMU");
	return evfit_refuse(
		EVFIT_EUNSUPPORTED, USE_FAULTS,
		"this PMU cannot sample memory accesses: the kernel offers no PEBS, IBS "
		"or POWER memory events, as in most virtual machines");
}

static int open_hardware(const struct order *order, struct evfit_sampler **sampler)
{
	const struct source *source = source_hardware();
	char fix[320] = "";

	if (!source)
		return refuse_hardware();

	const int status = sampler_create(order, source, sampler);

	if (status != EVFIT_EPERMISSION || evfit_permitted_domains() < 0)
		return status;
	text_append(fix, sizeof(fix), "%s; or " USE_FAULTS, evfit_last_refusal()->fix);
	return evfit_refuse(EVFIT_EPERMISSION, fix, "%s", evfit_last_refusal()->cause);
}

/* A shortage is the user's to mend: another source would only hide it. */
static bool lacks_hardware(int status)
{
	return status == EVFIT_ENOPMU || status == EVFIT_EUNSUPPORTED ||
	       status == EVFIT_EPERMISSION || status == EVFIT_EUNKNOWN;
}

static int open_best(const struct order *order, struct evfit_sampler **sampler)
{
	char passed_over[sizeof((*sampler)->source.passed_over)] = "";

	if (order->spec.kind == MEMORY_FAULTS)
		return sampler_create(order, &fault_source, sampler);

	int status = open_hardware(order, sampler);

	if (order->spec.kind != MEMORY_SAMPLES || order->spec.ldlat || !lacks_hardware(status))
		return status;
	if (source_hardware())
		text_append(passed_over, sizeof(passed_over), "%s", evfit_last_error());
	else
		text_append(passed_over, sizeof(passed_over), "%s.", evfit_last_refusal()->cause);
	evfit_clear_refusal();
	status = sampler_create(order, &fault_source, sampler);
	if (status == EVFIT_OK)
		text_append((*sampler)->source.passed_over, sizeof(passed_over), "%s", passed_over);
	return status;
}

static int check_extras(struct order *order)
{
	const struct evfit_sampler_extras *extras = &order->extras;

	if (extras->ring_pages & (extras->ring_pages - 1))
		return evfit_refuse(EVFIT_EINVALID, "give a power of two",
				    "a ring cannot have %zu pages", extras->ring_pages);
	if (!extras->overflow_period)
		return EVFIT_OK;
	if (order->target.inherit)
		return evfit_refuse(EVFIT_EUNSUPPORTED, "take the samples in batches",
				    "an inherited event cannot signal each overflow");
	if (order->spec.period && order->spec.period != extras->overflow_period)
		return evfit_refuse(EVFIT_EINVALID, "leave out :period, or give the same number",
				    "the overflow threshold is the period, and :period differs");
	order->spec.period = extras->overflow_period;
	return EVFIT_OK;
}

int evfit_sampler_open(const char *name, const struct evfit_options *options,
		       const struct evfit_sampler_extras *extras, struct evfit_sampler **sampler)
{
	struct order order = { .name = name };
	int status = spec_parse(name, &order.spec);

	if (extras)
		order.extras = *extras;
	if (status == EVFIT_OK)
		status = policy_target(options, &order.target);
	order.target.user_read = false;
	if (status == EVFIT_OK)
		status = check_extras(&order);
	if (status == EVFIT_OK)
		status = open_best(&order, sampler);
	return status == EVFIT_OK || !name ? status : refusal_about(name);
}

int evfit_sampler_new(const char *name, const struct evfit_options *options,
		      struct evfit_sampler **sampler)
{
	return evfit_sampler_open(name, options, NULL, sampler);
}

int evfit_memory_source(const char *name, const struct evfit_options *options,
			struct evfit_memory_source *source)
{
	const struct evfit_sampler_extras least = { .ring_pages = 1 };
	struct evfit_sampler *sampler = NULL;
	const int status = evfit_sampler_open(name, options, &least, &sampler);

	if (sampler)
		*source = sampler->source;
	evfit_sampler_free(sampler);
	return status;
}
