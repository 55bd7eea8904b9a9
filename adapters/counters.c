/* SPDX-License-Identifier: BSD-3-Clause */
/* PAPI 5's high-level calls. 6.0 dropped seven of them, and gave PAPI_ipc and PAPI_epc new
 * meanings. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "version.h"

EXPORT int PAPI_num_counters(void);
EXPORT int PAPI_start_counters(int *events, int count);
EXPORT int PAPI_read_counters(long long *values, int count);
EXPORT int PAPI_accum_counters(long long *values, int count);
EXPORT int PAPI_stop_counters(long long *values, int count);
EXPORT int PAPI_flips(float *real_time, float *cpu_time, long long *total, float *rate);
EXPORT int PAPI_flops(float *real_time, float *cpu_time, long long *total, float *rate);

#define MAX_RATE_EVENTS 3
#define SECONDS_PER_US 1e-6f

enum purpose {
	COUNTERS,
	FLIPS,
	FLOPS,
	IPC,
	EPC,
};

/* A thread has one at most, in a slot of core's that nothing else uses since 6.0. */
struct measurement {
	enum purpose purpose;
	int set;
	int event_count;
	long long start_real_us, start_cpu_us, last_cpu_us;
	long long last_values[MAX_RATE_EVENTS];
};

/* What the rate calls report. Times and the total run from the first call, the rest from the last.
 */
struct rates {
	float real_time, cpu_time;
	long long total;
	long long changes[MAX_RATE_EVENTS];
	float per_us, per_cycle;
};

/* Starts PAPI if need be. The measurement is NULL if none runs. */
static int find_measurement(struct measurement **measurement)
{
	void *slot = NULL;
	int result;

	*measurement = NULL;
	if (PAPI_is_initialized() == PAPI_NOT_INITED) {
		int version = program_version();

		if (version > MINOR_VERSION(5, 7))
			version = MINOR_VERSION(5, 7);
		result = PAPI_library_init(version);
		if (result != version)
			return result;
	}
	result = PAPI_get_thr_specific(PAPI_TLS_HIGH_LEVEL, &slot);
	*measurement = slot;
	return result;
}

static void discard(struct measurement *measurement)
{
	PAPI_set_thr_specific(PAPI_TLS_HIGH_LEVEL, NULL);
	if (measurement->set != PAPI_NULL) {
		PAPI_cleanup_eventset(measurement->set);
		PAPI_destroy_eventset(&measurement->set);
	}
	free(measurement);
}

static int start(enum purpose purpose, const int *events, int count)
{
	struct measurement *measurement = malloc(sizeof(*measurement));
	int result;

	if (!measurement)
		return PAPI_ENOMEM;
	*measurement = (struct measurement){ purpose, PAPI_NULL, .event_count = count };
	result = PAPI_set_thr_specific(PAPI_TLS_HIGH_LEVEL, measurement);
	if (result == PAPI_OK)
		result = PAPI_create_eventset(&measurement->set);
	for (int i = 0; i < count && result == PAPI_OK; i++)
		result = PAPI_add_event(measurement->set, events[i]);
	measurement->start_real_us = PAPI_get_real_usec();
	measurement->start_cpu_us = PAPI_get_virt_usec();
	measurement->last_cpu_us = measurement->start_cpu_us;
	if (result == PAPI_OK)
		result = PAPI_start(measurement->set);
	if (result != PAPI_OK)
		discard(measurement);
	return result;
}

void PAPI_shutdown(void)
{
	void *measurement = NULL;

	if (PAPI_is_initialized() != PAPI_NOT_INITED)
		PAPI_get_thr_specific(PAPI_TLS_HIGH_LEVEL, &measurement);
	evfit_core_calls.shutdown();
	free(measurement);
}

int PAPI_num_counters(void)
{
	struct measurement *measurement;
	const int result = find_measurement(&measurement);

	if (result != PAPI_OK)
		return result;
	return PAPI_get_opt(PAPI_MAX_HWCTRS, NULL);
}

int PAPI_start_counters(int *events, int count)
{
	struct measurement *measurement;
	const int result = find_measurement(&measurement);

	if (result != PAPI_OK)
		return result;
	if (!events || count <= 0 || measurement)
		return PAPI_EINVAL;
	return start(COUNTERS, events, count);
}

/* Adds the counts to the values, or sets the values to them. Either way, counting starts anew. */
static int take_counts(long long *values, int count, bool add)
{
	struct measurement *measurement;
	const int result = find_measurement(&measurement);

	if (result != PAPI_OK)
		return result;
	if (!measurement || measurement->purpose != COUNTERS || !values ||
	    count < measurement->event_count)
		return PAPI_EINVAL;
	if (!add)
		memset(values, 0, (size_t)measurement->event_count * sizeof(*values));
	return PAPI_accum(measurement->set, values);
}

int PAPI_read_counters(long long *values, int count)
{
	return take_counts(values, count, false);
}

int PAPI_accum_counters(long long *values, int count)
{
	return take_counts(values, count, true);
}

/* It also ends a rate measurement, and then returns no values. */
int PAPI_stop_counters(long long *values, int count)
{
	struct measurement *measurement;
	int result = find_measurement(&measurement);

	if (result != PAPI_OK)
		return result;
	if (!measurement)
		return PAPI_ENOTRUN;
	if (measurement->purpose != COUNTERS)
		values = NULL;
	else if (!values || count < measurement->event_count)
		return PAPI_EINVAL;
	result = PAPI_stop(measurement->set, values);
	if (result == PAPI_OK)
		discard(measurement);
	return result;
}

static int read_rates(struct measurement *measurement, struct rates *rates)
{
	long long values[MAX_RATE_EVENTS] = { 0 };
	const int result = PAPI_read(measurement->set, values);
	const long long cpu_us = PAPI_get_virt_usec();

	if (result != PAPI_OK)
		return result;
	rates->real_time =
		(float)(PAPI_get_real_usec() - measurement->start_real_us) * SECONDS_PER_US;
	rates->cpu_time = (float)(cpu_us - measurement->start_cpu_us) * SECONDS_PER_US;
	rates->total = values[0];
	for (int i = 0; i < MAX_RATE_EVENTS; i++) {
		rates->changes[i] = values[i] - measurement->last_values[i];
		measurement->last_values[i] = values[i];
	}
	if (cpu_us > measurement->last_cpu_us)
		rates->per_us =
			(float)rates->changes[0] / (float)(cpu_us - measurement->last_cpu_us);
	if (rates->changes[1] > 0)
		rates->per_cycle = (float)rates->changes[0] / (float)rates->changes[1];
	measurement->last_cpu_us = cpu_us;
	return PAPI_OK;
}

/* The first call starts the measurement, and reports zeroes. */
static int measure_rates(enum purpose purpose, int event, struct rates *rates)
{
	const int events[MAX_RATE_EVENTS] = { event, PAPI_TOT_CYC, PAPI_REF_CYC };
	struct measurement *measurement;
	const int result = find_measurement(&measurement);

	*rates = (struct rates){ 0 };
	if (result != PAPI_OK)
		return result;
	if (measurement && measurement->purpose != purpose)
		return PAPI_EINVAL;
	if (measurement)
		return read_rates(measurement, rates);
	if (purpose == FLIPS || purpose == FLOPS)
		return start(purpose, events, 1);
	if (purpose == EPC && PAPI_query_event(PAPI_REF_CYC) == PAPI_OK)
		return start(purpose, events, 3);
	return start(purpose, events, 2);
}

static int report_rate(enum purpose purpose, int event, float *real_time, float *cpu_time,
		       long long *total, float *rate, struct rates *rates)
{
	int result = PAPI_EINVAL;

	if (real_time && cpu_time && total && rate)
		result = measure_rates(purpose, event, rates);
	if (result != PAPI_OK)
		return result;
	*real_time = rates->real_time;
	*cpu_time = rates->cpu_time;
	*total = rates->total;
	*rate = purpose == FLIPS || purpose == FLOPS ? rates->per_us : rates->per_cycle;
	return PAPI_OK;
}

int PAPI_flips(float *real_time, float *cpu_time, long long *total, float *rate)
{
	struct rates rates;

	return report_rate(FLIPS, PAPI_FP_INS, real_time, cpu_time, total, rate, &rates);
}

int PAPI_flops(float *real_time, float *cpu_time, long long *total, float *rate)
{
	struct rates rates;

	return report_rate(FLOPS, PAPI_FP_OPS, real_time, cpu_time, total, rate, &rates);
}

int PAPI_ipc(float *real_time, float *cpu_time, long long *total, float *rate)
{
	struct rates rates;

	if (program_version() >= MINOR_VERSION(6, 0))
		return evfit_core_calls.ipc(real_time, cpu_time, total, rate);
	return report_rate(IPC, PAPI_TOT_INS, real_time, cpu_time, total, rate, &rates);
}

int PAPI_epc(int event, float *real_time, float *cpu_time, long long *reference_cycles,
	     long long *cycles, long long *total, float *rate)
{
	struct rates rates;
	int result;

	if (program_version() >= MINOR_VERSION(6, 0))
		return evfit_core_calls.epc(event, real_time, cpu_time, reference_cycles, cycles,
					    total, rate);
	if (!reference_cycles || !cycles)
		return PAPI_EINVAL;
	if (event == 0)
		event = PAPI_TOT_INS;
	result = report_rate(EPC, event, real_time, cpu_time, total, rate, &rates);
	if (result != PAPI_OK)
		return result;
	*cycles = rates.changes[1];
	*reference_cycles = rates.changes[2];
	return PAPI_OK;
}

FORTRAN(papif_num_counters, PAPIF_NUM_COUNTERS, (int *count))
{
	*count = PAPI_num_counters();
}

FORTRAN(papif_start_counters, PAPIF_START_COUNTERS, (int *events, const int *count, int *result))
{
	*result = PAPI_start_counters(events, *count);
}

FORTRAN(papif_read_counters, PAPIF_READ_COUNTERS,
	(long long *values, const int *count, int *result))
{
	*result = PAPI_read_counters(values, *count);
}

FORTRAN(papif_accum_counters, PAPIF_ACCUM_COUNTERS,
	(long long *values, const int *count, int *result))
{
	*result = PAPI_accum_counters(values, *count);
}

FORTRAN(papif_stop_counters, PAPIF_STOP_COUNTERS,
	(long long *values, const int *count, int *result))
{
	*result = PAPI_stop_counters(values, *count);
}

FORTRAN(papif_flips, PAPIF_FLIPS,
	(float *real_time, float *cpu_time, long long *total, float *rate, int *result))
{
	*result = PAPI_flips(real_time, cpu_time, total, rate);
}

FORTRAN(papif_flops, PAPIF_FLOPS,
	(float *real_time, float *cpu_time, long long *total, float *rate, int *result))
{
	*result = PAPI_flops(real_time, cpu_time, total, rate);
}

FORTRAN(papif_ipc, PAPIF_IPC,
	(float *real_time, float *cpu_time, long long *total, float *rate, int *result))
{
	*result = PAPI_ipc(real_time, cpu_time, total, rate);
}

FORTRAN(papif_epc, PAPIF_EPC,
	(const int *event, float *real_time, float *cpu_time, long long *reference_cycles,
	 long long *cycles, long long *total, float *rate, int *result))
{
	*result = PAPI_epc(*event, real_time, cpu_time, reference_cycles, cycles, total, rate);
}
