// SPDX-License-Identifier: BSD-3-Clause
// A libFuzzer target: any bytes, as code of any instruction set, get a plan that can be followed.
#include "access/access.h"
#include "fuzz.h"

enum {
	START = 0x10000
};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	struct thread_state state = { .stack = bytes, .stack_size = size };
	struct evfit_sample sample = { 0 };
	struct access_plan plan;

	if (size < 3 || access_prepare(bytes[0] % 3) != EVFIT_OK)
		return 0;
	for (size_t i = 0; i < ACCESS_REGISTERS; i++)
		state.registers[i] = (uint64_t)bytes[i % size] << bytes[(i + 1) % size] % 64;
	sample.ip = START + (size - 3) * bytes[1] / UINT8_MAX;
	access_plan(bytes[0] % 3, &(struct code_window){ bytes + 2, START, size - 2 }, sample.ip,
		    &plan);
	access_resolve(&plan, &state, &sample);
	require(sample.ip - START < size - 2);
	require((sample.address || sample.base == DWARF_FS_BASE) == (sample.access != 0));
	return 0;
}
