/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads the regions of a run report. */
#ifndef MEM_REGION_INPUT_H
#define MEM_REGION_INPUT_H

#include <jansson.h>

#include "region_table.h"

/* The texts are kept in `texts`. A report without regions adds nothing. */
void regions_add_document(struct region_tables *tables, struct table *texts,
			  const json_t *document);

/* A member's text, kept in `texts`; empty if it is none. */
static inline const char *text_of(struct table *texts, const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));

	return table_intern(texts, text ? text : "");
}

/* 0 if it is none. */
static inline int64_t number_of(const json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

#endif
