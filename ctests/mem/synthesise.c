// SPDX-License-Identifier: BSD-3-Clause
// synthesise RANK SAMPLES [OBJECTS] >FILE: a sample file, as if from hardware, with known shares.
// Of every ten samples, `grid` has six, `table` three and the OBJECTS others one. Rank 1 has no
// `table`, and gives those to `grid`. With STORE_PERIOD set, the samples of `table`, and those of
// `grid` from L2, are stores of that period. With THREADS set, all are time samples of that many.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "evfit.h"
#include "mem/record/writer.h"

enum {
	GRID,
	TABLE,
	FIRST_OTHER,
	OBJECT_SIZE = 1 << 20,
	PLACES = 64,
};

static struct writer writer;
static uint64_t store_period, threads;

#define PUT(...) writer_put(&writer, &(struct record){ __VA_ARGS__ })

static void put_names(uint64_t others)
{
	for (uint64_t line = 1; line <= PLACES; line++)
		PUT(RECORD_PLACE, .place = { line, line, "relax<double>", "/src/solver.cpp",
					     "/bin/app", "", "" });
	PUT(RECORD_OBJECT,
	    .object = { OBJECT_HEAP, 1, 0, "grid", "/bin/app", "main (app.c:7)", "", 0 });
	PUT(RECORD_OBJECT, .object = { OBJECT_GLOBAL, 0, MISSING, "table", "/bin/app", "", "", 0 });
	PUT(RECORD_SIZE, .size = { GRID, OBJECT_SIZE });
	PUT(RECORD_SIZE, .size = { TABLE, OBJECT_SIZE });
	for (uint64_t serial = 0; serial < others; serial++)
		PUT(RECORD_OBJECT, .object = { OBJECT_FILE, serial, MISSING,
					       "</h2><script>\"&\033[31m\xff", "", "", "", 0 });
}

// `grid` is swept once from end to end, two in six from L2 and the rest from RAM.
static struct sample_record sample_at(uint64_t rank, uint64_t index, uint64_t count,
				      uint64_t others)
{
	const uint64_t turn = index % 10;
	struct sample_record sample = {
		.time = 1000000000 * index / count,
		.object = GRID,
		.offset = OBJECT_SIZE * index / count,
		.place = turn < 2 ? 1 : 2,
		.source = EVFIT_SOURCE_PEBS,
		.access = EVFIT_ACCESS_LOAD,
		.level = turn < 2 ? EVFIT_LEVEL_L2 : EVFIT_LEVEL_RAM,
		.tlb = EVFIT_TLB_HIT,
		.latency = turn < 2 ? 20 : 320,
		.ip = 0x401000,
		.address = 0x7f0000000000 + index,
		.page_size = 4096,
		.pid = 100000,
		.tid = 100000,
		.period = 10007,
		.thread = MISSING,
		.node = MISSING,
	};

	if (turn == 9 || (turn >= 6 && rank != 1)) {
		sample.object = turn == 9 ? FIRST_OTHER + index / 10 % others : TABLE;
		sample.place = turn == 9 ? index / 10 / others % PLACES : 0;
		sample.offset = 0;
		sample.access = sample.level = sample.tlb = 0;
		sample.latency = MISSING;
	}
	if (store_period && (turn < 2 || sample.object == TABLE)) {
		sample.access = EVFIT_ACCESS_STORE;
		sample.tlb = EVFIT_TLB_MISS;
		sample.period = store_period;
	}
	if (threads) {
		sample.source = EVFIT_SOURCE_TIME;
		sample.period = 1000000;
		sample.thread = index % threads;
		sample.time = sample.period * index / threads;
		sample.address += 4096 * index;
	}
	return sample;
}

static uint64_t setting(const char *name)
{
	const char *text = getenv(name);

	return text ? strtoull(text, NULL, 10) : 0;
}

int main(int argc, char **argv)
{
	if (argc < 3)
		return 2;
	const uint64_t rank = strtoull(argv[1], NULL, 10), count = strtoull(argv[2], NULL, 10);
	const uint64_t others = argc > 3 ? strtoull(argv[3], NULL, 10) : 1;

	store_period = setting("STORE_PERIOD");
	threads = setting("THREADS");
	writer_start(&writer, STDOUT_FILENO);
	PUT(RECORD_RUN, .run = { 1700000000000000000 + rank, 1, rank, 100000, "0.1.0", "node",
				 "./app <in", "Made-up samples", "Sees nothing real." });
	writer_note(&writer, "A note.");
	put_names(others);
	for (uint64_t index = 0; index < count; index++)
		PUT(RECORD_SAMPLE, .sample = sample_at(rank, index, count, others));
	PUT(RECORD_LOSS, .loss = { .lost = 5 });
	PUT(RECORD_END, .end = { 1000000000, 0, MISSING, MISSING });
	return writer_finish(&writer) != 0;
}
