/* SPDX-License-Identifier: BSD-3-Clause */
/* Growing arrays, and tables that keep fixed-size values under keys of any length. */
#ifndef MEM_TABLE_H
#define MEM_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Both kinds start out zeroed, and end the program when memory runs out. */

#define ARRAY(type)           \
	struct {              \
		type *items;  \
		size_t count; \
		size_t room;  \
	}

#define ITEM_SIZE(array) sizeof(*(array)->items) /* NOLINT(bugprone-sizeof-expression) */

/* A new, zeroed last item. */
#define APPEND(array)                                                                         \
	((array)->items =                                                                     \
		 make_room((array)->items, (array)->count, &(array)->room, ITEM_SIZE(array)), \
	 &(array)->items[(array)->count++])

#define SORT(array, compare)                                                               \
	((array)->count ? qsort((array)->items, (array)->count, ITEM_SIZE(array), compare) \
			: (void)0)

/* Makes `highest` at least `value`. */
#define RAISE(highest, value) ((highest) = (value) > (highest) ? (value) : (highest))

/* -1, 0 or 1. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

void *make_room(void *items, size_t count, size_t *room, size_t item_size);

struct table {
	struct table_entry **slots;
	size_t room;
	size_t count;
};

/* The value under `key`, which is zeroed if new, and never moves. `added` may be NULL. */
void *table_get(struct table *table, const void *key, size_t key_size, size_t value_size,
		bool *added);
/* A copy of `text` that lasts as long as the table; equal texts get the same pointer. */
const char *table_intern(struct table *table, const char *text);
/* Steps through the values, from a cursor of 0, in no order. NULL at the end. */
void *table_next(const struct table *table, size_t *cursor);
void table_free(struct table *table);

#endif
