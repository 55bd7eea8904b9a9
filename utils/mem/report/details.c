/* SPDX-License-Identifier: BSD-3-Clause */
/* A report's details, apart from how text and HTML lay them out. */
#include "details.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "columns.h"
#include "fields.h"
#include "message.h"
#include "prose.h"
#include "ranking.h"
#include "sharing.h"

enum {
	PARTS_SHOWN = 4,
	BUSIEST_SHOWN = 2,
	FIELDS_SHOWN = 6,
	CALLERS_SHOWN = 3,
	ACCESSES_SHOWN = 6,
	/* After its first item, a list shows only those that have this much. */
	LEAST_PERCENT = 1,
	LEAST_SAMPLES = 5,
	/* What a list's items leave over is shown from this share on. */
	NOTABLE_PERCENT = 10,
};

bool deserves_details(const struct profile *profile, size_t index)
{
	const struct object *object = profile->objects.items[index];

	return object->tally.samples >= (is_ranking(profile) && index ? LEAST_SAMPLES : 1);
}

/* Takes over `text`. */
static void add_item(struct entry *entry, const char *topic, double share, char *text)
{
	struct item *item = APPEND(&entry->items);

	item->topic = topic;
	item->share = share;
	item->text = text;
}

static bool is_worth_a_line(const struct tally *tally, double whole)
{
	return tally->samples >= LEAST_SAMPLES && percent(tally->weight, whole) >= LEAST_PERCENT;
}

/* Of sorted parts. */
static size_t parts_shown(const struct parts *parts, double whole)
{
	size_t count = parts->count && parts->items[0].tally.samples;

	while (count < MIN(parts->count, PARTS_SHOWN) &&
	       is_worth_a_line(&parts->items[count].tally, whole))
		count++;
	return count;
}

static void add_callers(struct entry *entry, const struct object *object)
{
	char *callers = format_text("%s", object->callers), *rest = callers;
	const char *line;

	for (int i = 0; i < CALLERS_SHOWN && (line = strsep(&rest, "\n")) && *line; i++)
		add_item(entry, "called from", NAN, short_name(line));
	free(callers);
}

static void add_places(struct entry *entry, const struct object *object)
{
	for (size_t i = 0; i < parts_shown(&object->places, object->tally.weight); i++) {
		const struct part *part = &object->places.items[i];

		add_item(entry, "touched by", percent(part->tally.weight, object->tally.weight),
			 format_text("%s", part->place->label));
	}
}

static void add_fields(struct entry *entry, const struct object *object)
{
	double rest = object->tally.weight;

	if (!object->fields.count)
		return;
	char *type = short_name(object->type->name);

	add_item(entry, "fields", NAN,
		 format_text("of the type %s (%s)", type, size_label(object->type->size).text));
	free(type);
	for (size_t i = 0; i < MIN(object->fields.count, FIELDS_SHOWN); i++) {
		const struct field *field = object->fields.items[i].field;
		const double share = percent(object->fields.items[i].weight, object->tally.weight);

		if (i && share < LEAST_PERCENT)
			break;
		add_item(entry, "fields", share,
			 format_text("%s (%s at offset %" PRIu64 ")", field->name,
				     size_label(field->size).text, field->offset));
	}
	for (size_t i = 0; i < object->fields.count; i++)
		rest -= object->fields.items[i].weight;
	if (percent(rest, object->tally.weight) >= NOTABLE_PERCENT)
		add_item(entry, "fields", percent(rest, object->tally.weight),
			 format_text("in samples that tell no field"));
}

static void add_threads(struct entry *entry, const struct object *object)
{
	size_t count = 0;

	while (count < object->threads.count && object->threads.items[count].tally.samples)
		count++;
	if (!count || (count == 1 && object->threads.items[0].number == 0))
		return;
	const struct part *threads = object->threads.items;
	/* Of many, the busiest and the idlest tell the balance. */
	const size_t busiest = count > PARTS_SHOWN ? BUSIEST_SHOWN : count;
	struct prose prose;
	FILE *out = prose_begin(&prose);

	for (size_t i = 0; i < count; i++) {
		if (i >= busiest && i < count - 1)
			continue;
		if (i)
			fputs(i >= busiest ? ", down to " : ", ", out);
		fprintf(out, "%.1f%% in thread %" PRIuPTR,
			percent(threads[i].tally.weight, object->tally.weight), threads[i].number);
	}
	if (count > PARTS_SHOWN)
		fprintf(out, " (%zu threads)", count);
	add_item(entry, "threads", NAN, prose_end(&prose));
}

static void add_ranks(struct entry *entry, const struct profile *profile,
		      const struct object *object)
{
	const struct spread spread = spread_of(profile, object);

	add_item(entry, "ranks", NAN,
		 format_text("%zu of %zu, with %s to %s; most in %s", object->ranks.count,
			     profile->inputs.count, weight_label(profile, spread.lowest).text,
			     weight_label(profile, spread.highest).text,
			     rank_label(&spread.busiest->run).text));
}

static void add_placement(struct entry *entry, const struct profile *profile,
			  const struct object *object)
{
	double touches = 0;

	if (!isnan(remote_percent(object)))
		add_item(entry, "remote", remote_percent(object),
			 format_text("is for memory on another node than the thread's"));
	for (size_t i = 0; i < object->first_threads.count; i++)
		touches += (double)object->first_threads.items[i].tally.first_touches;
	if (touches == 0 || !is_ranking(profile))
		return;
	const struct part *thread = &object->first_threads.items[0];
	const struct part *place = &object->first_places.items[0];

	if (profile->has_nodes)
		add_item(entry, "first touch",
			 percent((double)thread->tally.first_touches, touches),
			 format_text("by thread %" PRIuPTR, thread->number));
	add_item(entry, "first touch", percent((double)place->tally.first_touches, touches),
		 format_text("in %s", place->place->label));
}

static void add_levels(struct entry *entry, const struct object *object)
{
	const char *gap = "";
	struct prose prose;
	FILE *out = prose_begin(&prose);

	for (int level = 0; level < LEVELS; level++) {
		if (object->weighed.levels[level] == 0)
			continue;
		fprintf(out, "%s%s %.1f%%", gap, evfit_level_name((enum evfit_level)level),
			level_percent(object, (enum evfit_level)level));
		gap = ", ";
	}
	if (object->counted.contended > 0)
		fprintf(out, "; %.0f samples found the line modified by another core",
			object->counted.contended);
	if (*gap)
		add_item(entry, "served by", NAN, prose_end(&prose));
	else
		free(prose_end(&prose));
}

static void add_accesses(struct entry *entry, const struct object *object)
{
	const struct traits *traits = &object->weighed;

	if (traits->loads + traits->stores > 0)
		add_item(entry, "accesses", NAN,
			 format_text("loads %.1f%%, stores %.1f%%",
				     percent(traits->loads, object->tally.weight),
				     percent(traits->stores, object->tally.weight)));
}

struct entry describe_object(const struct profile *profile, const struct object *object)
{
	struct entry entry = { .share = NAN,
			       .title = format_text("%s", object->label),
			       .code = "" };

	if (is_ranking(profile))
		entry.share = share_of(profile, &object->tally);
	/* A wrapper's line, or the last of a long statement, says nothing of this object. */
	if (object->site && strstr(object->site->source->text, object->variable))
		entry.code = object->site->source->text;
	add_callers(&entry, object);
	add_places(&entry, object);
	add_fields(&entry, object);
	if (profile->measure >= MEASURE_ACCESSES)
		add_accesses(&entry, object);
	add_levels(&entry, object);
	add_threads(&entry, object);
	add_placement(&entry, profile, object);
	if (profile->inputs.count > 1)
		add_ranks(&entry, profile, object);
	return entry;
}

static char *describe_access(const struct sharing *sharing, const struct shared_access *access)
{
	const struct field *field = field_at(access->object, access->offset);
	struct prose prose;
	FILE *out = prose_begin(&prose);

	fprintf(out, "thread %" PRIu64 " %s offset %" PRIu64, access->thread,
		access->stores ? "writes" : "reads", access->offset);
	if (field)
		fprintf(out, " (%s)", field->name);
	if (access->object != sharing->object)
		fprintf(out, " of %s", access->object->label);
	fprintf(out, " in %s", access->place->label);
	return prose_end(&prose);
}

static struct entry describe_sharing(const struct profile *profile, const struct sharing *sharing)
{
	struct entry entry = {
		.share = share_of(profile, &sharing->tally),
		.title = format_text("%s sharing in %s, for %s",
				     sharing->is_true ? "True" : "False", sharing->object->label,
				     weight_label(profile, sharing->tally.weight).text),
		.code = "",
	};

	for (size_t i = 0; i < MIN(sharing->accesses.count, ACCESSES_SHOWN); i++) {
		const struct shared_access *access = &sharing->accesses.items[i];

		add_item(&entry, "", percent(access->tally.weight, sharing->tally.weight),
			 describe_access(sharing, access));
	}
	return entry;
}

static void add_objects(struct entry *entry, const struct profile *profile,
			const struct parts *objects, double whole)
{
	const char *topic = profile->measure == MEASURE_TIME ? "waits for" : "touches";
	const double rest = whole - parts_weight(objects);

	for (size_t i = 0; i < parts_shown(objects, whole); i++)
		add_item(entry, topic, percent(objects->items[i].tally.weight, whole),
			 format_text("%s", objects->items[i].object->label));
	if (percent(rest, whole) >= NOTABLE_PERCENT)
		add_item(entry, "unexplained", percent(rest, whole),
			 format_text("by any memory access"));
}

static struct entry describe_region(const struct profile *profile, const struct region *region)
{
	struct entry entry = { .share = share_of(profile, &region->tally),
			       .title = format_text("%s", region->path),
			       .code = "" };

	add_objects(&entry, profile, &region->objects, region->tally.weight);
	return entry;
}

static struct entry describe_line(const struct profile *profile, const struct line *line)
{
	struct entry entry = { .share = share_of(profile, &line->tally),
			       .title = format_text("%s", line->place->label),
			       .code = line->text };

	add_objects(&entry, profile, &line->objects, line->tally.weight);
	return entry;
}

void describe_sections(const struct profile *profile, size_t top, struct section sections[SECTIONS])
{
	sections[0] = (struct section){ .title = "Cache lines that threads contend for" };
	for (size_t i = 0; i < MIN(top, profile->sharing.count); i++)
		*APPEND(&sections[0].entries) =
			describe_sharing(profile, profile->sharing.items[i]);
	sections[1] = (struct section){ .title = "Objects by region" };
	for (size_t i = 0; i < MIN(top, profile->regions.count); i++)
		*APPEND(&sections[1].entries) = describe_region(profile, profile->regions.items[i]);
	sections[2] = (struct section){ .title = "Hottest lines" };
	for (size_t i = 0;
	     i < MIN(top, profile->lines.count) &&
	     (!i || share_of(profile, &profile->lines.items[i]->tally) >= LEAST_PERCENT);
	     i++)
		*APPEND(&sections[2].entries) = describe_line(profile, profile->lines.items[i]);
}

const char *topic_at(const struct entry *entry, size_t index)
{
	const struct item *item = &entry->items.items[index];

	return index && strcmp(item[-1].topic, item->topic) == 0 ? "" : item->topic;
}

void entry_free(struct entry *entry)
{
	for (size_t i = 0; i < entry->items.count; i++)
		free(entry->items.items[i].text);
	free(entry->items.items);
	free(entry->title);
}

void section_free(struct section *section)
{
	for (size_t i = 0; i < section->entries.count; i++)
		entry_free(&section->entries.items[i]);
	free(section->entries.items);
}
