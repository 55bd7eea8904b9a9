// SPDX-License-Identifier: BSD-3-Clause
// An ordinary program for `evfit mem`: it answers queries from a table that it only reads.
#include <stdio.h>
#include <stdlib.h>

enum {
	PARTS = 1 << 19,
	QUERIES = 400,
	JOURNAL = 1 << 23,
};

struct part {
	int supplier;
	int price;
	char description[120];
};

static long total_price(const struct part *table, int supplier)
{
	long total = 0;

	for (long i = 0; i < PARTS; i++) {
		if (table[i].supplier == supplier)
			total += table[i].price;
	}
	return total;
}

int main(void)
{
	struct part *table = calloc(PARTS, sizeof(*table));
	long *journal = calloc(JOURNAL, sizeof(*journal));
	long sum = 0;

	if (!table || !journal)
		abort();
	for (int i = 0; i < PARTS; i++) {
		table[i].supplier = i % 1000;
		table[i].price = i % 97;
	}
	for (int query = 0; query < QUERIES; query++) {
		sum += total_price(table, query);
		for (long i = query; i < JOURNAL; i += JOURNAL / 64)
			journal[i] = sum;
	}
	printf("%ld\n", journal[QUERIES - 1]);
	free(table);
	free(journal);
	return 0;
}
