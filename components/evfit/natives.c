/* SPDX-License-Identifier: BSD-3-Clause */
/* Native event codes: one for each distinct name, valid for the life of the process. */
#include "natives.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define CHUNK_SIZE 128
#define CHUNKS_MAX 8192
#define PADDING_CODE (CHUNK_SIZE * CHUNKS_MAX)

/* Chunks never move, so a reader needs no lock. */
static struct native *chunks[CHUNKS_MAX];
static atomic_uint count;

struct native *native_of(unsigned int code)
{
	return code < count ? &chunks[code / CHUNK_SIZE][code % CHUNK_SIZE] : NULL;
}

static int tell_core(int component, int code, const char *name)
{
	/* Or core answers with another component's last code. */
	_papi_hwi_set_papi_event_code(0, -1);
	return _papi_hwi_native_to_eventcode(component, code, -1, name);
}

static struct native *append(int component, const char *name)
{
	const unsigned int code = count;
	struct native **chunk = &chunks[code / CHUNK_SIZE];
	char *copy;
	int papi_code;

	if (code == PADDING_CODE || (!*chunk && !(*chunk = calloc(CHUNK_SIZE, sizeof(**chunk)))))
		return NULL;
	copy = strdup(name);
	papi_code = copy ? tell_core(component, (int)code, name) : PAPI_ENOMEM;
	if (papi_code < 0) {
		free(copy);
		return NULL;
	}
	(*chunk)[code % CHUNK_SIZE] = (struct native){
		.name = copy, .code = code, .papi_code = papi_code, .component = component
	};
	count = code + 1;
	return native_of(code);
}

/* Core looks a code up and adds it without a lock between, so two threads would get two. */
struct native *native_intern(int component, const char *name)
{
	struct native *native;

	component_lock(NAMES_LOCK);
	for (unsigned int code = 0; (native = native_of(code)); code++)
		if (native->component == component && strcmp(native->name, name) == 0)
			break;
	if (!native)
		native = append(component, name);
	component_unlock(NAMES_LOCK);
	if (!native)
		evfit_refuse(EVFIT_ENOMEM, "free some memory, or use fewer distinct names",
			     "out of memory for another event name");
	return native;
}

/* PAPI's codes are places in a table, so the places of other components' events are filled. */
void natives_replay(void)
{
	struct native *native;
	int padding = PADDING_CODE;

	component_lock(NAMES_LOCK);
	for (unsigned int code = 0; (native = native_of(code)); code++) {
		const int before = native->papi_code - 1;

		while ((before & PAPI_NATIVE_MASK) && _papi_hwi_eventcode_to_native(before) < 0 &&
		       tell_core(CPU_COMPONENT, padding++, NULL) >= 0)
			continue;
		native->papi_code = tell_core(native->component, (int)code, native->name);
	}
	component_unlock(NAMES_LOCK);
}
