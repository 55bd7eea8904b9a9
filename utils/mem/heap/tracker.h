/* SPDX-License-Identifier: BSD-3-Clause */
/* Inside the sampled program: chooses the blocks to follow, and reports them. */
#ifndef MEM_HEAP_TRACKER_H
#define MEM_HEAP_TRACKER_H

#include <stdbool.h>
#include <stddef.h>

#include "channel.h"

/* None of these allocates, locks or changes errno. */

/* Smaller blocks are not followed. SIZE_MAX without a channel. */
extern size_t tracker_min_size;

void tracker_attach(void);
/* Reports a new block with the call stack from `caller` up, unless that site is too busy. */
bool tracker_report_block(const void *block, size_t size, const void *caller);
/* Adds the process id. */
void tracker_send(struct heap_event *event);

/* The set of followed blocks, which lets free() pass over all others quickly. */
void tracker_remember(const void *block);
/* Whether the block was in the set. */
bool tracker_forget(const void *block);

#endif
