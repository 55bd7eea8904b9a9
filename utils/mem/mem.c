/* SPDX-License-Identifier: BSD-3-Clause */
/* evfit mem: samples a command's memory accesses into a file, and prints its top data objects. */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "child.h"
#include "commands.h"
#include "message.h"
#include "numbers.h"
#include "record/heap_feed.h"
#include "record/output.h"
#include "record/sampling.h"
#include "report/render.h"
#include "run/launch.h"
#include "run/reporting.h"

#ifdef __s390x__
#define FAULTS_GIVE_PAGES true
#else
#define FAULTS_GIVE_PAGES false
#endif

enum {
	OBJECTS_PRINTED = 10,
	/* A ring that is half full ends the wait sooner. */
	DRAIN_INTERVAL_MS = 50,
	RUN_COMMAND = -1,
};

struct session {
	struct region_request regions;
	const char *directory, *event;
	uint64_t min_block;
	bool no_preload, quiet;

	struct child child;
	struct heap_feed *heap; /* NULL without the preload library */
	struct sampling sampling;
	struct recorder *recorder;
	struct run_record run;
	uint64_t clock_offset, start_time;
	char *path;
};

static void print_help(void)
{
	fputs("Usage: evfit mem [OPTION]... -o DIR [--] COMMAND [ARGUMENT]...\n"
	      "Finds the data that costs COMMAND its time, with its threads and children, prints "
	      "the\n"
	      "top objects, and returns its exit status.\n\n"
	      "  -o, --output DIR       add a sample file to DIR, for 'evfit report'\n"
	      "  -e, --event NAME       take only MEM_TIME, MEM_SAMPLES, MEM_LOADS, MEM_STORES or\n"
	      "                         MEM_FAULTS; :period=N and :ldlat=CYCLES may follow\n"
	      "  -M, --metrics LIST     also give each region these metrics, as 'evfit run -M' "
	      "does\n"
	      "      --team             let a region that the main thread opens alone cover all "
	      "threads\n"
	      "      --min-block BYTES  follow only heap blocks of this size or more\n"
	      "      --no-preload       load no library into COMMAND; heap blocks get no names\n"
	      "  -q, --quiet            do not print the objects\n"
	      "  -h, --help             show this help\n\n"
	      "Under MPI or Slurm, put it after the launcher: mpirun -n 4 evfit mem -o DIR ./app\n",
	      stdout);
}

/* Returns RUN_COMMAND or an exit status. */
static int parse_options(struct session *session, int argc, char **argv)
{
	static const struct option options[] = {
		{ "output", required_argument, NULL, 'o' },
		{ "event", required_argument, NULL, 'e' },
		{ "metrics", required_argument, NULL, 'M' },
		{ "team", no_argument, NULL, 't' },
		{ "min-block", required_argument, NULL, 'm' },
		{ "no-preload", no_argument, NULL, 'n' },
		{ "quiet", no_argument, NULL, 'q' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};

	for (int option; (option = next_option(argc, argv, "+:o:e:M:qh", options)) != -1;) {
		switch (option) {
		case 'o':
			session->directory = optarg;
			break;
		case 'e':
			session->event = optarg;
			break;
		case 'M':
			words_intern(&session->regions.metrics, optarg);
			break;
		case 't':
			session->regions.team = true;
			break;
		case 'm':
			if (!parse_number(optarg, &session->min_block) || !session->min_block)
				return usage_error("--min-block takes a number of bytes, not '%s'",
						   optarg);
			break;
		case 'n':
			session->no_preload = true;
			break;
		case 'q':
			session->quiet = true;
			break;
		case 'h':
			print_help();
			return STATUS_OK;
		default:
			return STATUS_USAGE;
		}
	}
	if (!session->directory || !*session->directory)
		return usage_error("name a directory for the samples with -o DIR");
	return optind < argc ? RUN_COMMAND : usage_error("no command to sample");
}

/* The clock of the samples. */
static uint64_t now_ns(const struct session *session)
{
	return clock_ns(CLOCK_MONOTONIC) - session->clock_offset;
}

static int start_recorder(struct session *session)
{
	const struct evfit_sample_source *source =
		evfit_sampler_source(session->sampling.samplers[0]);

	session->run.pid = (uint64_t)session->child.pid;
	session->run.source = source->description;
	session->run.sight = source->limits;

	const int fd = create_sample_file(session->directory, &session->run, &session->path);

	if (fd < 0)
		return STATUS_FAILED;
	session->start_time = now_ns(session);
	session->recorder =
		recorder_start(fd, &session->run, session->start_time, FAULTS_GIVE_PAGES);
	if (!session->recorder) {
		failure("cannot write %s: %s", session->path, strerror(errno));
		unlink(session->path);
		return STATUS_FAILED;
	}
	sampling_record_to(&session->sampling, session->recorder);
	return STATUS_OK;
}

static void follow_child(struct session *session)
{
	struct sampling *sampling = &session->sampling;
	struct pollfd rings = { .fd = evfit_sampler_fd(sampling->samplers[0]), .events = POLLIN };

	if (session->heap)
		heap_feed_start(session->heap, session->recorder);
	while (!child_has_ended(&session->child)) {
		/* The rings are readable for good while the last task frees its memory. */
		poll(&rings, sampling->live_tasks > 0 ? 1 : 0, DRAIN_INTERVAL_MS);

		const uint64_t now = now_ns(session);
		const bool emptied = sampling_drain(sampling, now);

		if (session->heap)
			heap_feed_drain(session->heap);
		recorder_advance(session->recorder, emptied ? now : 0, sampling->loss);
	}
	sampling_finish(sampling);
	if (session->heap)
		heap_feed_close(session->heap);
	session->heap = NULL;
	recorder_advance(session->recorder, 0, sampling->loss);
}

static uint64_t nanoseconds(struct timeval time)
{
	return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_usec * 1000;
}

/* On standard error, since the output is the command's. One rank speaks for all. */
static void print_summary(const struct session *session)
{
	struct profile profile = { 0 };

	if (session->quiet || (session->run.rank != MISSING && session->run.rank != 0))
		return;
	profile_add_input(&profile, session->path);
	profile_load(&profile);
	fputs("\n", stderr);
	print_overview(stderr, &profile, OBJECTS_PRINTED);
	print_caveats(stderr, &profile);
	fprintf(stderr, "\nFor more%s: evfit report [--html FILE] %s\n",
		session->run.rank == 0 ? ", and all ranks" : "", session->directory);
	profile_free(&profile);
}

static int run_child(struct session *session)
{
	int status = child_release(&session->child);

	if (status != STATUS_OK) {
		recorder_finish(session->recorder, (struct end_record){ 0 });
		unlink(session->path);
		return status;
	}
	follow_child(session);

	const uint64_t duration = now_ns(session) - session->start_time;
	struct rusage usage = { 0 };

	status = child_wait(&session->child, &usage);

	const struct end_record end = { duration, (uint64_t)status, nanoseconds(usage.ru_utime),
					nanoseconds(usage.ru_stime) };
	const int error = recorder_finish(session->recorder, end);

	print_summary(session);
	if (error)
		failure("cannot write all of %s: %s; what it holds can be reported", session->path,
			strerror(error));
	return status;
}

int command_mem(int argc, char **argv)
{
	struct session session = { .min_block = 1, .clock_offset = time_namespace_offset() };
	int status = parse_options(&session, argc, argv);

	if (status == RUN_COMMAND && asks_for_regions(&session.regions) &&
	    (request_reports(session.directory, &session.regions) != STATUS_OK ||
	     put_on_evfit(argv + optind) != STATUS_OK))
		status = STATUS_FAILED;
	region_request_free(&session.regions);
	if (status != RUN_COMMAND)
		return status;
	session.run = describe_run(argv + optind);
	name_run(session.run.started);
	if ((!session.no_preload &&
	     heap_feed_open(argv[optind], session.min_block, &session.heap) != STATUS_OK) ||
	    child_spawn(&session.child, argv + optind) != STATUS_OK) {
		free((char *)session.run.command);
		return STATUS_FAILED;
	}
	/* The child has its own copies. A limit on file sizes must not end evfit, nor libdw go
	 * online. */
	signal(SIGXFSZ, SIG_IGN);
	unsetenv("DEBUGINFOD_URLS");

	if (sampling_open(&session.sampling, session.event, session.child.pid) == STATUS_OK &&
	    start_recorder(&session) == STATUS_OK) {
		status = run_child(&session);
	} else {
		child_abandon(&session.child);
		status = STATUS_FAILED;
	}
	if (session.heap)
		heap_feed_close(session.heap);
	sampling_close(&session.sampling);
	free((char *)session.run.command);
	free(session.path);
	return status;
}
