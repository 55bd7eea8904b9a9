// SPDX-License-Identifier: BSD-3-Clause
// Feeds any bytes to the decoders as a ring's contents. The fuzzer and a seeded test share it.
#ifndef CTESTS_FUZZ_RING_RECORDS_H
#define CTESTS_FUZZ_RING_RECORDS_H

#include <stddef.h>
#include <stdint.h>

// The first byte picks the sample format and the second where the records begin, so that they
// wrap round. Aborts if a result breaks a promise; returns how many records were decoded.
size_t decode_as_ring(const uint8_t *bytes, size_t size);

#endif
