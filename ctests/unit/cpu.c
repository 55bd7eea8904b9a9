// SPDX-License-Identifier: BSD-3-Clause
// What /proc/cpuinfo and /proc/service_levels tell.
#include "machine/cpu.h"
#include "base/rank.h"
#include "unit.h"

static struct evfit_cpu parsed(const char *cpuinfo)
{
	struct evfit_cpu cpu;

	cpu_parse(cpuinfo, &cpu);
	return cpu;
}

static void assert_cpu(const char *cpuinfo, enum evfit_vendor vendor, const char *name)
{
	const struct evfit_cpu cpu = parsed(cpuinfo);

	assert_int_equal(cpu.vendor, vendor);
	assert_string_equal(cpu.name, name);
}

static void vendors_are_told_apart(void)
{
	assert_cpu("processor\t: 0\nvendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel\t\t: 85\n"
		   "model name\t: Intel(R) Xeon(R) Gold 6148\n",
		   EVFIT_VENDOR_INTEL, "Intel(R) Xeon(R) Gold 6148");
	assert_cpu("vendor_id\t: AuthenticAMD\nmodel name\t: AMD EPYC 7763", EVFIT_VENDOR_AMD,
		   "AMD EPYC 7763");
	assert_cpu("vendor_id\t: HygonGenuine\n", EVFIT_VENDOR_AMD, "unknown CPU");
	assert_cpu(
		"processor\t: 0\nCPU implementer\t: 0x41\nCPU variant\t: 0x3\nCPU part\t: 0xd0c\n",
		EVFIT_VENDOR_ARM, "Arm (implementer 0x41, part 0xd0c)");
	assert_cpu("processor\t: 0\ncpu\t\t: POWER9, altivec supported\n", EVFIT_VENDOR_POWER,
		   "POWER9, altivec supported");
	assert_cpu("vendor_id\t: CentaurHauls\ncpu family\t: 6\n", EVFIT_VENDOR_OTHER,
		   "unknown CPU");
	assert_cpu("", EVFIT_VENDOR_OTHER, "unknown CPU");
}

static void models_are_read(void)
{
	const struct evfit_cpu intel =
		parsed("vendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel\t\t: 85\n"
		       "model name\t: Xeon\nstepping\t: 7\nsiblings\t: 40\ncpu cores\t: 20\n");
	const struct evfit_cpu arm = parsed("CPU implementer\t: 0x41\nCPU variant\t: 0x1\n"
					    "CPU part\t: 0xd49\nCPU revision\t: 2\n");

	assert_true(intel.family == 6 && intel.model == 85 && intel.stepping == 7 && intel.smt);
	assert_true(arm.family == 0x41 && arm.model == 0xd49 && arm.stepping == 0x12 && !arm.smt);
}

static struct evfit_cpu s390_of_type(uint32_t type)
{
	char cpuinfo[512];

	snprintf(cpuinfo, sizeof(cpuinfo),
		 "vendor_id       : IBM/S390\n# processors    : 2\n"
		 "processor 0: version = 00,  identification = 0133E8,  machine = %u\n\n"
		 "cpu number      : 0\ncpu MHz dynamic : 4000\ncpu MHz static  : 5200\n",
		 type);
	return parsed(cpuinfo);
}

static void s390_types_give_the_generation(void)
{
	static const uint32_t first_types[] = { 2964, 3906, 8561, 3931, 9175 };
	const struct evfit_cpu z16 = s390_of_type(3931);
	const struct evfit_cpu unknown = s390_of_type(9999);

	for (uint32_t i = 0; i < 2 * ARRAY_SIZE(first_types); i++)
		assert_int_equal(s390_of_type(first_types[i / 2] + i % 2).generation, 13 + i / 2);
	assert_int_equal(z16.vendor, EVFIT_VENDOR_S390);
	assert_int_equal(z16.mhz, 5200);
	assert_string_equal(z16.name, "IBM z16 (type 3931)");
	assert_int_equal(unknown.generation, 0);
	assert_string_equal(unknown.name, "IBM Z (type 9999)");
}

static void service_levels_give_both_facilities(void)
{
	struct evfit_cpumf cpumf;

	cpumf_parse("VM: z/VM Version 7 Release 3.0\n"
		    "CPU-MF: Counter facility: version=3.7 authorization=002f\n"
		    "CPU-MF: Sampling facility: min_rate=22032 max_rate=180480636 cpu_speed=5508\n"
		    "CPU-MF: Sampling facility: mode=basic sample_size=32\n",
		    &cpumf);
	assert_true(cpumf.counters && cpumf.sampling);
	assert_int_equal(cpumf.first_version, 3);
	assert_int_equal(cpumf.second_version, 7);
	assert_int_equal(cpumf.authorisation, 0x2f);
	assert_int_equal(cpumf.min_period, 22032);
	assert_int_equal(cpumf.max_period, 180480636);
	cpumf_parse("VM: z/VM Version 7 Release 3.0\n", &cpumf);
	assert_false(cpumf.counters || cpumf.sampling || cpumf.second_version);
}

static void an_inner_launcher_gives_the_rank(void)
{
	clearenv();
	assert_true(job_rank() == -1);
	setenv("SLURM_PROCID", "3", 1);
	setenv("PMIX_RANK", "none", 1);
	assert_int_equal(job_rank(), 3);
	setenv("PMI_RANK", "17", 1);
	assert_int_equal(job_rank(), 17);
	assert_true(counts_for_node());
	setenv("SLURM_LOCALID", "0", 1);
	setenv("OMPI_COMM_WORLD_LOCAL_RANK", "1", 1);
	assert_false(counts_for_node());
}

static const struct test_case cases[] = {
	TEST(vendors_are_told_apart, AS_CALLER),
	TEST(models_are_read, AS_CALLER),
	TEST(s390_types_give_the_generation, AS_CALLER),
	TEST(service_levels_give_both_facilities, AS_CALLER),
	TEST(an_inner_launcher_gives_the_rank, AS_CALLER),
};

TEST_MAIN(cases)
