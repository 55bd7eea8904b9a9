/* SPDX-License-Identifier: BSD-3-Clause */
/* The process's place in a parallel job, as its launcher tells it. */
#include "base/rank.h"

#include <stdlib.h>

#include "base/text.h"

/* An MPI launcher inside a Slurm job leaves Slurm's variables behind, so those come last. */

static long first_set(const char *const *variables)
{
	for (; *variables; variables++) {
		const char *value = getenv(*variables);
		uint64_t rank;

		if (value && text_to_number(value, &rank) && rank <= INT32_MAX)
			return (long)rank;
	}
	return -1;
}

long job_rank(void)
{
	static const char *const variables[] = {
		"OMPI_COMM_WORLD_RANK", "PMIX_RANK",	  "PMI_RANK",	  "MV2_COMM_WORLD_RANK",
		"PALS_RANKID",		"FLUX_TASK_RANK", "SLURM_PROCID", NULL,
	};

	return first_set(variables);
}

bool counts_for_node(void)
{
	static const char *const variables[] = {
		"OMPI_COMM_WORLD_LOCAL_RANK",
		"MPI_LOCALRANKID",
		"MV2_COMM_WORLD_LOCAL_RANK",
		"PALS_LOCAL_RANKID",
		"FLUX_TASK_LOCAL_ID",
		"SLURM_LOCALID",
		NULL,
	};

	return first_set(variables) <= 0;
}
