/* SPDX-License-Identifier: BSD-3-Clause */
/* The event codes that the kernel names in a core PMU's events/. They are read once. */
#include "machine/listed.h"

#include <pthread.h>

#include "base/text.h"
#include "machine/pmu_terms.h"

#define CODES 0x4040

static struct listing {
	const struct pmu *pmu;
	uint64_t bits[CODES / 64];
} listings[CORE_TYPES_MAX];

bool pmu_alias_code(const struct pmu *pmu, const char *alias, uint64_t *code)
{
	char file[PMU_PATH_MAX];
	char terms[64];
	const char *value;

	snprintf(file, sizeof(file), "events/%s", alias);
	if (!pmu_read(pmu, file, terms, sizeof(terms)))
		return false;
	value = text_after(terms, "event=");
	return value && text_to_number(value, code);
}

static int note_alias(const char *alias, void *argument)
{
	struct listing *listing = argument;
	uint64_t code;

	if (pmu_alias_code(listing->pmu, alias, &code) && code < CODES)
		listing->bits[code / 64] |= UINT64_C(1) << code % 64;
	return 0;
}

static void read_listings(void)
{
	for (size_t i = 0; pmu_core(i); i++) {
		listings[i].pmu = pmu_core(i);
		pmu_each_alias(listings[i].pmu, note_alias, &listings[i]);
	}
}

bool pmu_lists_event(const struct pmu *pmu, uint64_t first, uint64_t last)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, read_listings);
	for (size_t i = 0; i < CORE_TYPES_MAX; i++)
		for (uint64_t code = first; listings[i].pmu == pmu && code <= last && code < CODES;
		     code++)
			if (listings[i].bits[code / 64] >> code % 64 & 1)
				return true;
	return false;
}
