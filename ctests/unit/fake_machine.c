// SPDX-License-Identifier: BSD-3-Clause
// Shows the running case another machine's sysfs and cpuinfo, in a mount namespace.
#include "fake_machine.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include "../support/support.h"
#include "machine/pmu.h"

#define SOFTWARE_PMUS "software/type=1", "tracepoint/type=2", "breakpoint/type=5"
#define INTEL_FORMAT(pmu)                                                      \
	pmu "/format/event=config:0-7", pmu "/format/umask=config:8-15",       \
		pmu "/format/inv=config:23", pmu "/format/cmask=config:24-31", \
		pmu "/format/ldlat=config1:0-15"

static void lay_over(const char *source, const char *target)
{
	static bool is_private;

	if (!is_private &&
	    ((unshare(CLONE_NEWNS) != 0 && unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0) ||
	     mount("none", "/", "none", MS_REC | MS_PRIVATE, NULL) != 0))
		test_skip("no mount namespace: %s", strerror(errno));
	is_private = true;
	if (mount(source, target, "none", MS_BIND, NULL) != 0)
		test_skip("cannot mount over %s: %s", target, strerror(errno));
}

static void make_file(const char *root, const char *file)
{
	const size_t length = strcspn(file, "=");
	char path[PATH_MAX];
	FILE *out;

	assert_true(snprintf(path, sizeof(path), "%s/%.*s", root, (int)length, file) < PATH_MAX);
	for (char *slash = path + strlen(root); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		assert_true(mkdir(path, 0755) == 0 || errno == EEXIST);
		*slash = '/';
	}
	out = fopen(path, "we");
	assert_non_null(out);
	fprintf(out, "%s\n", file + length + 1);
	assert_int_equal(fclose(out), 0);
}

void fake_directory(const char *directory, const char *const files[])
{
	char root[PATH_MAX];

	snprintf(root, sizeof(root), "%s%s", test_directory(), strrchr(directory, '/'));
	for (; *files; files++)
		make_file(root, *files);
	lay_over(root, directory);
}

static void fake_machine(const char *cpuinfo, const char *const files[])
{
	const char *path = write_test_file("cpuinfo", cpuinfo);

	fake_directory(PMU_DIRECTORY, files);
	lay_over(path, "/proc/cpuinfo");
}

void fake_intel(void)
{
	static const char *const files[] = {
		SOFTWARE_PMUS,
		INTEL_FORMAT("cpu"), // NOLINT(bugprone-suspicious-missing-comma): joined on purpose
		"cpu/type=4",
		"cpu/perf_event_mux_interval_ms=4", // newer libpfm4 knows a PMU by it
		"cpu/freeze_on_smi=1",
		"cpu/events/cpu-cycles=event=0x3c",
		"cpu/events/mem-loads=event=0xcd,umask=0x1,ldlat=3",
		"cpu/events/mem-loads-aux=event=0x03,umask=0x82",
		"cpu/events/slots=event=0x00,umask=0x4",
		"cpu/events/topdown-retiring=event=0x00,umask=0x80",
		"msr/type=9",
		"msr/format/event=config:0-63",
		"msr/events/tsc=event=0x00",
		"msr/events/aperf=event=0x01",
		"msr/events/smi=event=0x04",
		"msr/events/twice=event=0x05",
		"power/type=11",
		"power/cpumask=0,28",
		"power/format/event=config:0-7",
		"power/events/energy-pkg=event=0x02",
		"power/events/energy-pkg.scale=2.3283064365386962890625e-10",
		"power/events/energy-pkg.unit=Joules",
		"power/events/twice=event=0x05",
		"broken/type=many",
		NULL,
	};

	fake_machine("vendor_id\t: GenuineIntel\n", files);
}

void fake_hybrid(void)
{
	static const char *const files[] = {
		SOFTWARE_PMUS,
		INTEL_FORMAT("cpu_core"),
		"cpu_core/type=4",
		"cpu_core/cpus=0-7",
		"cpu_core/freeze_on_smi=1",
		"cpu_core/events/mem-loads=event=0xcd,umask=0x1,ldlat=3",
		INTEL_FORMAT("cpu_atom"),
		"cpu_atom/type=10",
		"cpu_atom/cpus=8-11",
		"cpu_atom/freeze_on_smi=0",
		"cpu_atom/events/mem-loads=event=0xd0,umask=0x5,ldlat=3",
		NULL,
	};

	fake_machine("vendor_id\t: GenuineIntel\n", files);
}

void fake_amd(void)
{
	static const char *const files[] = {
		SOFTWARE_PMUS,
		"cpu/type=4",
		"cpu/format/event=config:0-7,32-35",
		"ibs_op/type=11",
		"ibs_op/format/swfilt=config2:0",
		NULL,
	};

	fake_machine("vendor_id\t: AuthenticAMD\n", files);
}

void fake_arm(void)
{
	static const char *const files[] = {
		SOFTWARE_PMUS,
		"armv8_pmuv3/type=8",
		"armv8_pmuv3/cpus=0-3",
		"armv8_pmuv3/format/event=config:0-15",
		"armv8_pmuv3/format/rdpmc=config1:1",
		"armv8_pmuv3/events/cpu_cycles=event=0x0011",
		"arm_spe_0/type=9",
		NULL,
	};

	fake_machine("CPU implementer\t: 0x41\n", files);
}

void fake_s390(void)
{
	static const char *const files[] = {
		SOFTWARE_PMUS,
		"cpum_sf/type=4",
		"cpum_cf/type=8",
		"cpum_cf/format/event=config:0-63",
		"cpum_cf/events/CPU_CYCLES=event=0x0000",
		"cpum_cf/events/INSTRUCTIONS=event=0x0001",
		"cpum_cf/events/L1D_DIR_WRITES=event=0x0004",
		NULL,
	};

	fake_machine("vendor_id       : IBM/S390\nprocessor 0: machine = 8561\n", files);
}

void fake_no_pmu(void)
{
	fake_machine("vendor_id\t: GenuineIntel\n", (const char *const[]){ SOFTWARE_PMUS, NULL });
}
