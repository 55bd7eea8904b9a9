/* SPDX-License-Identifier: BSD-3-Clause */
/* The events and times that a list of metrics uses, each once. */
#ifndef EVFIT_METRIC_TERMS_H
#define EVFIT_METRIC_TERMS_H

#include "evfit_private.h"

#define TERMS_MAX 256

struct term {
	char *event; /* NULL for a time */
	char *label;
	double scale;
	bool whole_socket;
	bool leads; /* it brings the leader that its PMU demands, so it comes first in a group */
	bool in_user_mode, in_kernel_mode;
};

struct terms {
	struct evfit_options options; /* for trying the events */
	size_t count;
	struct term term[TERMS_MAX];
};

struct term_set {
	bool has[TERMS_MAX];
};

int terms_init(struct terms *terms, const struct evfit_options *options);
void terms_free(struct terms *terms);
/* These return the term's index. The first refuses an event that cannot be counted. */
int terms_add_event(struct terms *terms, const char *event, const char *label);
int terms_add_time(struct terms *terms, const char *label);
/* Writes the indices of a set's terms, in the order for a group, and returns their number. */
size_t terms_in_order(const struct terms *terms, const struct term_set *set,
		      size_t indices[TERMS_MAX]);
/* Whether these events can be counted at once: alone, or in turns with other groups. */
bool terms_fit(const struct terms *terms, const struct term_set *set, bool in_turns);

#endif
