/* SPDX-License-Identifier: BSD-3-Clause */
/* evfit report: merges a directory's sample files and run reports. */
#include <errno.h>

#include "commands.h"
#include "labels.h"
#include "message.h"
#include "numbers.h"
#include "report/difference_output.h"
#include "report/directory.h"
#include "report/heat_map.h"
#include "report/html.h"
#include "report/reader.h"
#include "report/region_data.h"
#include "report/region_grids.h"
#include "report/render.h"

enum {
	MOST_HEAT_MAPS = 1000,
	MAKE_REPORT = -1,
};

struct request {
	const char *directories[2]; /* the second with --diff */
	const char *html;
	bool json, csv, diff;
	enum region_split split;
	uint64_t run, top;
	struct phase phase;
};

/* What one directory holds. */
struct report {
	struct profile profile;
	struct counts counts;
};

static void print_help(void)
{
	fputs("Usage: evfit report [OPTION]... DIR\n"
	      "       evfit report [OPTION]... --diff OLD NEW\n"
	      "Merges the ranks that 'evfit mem -o DIR' sampled, and shows where their time went.\n"
	      "Shows the regions and PAPI events of programs that ran under 'evfit run --report "
	      "DIR'.\n\n"
	      "      --json          print JSON\n"
	      "      --csv           print the regions as CSV\n"
	      "      --html FILE     write a self-contained page with heat maps\n"
	      "      --by WHAT       also show each region for each 'rank' or 'thread'\n"
	      "      --top N         show N objects (default: 12, and all in JSON)\n"
	      "      --run N|all     which of DIR's runs (default: the latest)\n"
	      "      --from SECONDS  leave out the samples before this time since the start\n"
	      "      --to SECONDS    leave out those after it\n"
	      "      --diff          compare two directories\n"
	      "  -h, --help          show this help\n",
	      stdout);
}

/* As 1.5, 1.5s or 200ms. */
static bool parse_time(const char *text, uint64_t *nanoseconds)
{
	char *unit;
	double seconds = strtod(text, &unit);

	if (unit == text || unit != text + strspn(text, "0123456789."))
		return false;
	unit += *unit == ' ';
	if (strcmp(unit, "ms") == 0)
		seconds /= 1000;
	else if (*unit && strcmp(unit, "s") != 0)
		return false;
	if (seconds > 1e9)
		return false;
	*nanoseconds = (uint64_t)(seconds * 1e9 + 0.5);
	return true;
}

/* Returns MAKE_REPORT or an exit status. */
static int check_request(struct request *request, int count, char **directories)
{
	if (request->json + request->csv + (request->html != NULL) > 1)
		return usage_error("choose one of --json, --csv and --html");
	if (request->diff && request->split != SPLIT_NONE)
		return usage_error("--diff compares whole regions, so it takes no --by");
	if (request->html && request->top > MOST_HEAT_MAPS)
		return usage_error("a page shows at most %d objects", MOST_HEAT_MAPS);
	if (request->phase.to && request->phase.to <= request->phase.from)
		return usage_error("--to must be later than --from");
	if (count != 1 + request->diff)
		return usage_error(request->diff ? "name the old and the new directory"
						 : "name one directory");
	memcpy(request->directories, directories, (size_t)count * sizeof(*directories));
	if (!request->top)
		request->top = request->json ? SIZE_MAX : DEFAULT_TOP;
	return MAKE_REPORT;
}

/* Returns MAKE_REPORT or an exit status. */
static int parse_options(struct request *request, int argc, char **argv)
{
	static const struct option options[] = {
		{ "json", no_argument, NULL, 'j' },
		{ "csv", no_argument, NULL, 'c' },
		{ "by", required_argument, NULL, 'b' },
		{ "html", required_argument, NULL, 'w' },
		{ "top", required_argument, NULL, 't' },
		{ "run", required_argument, NULL, 'r' },
		{ "from", required_argument, NULL, 'f' },
		{ "to", required_argument, NULL, 'u' },
		{ "diff", no_argument, NULL, 'd' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};

	for (int option; (option = next_option(argc, argv, ":h", options)) != -1;) {
		switch (option) {
		case 'j':
			request->json = true;
			break;
		case 'c':
			request->csv = true;
			break;
		case 'b':
			if (strcmp(optarg, "rank") != 0 && strcmp(optarg, "thread") != 0)
				return usage_error("--by takes 'rank' or 'thread', not '%s'",
						   optarg);
			request->split = *optarg == 'r' ? SPLIT_BY_RANK : SPLIT_BY_THREAD;
			break;
		case 'w':
			request->html = optarg;
			break;
		case 't':
			if (!parse_number(optarg, &request->top) || !request->top)
				return usage_error("--top takes a number from 1, not '%s'", optarg);
			break;
		case 'r':
			if (strcmp(optarg, "all") == 0)
				request->run = ALL_RUNS;
			else if (!parse_number(optarg, &request->run) || !request->run)
				return usage_error("--run takes a number from 1 or 'all', not '%s'",
						   optarg);
			break;
		case 'f':
			if (!parse_time(optarg, &request->phase.from))
				return usage_error("--from takes seconds, such as 1.5, not '%s'",
						   optarg);
			break;
		case 'u':
			if (!parse_time(optarg, &request->phase.to) || !request->phase.to)
				return usage_error(
					"--to takes seconds above 0, such as 1.5, not '%s'",
					optarg);
			break;
		case 'd':
			request->diff = true;
			break;
		case 'h':
			print_help();
			return STATUS_OK;
		default:
			return STATUS_USAGE;
		}
	}
	return check_request(request, argc - optind, argv + optind);
}

/* `--html DIR/<Tab>` is a slip that would cost a run. */
static bool holds_samples(const char *path)
{
	struct reader *reader = reader_open(path);
	const bool found = !*reader->problem;

	reader_close(reader);
	return found;
}

static bool has_time_samples(const struct report *report)
{
	return report->profile.inputs.count && report->profile.measure == MEASURE_TIME;
}

static bool has_regions(const struct report *report)
{
	return report->counts.regions.tables.count > 0;
}

static int load(const struct request *request, const char *directory, struct report *report)
{
	struct profile *profile = &report->profile;
	const int status =
		scan_directory(directory, (size_t)request->run, profile, &report->counts);

	if (status != STATUS_OK)
		return status;
	profile->phase = request->phase;
	profile_load(profile);
	print_problems(profile);
	if (!profile->inputs.count && !report->counts.documents.count)
		return failure("%s holds no samples and no run reports; 'evfit mem -o DIR' and "
			       "EVFIT_REPORT=DIR write them",
			       directory);
	if (!is_whole_run(&profile->phase) && !profile->inputs.count)
		return failure("%s holds no samples, and only those can be chosen by time",
			       directory);
	if (!is_whole_run(&profile->phase) && !profile->tally.samples)
		return failure("%s holds no samples from that time; its run took %s", directory,
			       duration_label(profile->duration).text);
	region_tables_summarise(&report->counts.regions, request->split);
	if (request->csv && !has_regions(report))
		return failure("%s holds no regions, and only those are printed as CSV", directory);
	if (request->diff && !has_time_samples(report) && !has_regions(report))
		return failure(
			"%s holds no regions and no time samples to compare; 'evfit mem' takes "
			"those unless -e names another event",
			directory);
	return STATUS_OK;
}

static void print_report(FILE *out, const struct request *request, struct report *report)
{
	const size_t top = (size_t)request->top;

	if (request->html) {
		draw_heat_maps(&report->profile, top);
		print_html(out, &report->profile, &report->counts, top);
	} else if (request->csv) {
		print_regions_csv(out, &report->counts.regions);
	} else if (request->json) {
		print_json(out, &report->profile, &report->counts, top);
	} else {
		print_text(out, &report->profile, &report->counts, top);
	}
}

static void print_difference(FILE *out, const struct request *request, const struct report *old,
			     const struct report *new)
{
	const struct region_tables *before = &old->counts.regions, *after = &new->counts.regions;
	const bool sampled = has_time_samples(old) && has_time_samples(new);
	const size_t top = (size_t)request->top;
	struct difference difference = { 0 };

	if (sampled)
		difference = difference_between(&old->profile, &new->profile);
	if (request->html) {
		html_begin(out, "before and after");
		fputs("<header><h1>Before and after</h1></header>\n", out);
		print_region_difference_grid(out, before, after, print_grid_html);
		if (sampled)
			print_difference_html(out, &difference, top);
		html_end(out);
	} else if (request->csv) {
		print_region_difference_csv(out, before, after);
	} else if (request->json) {
		struct json json = json_begin(out, "evfit-diff", 1);

		print_region_difference_json(&json, before, after);
		if (sampled)
			print_difference_json(&json, &difference, top);
		json_end(&json);
	} else {
		print_region_difference_grid(out, before, after, print_grid_text);
		if (sampled)
			print_difference_text(out, &difference, top);
	}
	difference_free(&difference);
}

static void print(FILE *out, const struct request *request, struct report reports[2])
{
	if (request->diff)
		print_difference(out, request, &reports[0], &reports[1]);
	else
		print_report(out, request, &reports[0]);
}

static int write_page(const struct request *request, struct report reports[2])
{
	if (holds_samples(request->html))
		return failure("%s is a sample file; name another file for the page",
			       request->html);

	FILE *out = fopen(request->html, "we");

	if (out) {
		print(out, request, reports);
		const bool failed = ferror(out);

		if (fclose(out) == 0 && !failed)
			return STATUS_OK;
	}
	return failure("cannot write %s: %s", request->html, strerror(errno));
}

int command_report(int argc, char **argv)
{
	struct request request = { .run = LATEST_RUN };
	struct report reports[2] = { 0 };
	int status = parse_options(&request, argc, argv);

	if (status != MAKE_REPORT)
		return status;
	status = load(&request, request.directories[0], &reports[0]);
	if (status == STATUS_OK && request.diff)
		status = load(&request, request.directories[1], &reports[1]);
	if (status == STATUS_OK && request.diff &&
	    !(has_regions(&reports[0]) && has_regions(&reports[1])) &&
	    !(has_time_samples(&reports[0]) && has_time_samples(&reports[1])))
		status = failure("one directory holds only regions, and the other only samples");
	if (status == STATUS_OK && request.html)
		status = write_page(&request, reports);
	else if (status == STATUS_OK)
		print(stdout, &request, reports);
	for (size_t i = 0; i < 2; i++) {
		counts_free(&reports[i].counts);
		profile_free(&reports[i].profile);
	}
	return status;
}
