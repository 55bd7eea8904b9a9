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

bool job_has_other_ranks(void)
{
	static const char *const sizes[] = {
		"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE", "FLUX_JOB_SIZE",
		"SLURM_STEP_NUM_TASKS", NULL,
	};
	const long size = first_set(sizes);

	if (job_rank() != 0)
		return job_rank() > 0;
	return size > 1 || (size < 0 && !getenv("SLURM_PROCID"));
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

/* FNV-1a, which is the same on every host of a job. Returns whether the variable is set. */
static bool hash_variable(uint64_t *hash, const char *name)
{
	const char *value = getenv(name), *letter = value ? value : "";

	do
		*hash = (*hash ^ (unsigned char)*letter) * 0x100000001b3;
	while (*letter++);
	return value != NULL;
}

uint64_t job_identity(void)
{
	static const char *const mpi_variables[] = {
		"PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid", "OMPI_COMM_WORLD_SIZE", "PMI_JOBID",
		"PMI_SIZE",	  "MV2_COMM_WORLD_SIZE",
	};
	uint64_t hash = 0xcbf29ce484222325;
	bool under_mpi = false;

	for (size_t i = 0; i < ARRAY_SIZE(mpi_variables); i++)
		under_mpi |= hash_variable(&hash, mpi_variables[i]);
	hash_variable(&hash, "SLURM_JOB_ID");
	/* In a batch script, mpirun starts a step only for the other nodes' ranks. */
	if (!under_mpi)
		hash_variable(&hash, "SLURM_STEP_ID");
	return hash;
}
