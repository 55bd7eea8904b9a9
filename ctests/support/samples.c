// SPDX-License-Identifier: BSD-3-Clause
// Short cuts for tests of memory samples.
#include "samples.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "decision/render.h"

void expect_evfit(int status, int expected, const char *call, const char *file, int line)
{
	if (status != expected)
		test_fail_at(file, line, "%s gave %d, not %d: %s", call, status, expected,
			     evfit_last_error());
}

struct array fresh_array(size_t pages)
{
	return (struct array){ .start = map_fresh_pages(pages), .pages = pages };
}

void touch_array(const struct array *array)
{
	madvise(array->start, array->pages * (size_t)getpagesize(), MADV_DONTNEED);
	store_to_pages(array->start, array->pages);
}

void tally_samples(const struct evfit_sample *samples, int count, struct array *arrays,
		   size_t array_count)
{
	for (const struct evfit_sample *sample = samples; sample < samples + count; sample++) {
		for (struct array *array = arrays; array && array < arrays + array_count; array++) {
			const uint64_t offset = sample->address - (uintptr_t)array->start;

			if (offset / (uint64_t)getpagesize() >= array->pages)
				continue;
			array->samples++;
			array->last = *sample;
		}
	}
}

int64_t drain_into(struct evfit_sampler *sampler, struct array *arrays, size_t array_count)
{
	struct evfit_sample batch[37];
	int64_t total = 0;
	int count = ARRAY_SIZE(batch);

	while (count == ARRAY_SIZE(batch)) {
		count = evfit_sampler_drain(sampler, batch, ARRAY_SIZE(batch), sizeof(*batch));
		assert_between(count, 0, ARRAY_SIZE(batch));
		tally_samples(batch, count, arrays, array_count);
		total += count;
	}
	return total;
}

struct evfit_sampler *started_sampler(const char *name, uint32_t flags)
{
	const struct evfit_options options = { .size = sizeof(options), .flags = flags };
	struct evfit_sampler *sampler = NULL;

	assert_evfit(evfit_sampler_new(name, &options, &sampler), EVFIT_OK);
	assert_evfit(evfit_sampler_start(sampler), EVFIT_OK);
	return sampler;
}

struct evfit_sample_totals totals_of(struct evfit_sampler *sampler)
{
	struct evfit_sample_totals totals;

	assert_evfit(evfit_sampler_totals(sampler, &totals, sizeof(totals)), EVFIT_OK);
	return totals;
}

const char *text_of_decision(struct evfit_decision *decision)
{
	static char text[16384];
	FILE *out = fmemopen(text, sizeof(text), "w");

	assert_non_null(out);
	fprintf(out, "%s\n", decision->description);
	print_decision(out, decision);
	fclose(out);
	evfit_decision_free(decision);
	return text;
}

const char *explanation_of(struct evfit_sampler *sampler)
{
	struct evfit_decision *decision = NULL;

	assert_evfit(evfit_sampler_explain(sampler, &decision), EVFIT_OK);
	return text_of_decision(decision);
}

void require_time_samples(void)
{
	struct evfit_sampler *sampler = NULL;

	if (evfit_sampler_new("MEM_TIME", NULL, &sampler) == EVFIT_EUNSUPPORTED)
		test_skip("this build decodes no instructions of this machine");
	assert_non_null(sampler);
	evfit_sampler_free(sampler);
}

__attribute__((no_sanitize("address", "thread", "undefined"))) void
sweep_array(const struct array *array, int times)
{
	const volatile char *start = array->start;
	const size_t size = array->pages * (size_t)getpagesize();

	while (times-- > 0)
		for (size_t i = 0; i < size; i += 64)
			(void)start[i];
}
