/* SPDX-License-Identifier: BSD-3-Clause */
/* The stock PAPIs in this user's search path, and what becomes of their programs under evfit. */
#ifndef UTILS_DOCTOR_SYSTEM_PAPI_H
#define UTILS_DOCTOR_SYSTEM_PAPI_H

#include "base/json.h"
#include "words.h"

/* Their files, each once. */
struct words find_system_papis(void);

/* A few sentences, which the caller frees. */
char *describe_system_papi(const char *path);
void json_system_papi(struct json *json, const char *path);

#endif
