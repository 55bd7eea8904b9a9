/* SPDX-License-Identifier: BSD-3-Clause */
/* A whole file in memory, for reading. */
#include "mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct mapped_file map_file(const char *path)
{
	struct stat status;
	void *bytes;
	int descriptor;

	/* Before opening it, which would disturb a pipe or a device. */
	if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
		return (struct mapped_file){ 0 };
	descriptor = open(path, O_RDONLY | O_CLOEXEC);
	if (descriptor < 0)
		return (struct mapped_file){ 0 };
	bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
	close(descriptor);
	if (bytes == MAP_FAILED)
		return (struct mapped_file){ 0 };
	return (struct mapped_file){ bytes, (size_t)status.st_size };
}

void unmap_file(struct mapped_file *file)
{
	if (file->size)
		munmap((void *)file->bytes, file->size);
	*file = (struct mapped_file){ 0 };
}
