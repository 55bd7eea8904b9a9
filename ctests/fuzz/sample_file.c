// SPDX-License-Identifier: BSD-3-Clause
// A libFuzzer target: any bytes, read as a sample file and as a run report, and shown in every
// form.
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"
#include "mem/report/difference_output.h"
#include "mem/report/heat_map.h"
#include "mem/report/render.h"

enum {
	TOP = 3
};

static void require_samples_add_up(const struct profile *profile)
{
	uint64_t samples = 0;

	for (size_t i = 0; i < profile->objects.count; i++)
		samples += profile->objects.items[i]->tally.samples;
	require(samples + profile->unexplained.samples == profile->tally.samples);
}

static void require_no_difference(FILE *out, const struct profile *profile)
{
	struct difference difference = difference_between(profile, profile);

	for (size_t i = 0; i < difference.objects.count; i++)
		require(difference.objects.items[i].old == difference.objects.items[i].new);
	print_difference_text(out, &difference, TOP);
	difference_free(&difference);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	const int fd = memfd_create("input", 0);
	FILE *out = fopen("/dev/null", "w");
	struct profile profile = { 0 };
	struct counts counts = { 0 };
	char path[32];

	require(out && write(fd, bytes, size) == (ssize_t)size);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	counts_add_file(&counts, &profile, path);
	region_tables_summarise(&counts.regions, SPLIT_BY_THREAD);
	// Twice, as two ranks.
	profile_add_input(&profile, path);
	profile_add_input(&profile, path);
	profile_load(&profile);
	require_samples_add_up(&profile);

	draw_heat_maps(&profile, TOP);
	print_text(out, &profile, &counts, TOP);
	print_json(out, &profile, &counts, TOP);
	print_html(out, &profile, &counts, TOP);
	if (profile.measure == MEASURE_TIME)
		require_no_difference(out, &profile);
	counts_free(&counts);
	profile_free(&profile);
	fclose(out);
	close(fd);
	return 0;
}
