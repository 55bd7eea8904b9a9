/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads the kernel's perf_mem_data_src word. Its shifts are the same in both byte orders. */
#ifndef EVFIT_SAMPLE_DATA_SOURCE_H
#define EVFIT_SAMPLE_DATA_SOURCE_H

#include "evfit.h"

bool data_source_is_contended(uint64_t word);
enum evfit_access data_source_access(uint64_t word);
enum evfit_level data_source_level(uint64_t word);
enum evfit_tlb data_source_tlb(uint64_t word);

#endif
