/* SPDX-License-Identifier: BSD-3-Clause */
/* evfit mem: samples a command's memory accesses into a file, and prints its top data objects. */
#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "child.h"
#include "commands.h"
#include "installation.h"
#include "message.h"
#include "numbers.h"
#include "record/heap_feed.h"
#include "record/output.h"
#include "report/render.h"

#define DEFAULT_EVENT "MEM_SAMPLES:rearm"
#define FALLBACK_EVENT "MEM_SAMPLES"

enum {
	DEFAULT_MIN_BLOCK = 1024,
	OBJECTS_PRINTED = 10,
	DRAIN_BATCH = 512,
	/* Under a flood, re-arming and the preload library still get their turns. */
	BATCHES_A_TURN = 256,
	/* To read an event, the kernel visits its copy in each thread. */
	LOSS_INTERVAL_NS = 50 * 1000 * 1000,
	RUN_COMMAND = -1,
};

struct session {
	const char *directory, *event;
	uint64_t min_block;
	bool no_preload, quiet;

	struct child child;
	struct heap_channel *heap; /* NULL without the preload library */
	struct evfit_sampler *sampler;
	struct recorder *recorder;
	struct run_record run;
	uint64_t start_time;
	struct evfit_sample_totals totals;
	struct loss_record loss;
	uint64_t loss_due;
	char *path;
};

static void print_help(void)
{
	fputs("Usage: evfit mem [OPTION]... -o DIR [--] COMMAND [ARGUMENT]...\n"
	      "Samples the memory accesses of COMMAND, with its threads and children, prints the\n"
	      "data objects that it touched most, and returns its exit status.\n\n"
	      "  -o, --output DIR       add a sample file to DIR, for 'evfit report'\n"
	      "  -e, --event NAME       MEM_SAMPLES, MEM_LOADS, MEM_STORES or MEM_FAULTS, with any "
	      "of\n"
	      "                         :period=N, :ldlat=CYCLES and :rearm[=PERCENT]\n"
	      "                         (default: " DEFAULT_EVENT ")\n"
	      "      --min-block BYTES  track heap blocks from this size up (default: 1024)\n"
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
		{ "min-block", required_argument, NULL, 'm' },
		{ "no-preload", no_argument, NULL, 'n' },
		{ "quiet", no_argument, NULL, 'q' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};

	for (int option; (option = next_option(argc, argv, "+:o:e:qh", options)) != -1;) {
		switch (option) {
		case 'o':
			session->directory = optarg;
			break;
		case 'e':
			session->event = optarg;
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

static int prepare_preload(struct session *session)
{
	char *library = installed_file(HEAP_LIBRARY);
	const int status = library ? preload(library) : STATUS_FAILED;

	free(library);
	if (status != STATUS_OK)
		return status;
	session->heap = heap_feed_open(session->min_block);
	return session->heap ? STATUS_OK : STATUS_FAILED;
}

static void on_task_record(const struct evfit_task_record *record, void *argument)
{
	recorder_add_task(((struct session *)argument)->recorder, record);
}

static int open_sampler(struct session *session)
{
	const struct evfit_options options = { .size = sizeof(options),
					       .pid = session->child.pid,
					       .flags = EVFIT_INHERIT | EVFIT_ON_EXEC };
	const struct evfit_sampler_extras extras = { .visit = on_task_record, .argument = session };
	const char *event = session->event ? session->event : DEFAULT_EVENT;
	int result = evfit_sampler_open(event, &options, &extras, &session->sampler);

	if (result == EVFIT_EUNSUPPORTED && !session->event) {
		warning("only first touches can be sampled: %s", evfit_last_error());
		result = evfit_sampler_open(FALLBACK_EVENT, &options, &extras, &session->sampler);
	}
	return result == EVFIT_OK ? STATUS_OK : refused(event);
}

/* A move's reason is a predicate, which `subject` makes a sentence. */
static void note_remarks(struct recorder *recorder, const char *subject,
			 const struct evfit_remark *remark)
{
	/* These are routine, or the report says them in its own way. */
	static const char *const passed_over[] = { "each-cpu",	   "no-rearming",  "sight",
						   "lost-samples", "lost-changes", "faults-alike",
						   "throttled" };

	for (; remark; remark = remark->next) {
		char *text = format_text("%s%s", subject, remark->reason);
		bool wanted = true;

		for (size_t i = 0; i < ARRAY_SIZE(passed_over); i++)
			wanted = wanted && strcmp(remark->rule, passed_over[i]) != 0;
		if (!*subject)
			*text = (char)toupper((unsigned char)*text);

		char *sentence = format_text("%s%s", text, fnmatch("*.", text, 0) == 0 ? "" : ".");

		if (wanted)
			recorder_add_note(recorder, sentence);
		free(sentence);
		free(text);
	}
}

/* At the start, in case evfit is killed, and again at the end. Reports drop the repeats. */
static void note_decision(struct session *session)
{
	struct evfit_decision *decision;

	if (evfit_sampler_explain(session->sampler, &decision) != EVFIT_OK)
		return;
	note_remarks(session->recorder, "evfit ", decision->moves);
	note_remarks(session->recorder, "", decision->notes);
	evfit_decision_free(decision);
}

static int start_recorder(struct session *session)
{
	const struct evfit_memory_source *source = evfit_sampler_source(session->sampler);

	session->run.pid = (uint64_t)session->child.pid;
	session->run.source = source->description;
	session->run.sight = source->sight;

	const int fd = create_sample_file(session->directory, &session->run, &session->path);

	if (fd < 0)
		return STATUS_FAILED;
	session->start_time = clock_ns(CLOCK_MONOTONIC);
	session->recorder = recorder_start(fd, &session->run, session->start_time,
					   evfit_cpu()->vendor == EVFIT_VENDOR_S390);
	if (!session->recorder) {
		failure("cannot write %s: %s", session->path, strerror(errno));
		unlink(session->path);
		return STATUS_FAILED;
	}
	note_decision(session);
	return STATUS_OK;
}

static void count_losses(struct session *session)
{
	evfit_sampler_totals(session->sampler, &session->totals, sizeof(session->totals));
	session->loss = (struct loss_record){ session->totals.lost, session->totals.throttled,
					      evfit_sampler_lost_changes(session->sampler) };
}

/* Returns whether the rings were emptied. */
static bool drain(struct session *session, bool ended)
{
	const uint64_t now = clock_ns(CLOCK_MONOTONIC);
	struct evfit_sample samples[DRAIN_BATCH];
	int count = DRAIN_BATCH;

	for (int batches = 0; count == DRAIN_BATCH && batches < BATCHES_A_TURN; batches++) {
		count = evfit_sampler_drain(session->sampler, samples, DRAIN_BATCH,
					    sizeof(*samples));
		if (count > 0)
			recorder_add_samples(session->recorder, samples, (size_t)count);
	}
	if (session->heap)
		heap_feed_drain(session->heap, session->recorder);
	if (ended || now >= session->loss_due) {
		count_losses(session);
		session->loss_due = now + LOSS_INTERVAL_NS;
	}
	recorder_advance(session->recorder, count < DRAIN_BATCH ? now : 0, session->loss);
	return count < DRAIN_BATCH;
}

static void follow_child(struct session *session)
{
	struct pollfd rings = { .fd = evfit_sampler_fd(session->sampler), .events = POLLIN };

	while (!child_has_ended(&session->child)) {
		poll(&rings, 1, EVFIT_REARM_INTERVAL_MS);
		drain(session, false);
		evfit_sampler_rearm(session->sampler);
	}
	evfit_sampler_stop(session->sampler);
	while (!drain(session, true))
		continue;
	note_decision(session);
	if (session->heap)
		heap_feed_close(session->heap, session->recorder);
	if (evfit_sampler_source(session->sampler)->method && !session->totals.rearmed_pages)
		recorder_add_note(session->recorder,
				  "No page was re-armed: the run was too short, or the method "
				  "needs the preload library.");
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

	const uint64_t duration = clock_ns(CLOCK_MONOTONIC) - session->start_time;

	status = child_wait(&session->child, NULL);

	const int error =
		recorder_finish(session->recorder, (struct end_record){ duration, (uint64_t)status,
									MISSING, MISSING });

	print_summary(session);
	if (error)
		failure("cannot write all of %s: %s; what it holds can be reported", session->path,
			strerror(error));
	return status;
}

int command_mem(int argc, char **argv)
{
	struct session session = { .min_block = DEFAULT_MIN_BLOCK };
	int status = parse_options(&session, argc, argv);

	if (status != RUN_COMMAND)
		return status;
	if ((!session.no_preload && prepare_preload(&session) != STATUS_OK) ||
	    child_spawn(&session.child, argv + optind) != STATUS_OK)
		return STATUS_FAILED;
	/* The child has its own copies. A limit on file sizes must not end evfit, nor libdw go
	 * online. */
	signal(SIGXFSZ, SIG_IGN);
	unsetenv("DEBUGINFOD_URLS");

	session.run = describe_run(argv + optind);
	if (open_sampler(&session) == STATUS_OK && start_recorder(&session) == STATUS_OK) {
		status = run_child(&session);
	} else {
		child_abandon(&session.child);
		status = STATUS_FAILED;
	}
	if (session.sampler)
		evfit_sampler_free(session.sampler);
	free((char *)session.run.command);
	free(session.path);
	return status;
}
