// SPDX-License-Identifier: BSD-3-Clause
// An MPI program whose rank R touches 100 * (R + 1) pages of one array.
#include <mpi.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	const size_t page = (size_t)getpagesize();
	int rank;

	prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);

	// Too large for the allocator to take from memory that MPI has used.
	volatile char *array = malloc(64 << 20); // site: array

	for (int i = 1; array && i <= 100 * (rank + 1); i++)
		array[i * page] = 1;
	free((void *)array);
	MPI_Finalize();
	return 0;
}
