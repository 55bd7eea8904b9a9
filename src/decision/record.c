/* SPDX-License-Identifier: BSD-3-Clause */
/* Builds a decision: the one record of what was asked, what was opened and why they differ. */
#include "decision/record.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"

struct block {
	struct block *next;
	max_align_t data[];
};

static void *keep(struct record *record, const void *data, size_t size)
{
	struct block *block = malloc(sizeof(*block) + size);

	if (!block) {
		record->out_of_memory = true;
		return NULL;
	}
	block->next = record->blocks;
	record->blocks = block;
	return memcpy(block->data, data, size);
}

const char *record_text(struct record *record, const char *text)
{
	return keep(record, text, strlen(text) + 1);
}

static void add_remark(struct record *record, const struct evfit_remark **list, const char *rule,
		       const char *reason)
{
	struct evfit_remark remark = { .rule = rule };

	for (; *list; list = &((struct evfit_remark *)*list)->next)
		if (strcmp((*list)->rule, rule) == 0)
			return;
	remark.reason = record_text(record, reason);
	if (remark.reason)
		*list = keep(record, &remark, sizeof(remark));
}

void record_move(const char *rule, const char *reason, void *argument)
{
	struct record *record = argument;

	add_remark(record, &record->decision.moves, rule, reason);
}

void record_note(const char *rule, const char *reason, void *argument)
{
	struct record *record = argument;

	add_remark(record, &record->decision.notes, rule, reason);
}

static void add_opened(struct record *record, const char *term, const struct fit *fit, bool helper)
{
	const struct evfit_opened **link = &record->decision.opened;
	const struct evfit_opened opened = {
		.term = record_text(record, term),
		.pmu = fit->pmu ? fit->pmu->id.name : "unknown",
		.attr = keep(record, &fit->attr, sizeof(fit->attr)),
		.cpu = fit->cpu,
		.helper = helper,
	};

	while (*link)
		link = &((struct evfit_opened *)*link)->next;
	*link = keep(record, &opened, sizeof(opened));
}

void record_fit(struct record *record, const char *term, const struct request *request,
		const struct fit *fit)
{
	if (fit->helper != HELPER_NONE) {
		const struct fit helper = policy_helper(fit);

		add_opened(record, term, &helper, true);
	}
	add_opened(record, term, fit, false);
	policy_each_move(fit, record_move, record);
	policy_each_note(request, fit, record_note, record);
}

struct record *record_new(void)
{
	return calloc(1, sizeof(struct record));
}

int record_finish(struct record *record, struct evfit_decision **decision)
{
	if (record->out_of_memory) {
		evfit_decision_free(&record->decision);
		return refuse_memory();
	}
	*decision = &record->decision;
	return EVFIT_OK;
}

void evfit_decision_free(struct evfit_decision *decision)
{
	struct record *record = (struct record *)decision;

	while (record && record->blocks) {
		struct block *block = record->blocks;

		record->blocks = block->next;
		free(block);
	}
	free(record);
}

void evfit_decision_amend(struct evfit_decision *decision, const char *name, const char *rule,
			  const char *note)
{
	struct record *record = (struct record *)decision;
	const char *copy = name ? record_text(record, name) : NULL;

	if (copy)
		decision->name = copy;
	if (note)
		record_note(rule, note, record);
}
