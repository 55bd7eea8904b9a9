/* SPDX-License-Identifier: BSD-3-Clause */
/* The sampled program's end of the channel. Nothing here allocates, locks or changes errno. */
#ifndef MEM_HEAP_SENDER_H
#define MEM_HEAP_SENDER_H

#include <stdbool.h>
#include <stddef.h>

#include "channel.h"

/* Keep these few: under an audit library, the loader has only a small reserve for them. */
#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

#pragma GCC visibility push(hidden)

/* NULL until sender_attach() has found one. */
extern struct heap_channel *channel;

void sender_attach(void);
/* It differs after a fork. */
uint32_t sender_pid(void);
uint64_t sender_time(void);
/* An event without a time is stamped here. */
void send_event(struct heap_event event, const uint64_t *payload);
void send_text(struct heap_event event, const char *text);
/* Zeroed memory that none of this library's hooks hears of, or NULL. */
void *map_private(size_t size);

#pragma GCC visibility pop

#endif
