/* SPDX-License-Identifier: BSD-3-Clause */
/* The process's rank in a parallel job, as its launcher tells it. */
#include <stdlib.h>

#include "base/text.h"
#include "evfit_private.h"

long evfit_rank(void)
{
	/* An MPI launcher inside a Slurm job leaves Slurm's variable behind, so that comes last. */
	static const char *const variables[] = { "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
						 "MV2_COMM_WORLD_RANK", "SLURM_PROCID" };

	for (size_t i = 0; i < ARRAY_SIZE(variables); i++) {
		const char *value = getenv(variables[i]);
		uint64_t rank;

		if (value && text_to_number(value, &rank) && rank <= INT32_MAX)
			return (long)rank;
	}
	return -1;
}
