/* SPDX-License-Identifier: BSD-3-Clause */
/* Regions by PAPI's high-level API, in a program that knows nothing of evfit. See regions.md. */
#include <papi.h>
#include <stdio.h>
#include <stdlib.h>

#define SIZE 4000000

int main(void)
{
	double *field = malloc(SIZE * sizeof(*field));
	double sum = 0;

	if (!field)
		return EXIT_FAILURE;
	PAPI_hl_region_begin("setup");
	for (int i = 0; i < SIZE; i++)
		field[i] = i;
	PAPI_hl_region_end("setup");

	PAPI_hl_region_begin("solve");
	for (int step = 0; step < 20; step++) {
		PAPI_hl_region_begin("sweep");
#pragma omp parallel for reduction(+ : sum)
		for (int i = 0; i < SIZE; i++)
			sum += field[i] *= 0.5;
		PAPI_hl_region_end("sweep");
	}
	PAPI_hl_region_end("solve");

	printf("%g\n", sum);
	free(field);
	return EXIT_SUCCESS;
}
