/* SPDX-License-Identifier: BSD-3-Clause */
/* An array of structures' time, by field. */
#include "fields.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
	/* The widest vector. A longer access is a copy, of which the start tells enough. */
	WIDEST_ACCESS = 256
};

/* The first field that ends after this offset in the structure, or their number. */
static size_t field_after(const struct type *type, uint64_t offset)
{
	size_t low = 0, high = type->fields.count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;
		const struct field *field = &type->fields.items[middle];

		if (field->offset + field->size <= offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static bool has_element_at(const struct object *object, uint64_t offset)
{
	return object->type && object->type->fields.count && offset >= object->first_element;
}

const struct field *field_at(const struct object *object, uint64_t offset)
{
	if (!has_element_at(object, offset))
		return NULL;
	const struct type *type = object->type;
	const uint64_t within = (offset - object->first_element) % type->size;
	const size_t index = field_after(type, within);

	if (index == type->fields.count || type->fields.items[index].offset > within)
		return NULL;
	return &type->fields.items[index];
}

/* Adds `weight` for each of the bytes from `start` to `end` of one structure. */
static void add_bytes(struct object *object, uint64_t start, uint64_t end, double weight)
{
	const struct type *type = object->type;

	for (size_t i = field_after(type, start);
	     i < type->fields.count && type->fields.items[i].offset < end; i++) {
		const struct field *field = &type->fields.items[i];
		const uint64_t bytes =
			MIN(end, field->offset + field->size) - MAX(start, field->offset);

		object->fields.items[i].weight += weight * (double)bytes;
	}
}

void fields_add(struct object *object, const struct sample_record *sample, double weight)
{
	if (!has_element_at(object, sample->offset))
		return;
	const struct type *type = object->type;
	const uint64_t size = MIN(MAX(sample->size, 1), WIDEST_ACCESS);
	uint64_t start = (sample->offset - object->first_element) % type->size;

	for (size_t i = object->fields.count; i < type->fields.count; i++)
		APPEND(&object->fields)->field = &type->fields.items[i];
	for (uint64_t left = size; left; start = 0) {
		const uint64_t bytes = MIN(left, type->size - start);

		add_bytes(object, start, start + bytes, weight / (double)size);
		left -= bytes;
	}
}

static int compare_fields(const void *left, const void *right)
{
	const struct field_weight *a = left, *b = right;

	if (a->weight != b->weight)
		return ORDER(b->weight, a->weight);
	return ORDER(a->field->offset, b->field->offset);
}

void fields_sort(struct object *object)
{
	SORT(&object->fields, compare_fields);
	while (object->fields.count && object->fields.items[object->fields.count - 1].weight == 0)
		object->fields.count--;
}
