/* SPDX-License-Identifier: BSD-3-Clause */
/* The sentences that open a report. */
#include "summary.h"

#include <string.h>
#include <sys/param.h>

#include "columns.h"
#include "message.h"
#include "prose.h"
#include "sharing.h"

enum {
	/* Fewer samples than this make no finding. */
	ENOUGH_SAMPLES = 20,
	/* An object stands out from this share on. */
	NOTABLE_PERCENT = 10,
	/* So much time without samples is beyond the kernel's error in the user time. */
	UNSAMPLED_NS = 100 * 1000 * 1000,
	UNSAMPLED_PERCENT = 25,

	SMALLEST_PAGE = 4096,
	REFILLS = 4,
	MANY_FAULTS = 20000,
};

static void write_amount(FILE *out, const struct profile *profile)
{
	const struct tally *tally = &profile->tally;

	if (profile->measure == MEASURE_TIME)
		fprintf(out, "%s of CPU time in ", weight_label(profile, tally->weight).text);
	fprintf(out, "%s sample%s", count_label(tally->samples).text,
		tally->samples == 1 ? "" : "s");
	if (is_ranking(profile) && profile->kernel_time != MISSING)
		fprintf(out, ", and %s in the kernel", duration_label(profile->kernel_time).text);
}

char *describe_sampling(const struct profile *profile)
{
	const struct run_record *run = &profile->inputs.items[0].run;
	const struct phase *phase = &profile->phase;
	struct prose prose;
	FILE *out = prose_begin(&prose);

	write_amount(out, profile);
	if (is_whole_run(phase))
		fprintf(out, "; %s elapsed", duration_label(profile->duration).text);
	else
		fprintf(out, "; from %s to %s of %s", duration_label(phase->from).text,
			duration_label(MIN(phase->to ? phase->to : UINT64_MAX, profile->duration))
				.text,
			duration_label(profile->duration).text);
	if (profile->inputs.count > 1)
		fprintf(out, "; %zu %s", profile->inputs.count,
			run->rank == MISSING ? "files" : "ranks");
	else if (run->rank != MISSING)
		fprintf(out, "; %s", rank_label(run).text);
	return prose_end(&prose);
}

/* A label such as "table: main (a.c:3)" reads badly within a sentence. */
static void write_object(FILE *out, const struct object *object)
{
	const size_t length = strlen(object->variable);

	if (length && strncmp(object->label, object->variable, length) == 0 &&
	    object->label[length] == ':')
		fprintf(out, "%s, allocated in%s", object->variable, object->label + length + 1);
	else
		fputs(object->label, out);
}

static void write_most(FILE *out, const struct object *object)
{
	const struct part *place = &object->places.items[0];
	const struct field_weight *field = object->fields.items;
	const bool in_place = 2 * place->tally.weight > object->tally.weight;
	const bool in_field = object->fields.count && 2 * field->weight > object->tally.weight;

	if (!in_place && !in_field)
		return;
	fputs("\nMost of that is", out);
	if (in_place)
		fprintf(out, " spent in %s", place->place->label);
	if (in_field)
		fprintf(out, "%s for the field %s", in_place ? "," : "", field->field->name);
	fputs(".", out);
}

static void write_leader(FILE *out, const struct profile *profile, const struct object *object)
{
	static const char *const wholes[MEASURES] = {
		[MEASURE_REARMED_FAULTS] = "re-armed faults",
		[MEASURE_STORES] = "stores",
		[MEASURE_LOADS] = "sampled loads",
		[MEASURE_ACCESSES] = "sampled accesses",
		[MEASURE_TIME] = "sampled time",
	};
	const double share = share_of(profile, &object->tally);

	if (share < NOTABLE_PERCENT) {
		fprintf(out, "No object stands out: none has more than %.1f%% of the %s.", share,
			wholes[profile->measure]);
		return;
	}
	fprintf(out, "%.0f%% of the %s %s to ", share, wholes[profile->measure],
		profile->measure == MEASURE_TIME ? "goes" : "go");
	write_object(out, object);
	fputs(".", out);
	write_most(out, object);
	if (remote_percent(object) >= 2 * NOTABLE_PERCENT)
		fprintf(out, "\nFor %.0f%% of that, its memory is on another NUMA node.",
			remote_percent(object));
}

static void write_sharing(FILE *out, const struct profile *profile)
{
	const struct sharing *worst = profile->sharing.items[0];
	struct tally alike = { 0 };

	for (size_t i = 0; i < profile->sharing.count; i++) {
		const struct sharing *sharing = profile->sharing.items[i];

		if (sharing->object == worst->object && sharing->is_true == worst->is_true)
			tally_add(&alike, &sharing->tally);
	}
	fprintf(out, "\n%s sharing costs %.0f%% of the time, in ",
		worst->is_true ? "True" : "False", share_of(profile, &alike));
	write_object(out, worst->object);
	fputs(".", out);
}

/* Objects with more first touches than pages are given back to the kernel, and mapped again. */
static void write_kernel(FILE *out, const struct profile *profile)
{
	const struct object *most = NULL;
	uint64_t touches = 0;

	fprintf(out, "\nAnother %s went to the kernel.", duration_label(profile->kernel_time).text);
	for (size_t i = 0; i < profile->objects.count; i++) {
		const struct object *object = profile->objects.items[i];
		const uint64_t pages = (object->size / SMALLEST_PAGE + 1) * object->ranks.count;

		if (!object->site || object->tally.first_touches / REFILLS < pages)
			continue;
		touches += object->tally.first_touches;
		if (!most || object->tally.first_touches > most->tally.first_touches)
			most = object;
	}
	if (!most || touches < MANY_FAULTS)
		return;
	fprintf(out,
		"\nIt handled about %s page faults for blocks that are freed and filled again and "
		"again, such as ",
		count_label(touches / 1000 * 1000).text);
	write_object(out, most);
	fputs(".", out);
}

/* It could hide another leader, so it must not be left to the notes at the end. */
static void write_unsampled(FILE *out, const struct profile *profile)
{
	const double unsampled = (double)profile->user_time - profile->tally.weight;

	if (unsampled >= UNSAMPLED_NS &&
	    percent(unsampled, (double)profile->user_time) >= UNSAMPLED_PERCENT)
		fprintf(out, "\nAnother %s of user time got no samples, and is in no share.",
			weight_label(profile, unsampled).text);
}

/* Threads and ranks that wait for each other spin in a library. */
static void write_unexplained(FILE *out, const struct profile *profile)
{
	struct table libraries = { 0 };

	fprintf(out, "\nNo memory access explains %.0f%% of the time.",
		share_of(profile, &profile->unexplained));
	for (size_t i = 0; i < profile->lines.count; i++) {
		const struct line *line = profile->lines.items[i];
		const char *name = basename(line->place->module);
		double *weight = table_get(&libraries, name, strlen(name), sizeof(*weight), NULL);

		*weight += line->tally.weight - parts_weight(&line->objects);
		if (2 * *weight > profile->unexplained.weight && strstr(name, ".so")) {
			fprintf(out, " Most of that is spent in %s.", name);
			break;
		}
	}
	table_free(&libraries);
}

static void write_finding(FILE *out, const struct profile *profile)
{
	if (profile->objects.count && profile->objects.items[0]->tally.samples)
		write_leader(out, profile, profile->objects.items[0]);
	else
		fputs("No sample found the program waiting for memory.", out);
	if (profile->sharing.count)
		write_sharing(out, profile);
	if (2 * profile->unexplained.weight > profile->tally.weight)
		write_unexplained(out, profile);
	if (profile->measure == MEASURE_TIME && profile->user_time != MISSING)
		write_unsampled(out, profile);
	if (profile->measure == MEASURE_TIME && profile->kernel_time != MISSING &&
	    3 * (double)profile->kernel_time > profile->tally.weight)
		write_kernel(out, profile);
}

char *describe_finding(const struct profile *profile)
{
	struct prose prose;
	FILE *out = prose_begin(&prose);

	if (is_ranking(profile) && profile->tally.samples >= ENOUGH_SAMPLES)
		write_finding(out, profile);
	else if (is_ranking(profile))
		fputs("There are too few samples to tell which object matters most.", out);
	return prose_end(&prose);
}

char *describe_rest(const struct profile *profile, size_t shown)
{
	const struct label count = count_label(profile->objects.count - shown);
	struct tally rest = { 0 };

	if (!is_ranking(profile))
		return format_text("and %s more", count.text);
	for (size_t i = shown; i < profile->objects.count; i++)
		tally_add(&rest, &profile->objects.items[i]->tally);
	return format_text("and %s more, with %.1f%%", count.text, share_of(profile, &rest));
}
