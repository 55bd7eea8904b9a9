/* SPDX-License-Identifier: BSD-3-Clause */
/* Why a machine has no core PMU, and what its owner can do about it. */
#include "machine/pmu.h"

int evfit_require_core_pmu(void)
{
	const int status = pmu_load();

	/* Without sysfs, as in a bare chroot, only the kernel can tell. */
	if (status != EVFIT_OK || pmu_core(0) || pmu_count() == 0)
		return status;
	if (evfit_cpu()->vendor != EVFIT_VENDOR_S390)
		return evfit_refuse(
			EVFIT_ENOPMU,
			"use software events such as task-clock and page-faults, or have "
			"the hypervisor pass the PMU to this virtual machine",
			"this machine has no hardware PMU: the kernel lists no core PMU "
			"in " PMU_DIRECTORY);
	return evfit_refuse(
		EVFIT_ENOPMU,
		"use software events such as task-clock and page-faults, or run in an "
		"LPAR whose activation profile enables the counter facility",
		"this machine has no hardware PMU: the CPU-measurement counter facility "
		"(CPU-MF) is absent, as it is under z/VM and KVM");
}
