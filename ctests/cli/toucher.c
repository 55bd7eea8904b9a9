// SPDX-License-Identifier: BSD-3-Clause
// toucher N: touches N fresh pages in its first thread, N in a second thread and N in a child.
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "pages.h"

static void *touch(void *count)
{
	fault_in(strtoul(count, NULL, 10));
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t thread;
	int status = 0;

	if (argc != 2)
		errx(2, "usage: toucher PAGES");

	const pid_t child = fork();

	touch(argv[1]);
	if (child == 0)
		_exit(0);
	return child < 0 || pthread_create(&thread, NULL, touch, argv[1]) ||
	       pthread_join(thread, NULL) || wait(&status) != child || status;
}
