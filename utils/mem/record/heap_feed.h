/* SPDX-License-Identifier: BSD-3-Clause */
/* evfit's end of the channel from the preload library. */
#ifndef MEM_HEAP_FEED_H
#define MEM_HEAP_FEED_H

#include "recorder.h"

/* Sets the variable that leads programs to it. It lasts until evfit exits. NULL after a message. */
struct heap_channel *heap_feed_open(uint64_t min_size);
void heap_feed_drain(struct heap_channel *channel, struct recorder *recorder);
/* Notes what the tracking missed, and lets surviving processes go their way. */
void heap_feed_close(struct heap_channel *channel, struct recorder *recorder);

#endif
