/* SPDX-License-Identifier: BSD-3-Clause */
/* Growing arrays, and tables that keep fixed-size values under keys of any length. */
#include "table.h"

#include <stdlib.h>
#include <string.h>

#include "message.h"

struct table_entry {
	uint64_t hash;
	size_t key_size;
	_Alignas(uint64_t) unsigned char bytes[]; /* the value, then the key */
};

void *make_room(void *items, size_t count, size_t *room, size_t item_size)
{
	if (count == *room) {
		*room = count ? 2 * count : 4;
		items = must(reallocarray(items, *room, item_size));
	}
	memset((char *)items + count * item_size, 0, item_size);
	return items;
}

static uint64_t hash_of(const unsigned char *key, size_t size)
{
	uint64_t hash = size;

	for (size_t at = 0; at < size; at += sizeof(hash)) {
		uint64_t word = 0;

		if (size - at >= sizeof(word))
			memcpy(&word, key + at, sizeof(word));
		else
			memcpy(&word, key + at, size - at);
		hash = (hash ^ word) * 0x9e3779b97f4a7c15;
		hash ^= hash >> 32;
	}
	return hash * 0x9e3779b97f4a7c15 >> 24;
}

static void enlarge(struct table *table)
{
	const size_t room = table->room ? 2 * table->room : 16;
	struct table_entry **slots = must(calloc(room, sizeof(void *)));

	for (size_t old = 0; old < table->room; old++) {
		if (!table->slots[old])
			continue;
		size_t slot = table->slots[old]->hash & (room - 1);

		while (slots[slot])
			slot = (slot + 1) & (room - 1);
		slots[slot] = table->slots[old];
	}
	free(table->slots);
	table->slots = slots;
	table->room = room;
}

void *table_get(struct table *table, const void *key, size_t key_size, size_t value_size,
		bool *added)
{
	const uint64_t hash = hash_of(key, key_size);
	struct table_entry *entry;
	size_t slot;

	if (2 * table->count >= table->room)
		enlarge(table);
	for (slot = hash & (table->room - 1); (entry = table->slots[slot]);
	     slot = (slot + 1) & (table->room - 1)) {
		if (entry->hash == hash && entry->key_size == key_size &&
		    memcmp(entry->bytes + value_size, key, key_size) == 0)
			break;
	}
	if (added)
		*added = !entry;
	if (!entry) {
		entry = must(calloc(1, sizeof(*entry) + value_size + key_size));
		entry->hash = hash;
		entry->key_size = key_size;
		memcpy(entry->bytes + value_size, key, key_size);
		table->slots[slot] = entry;
		table->count++;
	}
	return entry->bytes;
}

const char *table_intern(struct table *table, const char *text)
{
	return table_get(table, text, strlen(text) + 1, 0, NULL);
}

void *table_next(const struct table *table, size_t *cursor)
{
	while (*cursor < table->room) {
		struct table_entry *entry = table->slots[(*cursor)++];

		if (entry)
			return entry->bytes;
	}
	return NULL;
}

void table_free(struct table *table)
{
	for (size_t slot = 0; slot < table->room; slot++)
		free(table->slots[slot]);
	free(table->slots);
	*table = (struct table){ 0 };
}
