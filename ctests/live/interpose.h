// SPDX-License-Identifier: BSD-3-Clause
// Counts the program's calls into the C library, and makes a chosen one fail.
#ifndef CTESTS_INTERPOSE_H
#define CTESTS_INTERPOSE_H

#include <stdbool.h>

enum call_kind {
	CALL_ALLOCATE,
	CALL_OPEN_EVENT,
	CALL_IOCTL,
	CALL_MMAP,
	CALL_READ,
	CALL_FCNTL,
	CALL_KINDS
};

// Zero these, then read them.
extern volatile int calls_made[CALL_KINDS];

// Makes the nth call of this kind from now fail, counting from 1.
void fail_nth_call(enum call_kind kind, int nth);

// Lets every call through again. Returns whether the chosen one was reached.
bool stop_failing(void);

#endif
