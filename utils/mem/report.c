/* SPDX-License-Identifier: BSD-3-Clause */
/* evfit report: merges a directory's sample files and run reports. */
#include <errno.h>

#include "commands.h"
#include "message.h"
#include "numbers.h"
#include "report/directory.h"
#include "report/heat_map.h"
#include "report/reader.h"
#include "report/render.h"

enum {
	DEFAULT_TOP = 12,
	MOST_HEAT_MAPS = 1000,
	MAKE_REPORT = -1,
};

struct request {
	const char *directory, *html;
	bool json;
	uint64_t run, top; /* a top of 0 is the default */
};

static void print_help(void)
{
	fputs("Usage: evfit report [OPTION]... DIR\n"
	      "Merges the ranks that 'evfit mem -o DIR' sampled, and shows their data objects.\n"
	      "Also shows the PAPI events of programs that ran with EVFIT_REPORT=DIR.\n\n"
	      "      --json       print JSON\n"
	      "      --html FILE  write a self-contained page with heat maps\n"
	      "      --top N      show N objects (default: 12, and all in JSON)\n"
	      "      --run N|all  which of DIR's runs of 'evfit mem' (default: the latest)\n"
	      "  -h, --help       show this help\n",
	      stdout);
}

/* Returns MAKE_REPORT or an exit status. */
static int parse_options(struct request *request, int argc, char **argv)
{
	static const struct option options[] = {
		{ "json", no_argument, NULL, 'j' },	 { "html", required_argument, NULL, 'w' },
		{ "top", required_argument, NULL, 't' }, { "run", required_argument, NULL, 'r' },
		{ "help", no_argument, NULL, 'h' },	 { 0 },
	};

	for (int option; (option = next_option(argc, argv, ":h", options)) != -1;) {
		switch (option) {
		case 'j':
			request->json = true;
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
		case 'h':
			print_help();
			return STATUS_OK;
		default:
			return STATUS_USAGE;
		}
	}
	if (request->json && request->html)
		return usage_error("choose one of --json and --html");
	if (request->html && request->top > MOST_HEAT_MAPS)
		return usage_error("a page shows at most %d objects", MOST_HEAT_MAPS);
	if (optind + 1 != argc)
		return usage_error("name one directory");
	request->directory = argv[optind];
	return MAKE_REPORT;
}

/* `--html DIR/<Tab>` is a slip that would cost a run. */
static bool holds_samples(const char *path)
{
	struct reader *reader = reader_open(path);
	const bool found = !*reader->problem;

	reader_close(reader);
	return found;
}

static int write_page(const char *path, struct profile *profile, const struct counts *counts,
		      size_t top)
{
	if (holds_samples(path))
		return failure("%s is a sample file; name another file for the page", path);
	draw_heat_maps(profile, top);

	FILE *out = fopen(path, "we");

	if (out) {
		print_html(out, profile, counts, top);
		const bool failed = ferror(out);

		if (fclose(out) == 0 && !failed)
			return STATUS_OK;
	}
	return failure("cannot write %s: %s", path, strerror(errno));
}

static int render(const struct request *request, struct profile *profile,
		  const struct counts *counts)
{
	const size_t top = request->top	   ? (size_t)request->top
			   : request->json ? SIZE_MAX
					   : DEFAULT_TOP;

	profile_load(profile);
	print_problems(profile);
	if (!profile->inputs.count && !counts->documents.count)
		return failure("%s holds no samples and no run reports; 'evfit mem -o DIR' and "
			       "EVFIT_REPORT=DIR write them",
			       request->directory);
	if (request->html)
		return write_page(request->html, profile, counts, top);
	(request->json ? print_json : print_text)(stdout, profile, counts, top);
	return STATUS_OK;
}

int command_report(int argc, char **argv)
{
	struct request request = { .run = LATEST_RUN };
	struct profile profile = { 0 };
	struct counts counts = { 0 };
	int status = parse_options(&request, argc, argv);

	if (status != MAKE_REPORT)
		return status;
	status = scan_directory(request.directory, (size_t)request.run, &profile, &counts);
	if (status == STATUS_OK)
		status = render(&request, &profile, &counts);
	counts_free(&counts);
	profile_free(&profile);
	return status;
}
