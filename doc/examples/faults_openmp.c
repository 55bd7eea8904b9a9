/* SPDX-License-Identifier: BSD-3-Clause */
/* Each OpenMP thread counts its own page faults. */
#include <omp.h>
#include <pthread.h>

#include "example.h"

static unsigned long thread_id(void)
{
	return (unsigned long)pthread_self();
}

int main(void)
{
	check(PAPI_library_init(PAPI_VER_CURRENT));
	check(PAPI_thread_init(thread_id));

#pragma omp parallel
	{
		const int thread = omp_get_thread_num();
		const int pages = 1000 * (thread + 1);

		check(PAPI_register_thread());
		printf("thread %d: %d pages, %lld faults\n", thread, pages, count_faults(pages));
		check(PAPI_unregister_thread());
	}

	PAPI_shutdown();
	return EXIT_SUCCESS;
}
