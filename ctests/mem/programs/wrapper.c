// SPDX-License-Identifier: BSD-3-Clause
// wrapper PROGRAM [ARGUMENT]...: a dynamically linked env(1), which a guest's busybox is not.
#include <unistd.h>

int main(int argc, char **argv)
{
	if (argc > 1)
		execv(argv[1], argv + 1);
	return 127;
}
