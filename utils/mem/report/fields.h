/* SPDX-License-Identifier: BSD-3-Clause */
/* An array of structures' time, by field. */
#ifndef MEM_FIELDS_H
#define MEM_FIELDS_H

#include "profile.h"

/* Shares the weight among the fields that the access covers. Its address must be exact. */
void fields_add(struct object *object, const struct sample_record *sample, double weight);
/* Once all is added: puts them in order, and drops those without weight. */
void fields_sort(struct object *object);
/* NULL in padding, or if the object has no type. */
const struct field *field_at(const struct object *object, uint64_t offset);

#endif
