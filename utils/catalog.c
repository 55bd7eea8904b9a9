/* SPDX-License-Identifier: BSD-3-Clause */
/* What the subcommands need to know about names. */
#include "catalog.h"

#include <string.h>

#include "commands.h"
#include "message.h"

int catalog_open(void)
{
	const int faults = evfit_definitions_load();

	if (faults < 0)
		return failure("%s", evfit_last_error());
	if (faults == 1)
		warning("%s", evfit_last_refusal()->cause);
	else if (faults > 1)
		warning("%s; EVFIT_VERBOSE=1 shows all %d faulty lines",
			evfit_last_refusal()->cause, faults);
	return STATUS_OK;
}

const char *without_table(const char *name)
{
	const char *colons = strstr(name, "::");

	return colons ? colons + strspn(colons, ":") : name;
}

const char *native_table(void)
{
	const struct evfit_table *table;

	for (size_t i = 0; (table = evfit_table(i)); i++) {
		if (table->main)
			return table->name;
	}
	return NULL;
}
