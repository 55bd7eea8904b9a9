// SPDX-License-Identifier: BSD-3-Clause
// The libraries for older sonames, seen as programs of those versions see them. Sizes, offsets and
// constants are those of each version's own papi.h, on a 64-bit machine.
#include <dlfcn.h>

#include "live.h"

#define VERSION(major, minor) PAPI_VERSION_NUMBER(major, minor, 0, 0)
#define OLD(function) ((__typeof__(function) *)old_symbol(#function))

enum {
	OLD_EVENT_INFO_SIZE = 6680,
	OLD_PRESET_ENUM_AVAIL = 2,
	OLD_NTV_ENUM_UMASKS = 15,
	OLD_PRESET_BIT_INS = 1 << 4,
};

int PAPI_num_counters(void);
int PAPI_start_counters(int *events, int count);
int PAPI_read_counters(long long *values, int count);
int PAPI_accum_counters(long long *values, int count);
int PAPI_stop_counters(long long *values, int count);
int PAPI_flops(float *real_time, float *cpu_time, long long *total, float *rate);
int PAPI_flips(float *real_time, float *cpu_time, long long *total, float *rate);
void papif_library_init_(int *version);
void papif_enum_event__(int *code, int *modifier, int *result);
void papif_get_real_usec(long long *time);
void papif_start_counters(int *events, int *count, int *result);
void PAPIF_STOP_COUNTERS(long long *values, int *count, int *result);

struct old_papi {
	const char *library;
	int version;
	size_t disabled, index, pmu_names, bit_fields; // offsets in PAPI_component_info_t
};

static const struct old_papi papi_5_2 = { "libpapi.so.5", VERSION(5, 2), 640, 644, 0, 720 };
static const struct old_papi papi_5_6 = { "libpapi.so.5", VERSION(5, 6), 640, 644, 688, 1040 };
static const struct old_papi papi_6_0 = { "libpapi.so.6.0", VERSION(6, 0), 640, 644, 688, 1040 };
static const struct old_papi papi_7_0 = { "libpapi.so.7.0", VERSION(7, 0), 1536, 1544, 1592, 2264 };
static const struct old_papi papi_7_1 = { "libpapi.so.7.1", VERSION(7, 1), 1536, 1544, 1592, 2264 };
static const struct old_papi any_6_0 = { "libpapi-any.so", VERSION(6, 0), 640, 644, 688, 1040 };

static void *library;

// live_main() gives the whole case as the data.
static const struct old_papi *old_papi(void)
{
	return ((const struct test_case *)test_data())->data;
}

static void open_library(void)
{
	const struct old_papi *old = old_papi();
	char path[PATH_MAX];
	Dl_info core;

	assert_true(dladdr(dlsym(RTLD_DEFAULT, "evfit_core_calls"), &core));
	snprintf(path, sizeof(path), "%.*s%s", (int)(basename(core.dli_fname) - core.dli_fname),
		 core.dli_fname, old->library);
	library = dlopen(path, RTLD_NOW);
	if (!library)
		test_fail("%s", dlerror());
}

static void *old_symbol(const char *name)
{
	void *symbol = dlsym(library, name);

	if (!symbol)
		test_fail("%s", dlerror());
	return symbol;
}

static int int_at(const void *structure, size_t offset)
{
	return *(const int *)((const char *)structure + offset);
}

static void check_component(const struct old_papi *old, int component)
{
	const PAPI_component_info_t *info = OLD(PAPI_get_component_info)(component);
	const PAPI_component_info_t *real = PAPI_get_component_info(component);
	PAPI_option_t option;

	assert_string_equal(info->name, real->name);
	assert_string_equal(info->kernel_version, real->kernel_version);
	assert_memory_equal(info->disabled_reason, real->disabled_reason, 127);
	assert_int_equal(int_at(info, old->disabled), real->disabled);
	assert_int_equal(int_at(info, old->index), real->CmpIdx);
	assert_int_equal(int_at(info, old->index + 4), real->num_cntrs);
	assert_int_equal(int_at(info, old->index + 36), real->hardware_intr_sig);
	assert_int_equal(int_at(info, old->bit_fields),
			 int_at(real->reserved, sizeof(real->reserved)));
	if (old->pmu_names)
		assert_memory_equal((const char *)info + old->pmu_names, real->pmu_names,
				    40 * sizeof(char *));
	assert_ok(OLD(PAPI_get_cmp_opt)(PAPI_COMPONENTINFO, &option, component));
	assert_ptr_equal(option.cmp_info, info);
}

static void check_event_info(void)
{
	static PAPI_event_info_t info[2];

	memset(info, 0x55, sizeof(info));
	assert_ok(OLD(PAPI_get_event_info)(PAPI_TOT_INS, info));
	assert_string_equal(info->symbol, "PAPI_TOT_INS");
	assert_int_equal(info->event_type, OLD_PRESET_BIT_INS);
	for (size_t i = OLD_EVENT_INFO_SIZE; i < sizeof(info); i++)
		assert_int_equal(((char *)info)[i], 0x55);
}

static void check_enumeration(void)
{
	int code = PAPI_L1_DCM, expected = code, modifier = OLD_PRESET_ENUM_AVAIL, result;

	// A machine with a PMU has more presets than the test's own.
	OLD(papif_enum_event__)(&code, &modifier, &result);
	assert_ok(result);
	assert_ok(PAPI_enum_event(&expected, PAPI_PRESET_ENUM_AVAIL));
	assert_int_equal(code, expected);
	assert_true(has_core_pmu() || code == PAPI_L1_TCM);
	assert_ok(OLD(PAPI_enum_cmp_event)(&code, OLD_PRESET_ENUM_AVAIL, 0));
	assert_ok(PAPI_enum_event(&expected, PAPI_PRESET_ENUM_AVAIL));
	assert_int_equal(code, expected);
	assert_true(has_core_pmu() || code == PAPI_TOT_INS);
	while ((result = OLD(PAPI_enum_event)(&code, PAPI_ENUM_EVENTS)) == PAPI_OK)
		assert_in_range(code & PAPI_PRESET_AND_MASK, 0, PAPI_MAX_PRESET_EVENTS - 1);
	assert_papi(result, PAPI_ENOEVNT);
}

static void check_unit_masks(int component)
{
	int code = PAPI_NATIVE_MASK, expected, result;

	if (OLD(PAPI_enum_cmp_event)(&code, PAPI_ENUM_FIRST, component) != PAPI_OK)
		return;
	expected = code;
	result = PAPI_enum_cmp_event(&expected, PAPI_NTV_ENUM_UMASKS, component);
	assert_papi(OLD(PAPI_enum_cmp_event)(&code, OLD_NTV_ENUM_UMASKS, component), result);
}

static void serves_its_version(void)
{
	const struct old_papi *old = old_papi();
	int version = old->version;
	PAPI_option_t option;
	long long time = 0;

	require(sizeof(void *) == 8, "the offsets are those of 64-bit machines");
	use_software_presets();
	open_library();
	assert_papi(OLD(PAPI_library_init)(VERSION(4, 0)), PAPI_EINVAL);
	OLD(papif_library_init_)(&version);
	assert_int_equal(version, old->version);
	assert_int_equal(OLD(PAPI_library_init)(version), version);
	assert_papi(OLD(PAPI_library_init)(VERSION(7, 2)), PAPI_EINVAL);
	assert_int_equal(OLD(PAPI_get_opt)(PAPI_LIB_VERSION, NULL) >> 16, version >> 16);

	for (int component = 0; component < PAPI_num_components(); component++) {
		check_component(old, component);
		check_unit_masks(component);
	}
	assert_null(OLD(PAPI_get_component_info)(PAPI_num_components()));
	assert_ok(OLD(PAPI_get_opt)(PAPI_COMPONENTINFO, &option));
	assert_ptr_equal(option.cmp_info, OLD(PAPI_get_component_info)(0));
	check_event_info();
	check_enumeration();

	// So a read costs nothing more.
	assert_ptr_equal(OLD(PAPI_read), dlsym(RTLD_DEFAULT, "PAPI_read"));
	OLD(papif_get_real_usec)(&time);
	assert_true(time > 0);
}

static void counters_start_read_accumulate_and_stop(void)
{
	int events[] = { PAPI_TOT_INS, PAPI_L1_DCM }, missing = PAPI_LSU_IDL, count = 2, result;
	long long values[2];

	use_software_presets();
	open_library();
	assert_true(OLD(PAPI_num_counters)() > 0);
	assert_papi(OLD(PAPI_stop_counters)(values, 2), PAPI_ENOTRUN);
	assert_papi(OLD(PAPI_start_counters)(&missing, 1), PAPI_ENOEVNT);
	OLD(papif_start_counters)(events, &count, &result);
	assert_ok(result);
	assert_papi(OLD(PAPI_start_counters)(events, 2), PAPI_EINVAL);
	assert_papi(OLD(PAPI_read_counters)(values, 1), PAPI_EINVAL);
	assert_ok(OLD(PAPI_read_counters)(values, 2));

	touch_pages(100);
	assert_ok(OLD(PAPI_read_counters)(values, 2));
	assert_faults(values[0], 100);
	touch_pages(200);
	assert_ok(OLD(PAPI_accum_counters)(values, 2));
	assert_faults(values[1], 300);
	touch_pages(400);
	OLD(PAPIF_STOP_COUNTERS)(values, &count, &result);
	assert_ok(result);
	assert_faults(values[0], 400);

	assert_ok(OLD(PAPI_start_counters)(events, 1));
	OLD(PAPI_shutdown)();
	assert_papi(OLD(PAPI_stop_counters)(values, 2), PAPI_ENOTRUN);
}

// PAPI 6's calls of the same names count from the last call, and not from the first.
static void rates_give_totals_since_the_first_call(void)
{
	long long total, reference_cycles, cycles;
	float real_time, cpu_time, rate;

	setenv("PAPI_CSV_EVENT_FILE",
	       write_test_file("rates.csv", "CPU,perf\n"
					    "PRESET,PAPI_FP_OPS,NOT_DERIVED,perf::PAGE-FAULTS\n"
					    "PRESET,PAPI_TOT_INS,NOT_DERIVED,perf::PAGE-FAULTS\n"
					    "PRESET,PAPI_TOT_CYC,NOT_DERIVED,perf::MINOR-FAULTS\n"),
	       1);
	open_library();
	assert_ok(OLD(PAPI_flops)(&real_time, &cpu_time, &total, &rate));
	assert_true(total == 0 && real_time == 0 && rate == 0);
	assert_papi(OLD(PAPI_flips)(&real_time, &cpu_time, &total, &rate), PAPI_EINVAL);
	spin_ms(5);
	touch_pages(1000);
	assert_ok(OLD(PAPI_flops)(&real_time, &cpu_time, &total, &rate));
	assert_near(rate * cpu_time * 1e6, total, 2);
	touch_pages(500);
	assert_ok(OLD(PAPI_flops)(&real_time, &cpu_time, &total, &rate));
	assert_faults(total, 1500);
	assert_true(cpu_time >= 0.004);
	assert_ok(OLD(PAPI_stop_counters)(NULL, 0));

	for (int call = 0; call < 3; call++) {
		assert_ok(OLD(PAPI_ipc)(&real_time, &cpu_time, &total, &rate));
		assert_faults(total, call * 1000);
		touch_pages(1000);
	}
	assert_near(rate * 100, 100, 2);
	assert_ok(OLD(PAPI_stop_counters)(NULL, 0));

	for (int call = 0; call < 3; call++) {
		assert_ok(OLD(PAPI_epc)(0, &real_time, &cpu_time, &reference_cycles, &cycles,
					&total, &rate));
		touch_pages(1000);
	}
	assert_faults(total, 2000);
	assert_faults(cycles, 1000);
}

#define SERVES(old)                                                               \
	{                                                                         \
		.name = "serves_" #old, .run = serves_its_version, .data = &(old) \
	}

static const struct test_case cases[] = {
	SERVES(papi_5_2),
	SERVES(papi_5_6),
	SERVES(papi_6_0),
	SERVES(papi_7_0),
	SERVES(papi_7_1),
	SERVES(any_6_0),
	TEST(counters_start_read_accumulate_and_stop, AS_CALLER, .data = &papi_5_6),
	TEST(rates_give_totals_since_the_first_call, AS_CALLER, .data = &papi_5_6),
};

LIVE_MAIN(cases)
