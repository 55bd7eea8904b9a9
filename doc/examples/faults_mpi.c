/* SPDX-License-Identifier: BSD-3-Clause */
/* Each MPI rank counts its own page faults, and rank 0 prints the sum. */
#include <mpi.h>

#include "example.h"

int main(int argc, char **argv)
{
	enum {
		PAGES = 1000
	};
	int rank, ranks;
	long long total;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &ranks);
	check(PAPI_library_init(PAPI_VER_CURRENT));

	const long long faults = count_faults(PAGES);
	MPI_Reduce(&faults, &total, 1, MPI_LONG_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
	if (rank == 0)
		printf("%d ranks: %d pages, %lld faults\n", ranks, ranks * PAGES, total);

	PAPI_shutdown();
	MPI_Finalize();
	return EXIT_SUCCESS;
}
