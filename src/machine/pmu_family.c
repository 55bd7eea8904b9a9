/* SPDX-License-Identifier: BSD-3-Clause */
/* Families of PMUs, such as uncore_imc_0 to uncore_imc_7, whose counts add up. */
#include "machine/pmu_family.h"

#include <fnmatch.h>
#include <string.h>

#include "base/text.h"

/* A number, or an address such as 3f4000. Two letters are no address, as cpum_cf shows. */
static bool is_suffix(const char *text)
{
	const size_t length = strlen(text);

	if (length > 2)
		return strspn(text, "0123456789abcdefABCDEF") == length;
	return length > 0 && strspn(text, "0123456789") == length;
}

size_t pmu_family_length(const struct pmu *pmu)
{
	const char *underscore = strrchr(pmu->id.name, '_');

	if (underscore && is_suffix(underscore + 1))
		return (size_t)(underscore - pmu->id.name);
	return strlen(pmu->id.name);
}

bool pmu_same_family(const struct pmu *a, const struct pmu *b)
{
	const size_t length = pmu_family_length(a);

	return pmu_family_length(b) == length && strncmp(a->id.name, b->id.name, length) == 0;
}

bool pmu_leads_family(const struct pmu *pmu)
{
	const struct pmu *first;

	for (size_t i = 0; (first = pmu_at(i)); i++)
		if (pmu_same_family(first, pmu))
			break;
	return first == pmu;
}

static const char *without_uncore(const char *name)
{
	const char *rest = text_after(name, "uncore_");

	return rest ? rest : name;
}

bool pmu_matches(const struct pmu *pmu, const char *pattern)
{
	const char *name = without_uncore(pmu->id.name);
	const char *bare = without_uncore(pattern);
	const char *rest = text_after(name, bare);

	if (!rest)
		return fnmatch(bare, name, FNM_CASEFOLD) == 0 ||
		       fnmatch(pattern, pmu->id.name, FNM_CASEFOLD) == 0;
	if (*rest == '_')
		return is_suffix(rest + 1);
	/* perf would also take uncore_imc_1 for a family, with uncore_imc_10 in it. */
	return *rest == '\0' || (is_suffix(rest) && pmu_family_length(pmu) == strlen(pmu->id.name));
}
