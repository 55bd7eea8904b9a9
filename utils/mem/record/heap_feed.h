/* SPDX-License-Identifier: BSD-3-Clause */
/* evfit's end of the channel from the preload library. */
#ifndef MEM_HEAP_FEED_H
#define MEM_HEAP_FEED_H

#include "recorder.h"

struct heap_feed;

/*
 * Sets the variables that make `command` load the library and find the feed, and returns a status.
 * Where a limit leaves no room for the channel, it warns and leaves `*feed` alone.
 */
int heap_feed_open(const char *command, uint64_t min_size, struct heap_feed **feed);
/* From now on it also drains by itself, when room runs short. */
void heap_feed_start(struct heap_feed *feed, struct recorder *recorder);
void heap_feed_drain(struct heap_feed *feed);
/* Drains the rest, notes what was missed, lets surviving processes go their way, and frees it. */
void heap_feed_close(struct heap_feed *feed);

#endif
