/* SPDX-License-Identifier: BSD-3-Clause */
/* The first pass over a sample file: its names, and which kinds of sample it holds. */
#ifndef MEM_SURVEY_H
#define MEM_SURVEY_H

#include "profile.h"
#include "progress.h"

/* Objects, places and regions of the same name become one, also across inputs. */
void survey_input(struct profile *profile, struct input *input, struct progress *progress);
/* After all inputs. A worker thread names "inner" what the main thread names "outer/inner". */
void survey_join_regions(struct profile *profile);
/* Finds or adds the object. `site` may be NULL. */
struct object *survey_object(struct profile *profile, const struct object_record *record,
			     const struct place *site);

#endif
