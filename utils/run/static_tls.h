/* SPDX-License-Identifier: BSD-3-Clause */
/* Keeps LD_AUDIT from starving a program's libraries of thread-local storage. */
#ifndef UTILS_RUN_STATIC_TLS_H
#define UTILS_RUN_STATIC_TLS_H

#include <link.h>

/* For the program and each library that it starts with, in order. It may start the program again.
 */
void make_room_for_tls(const struct link_map *map);

#endif
