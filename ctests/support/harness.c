// SPDX-License-Identifier: BSD-3-Clause
// Runs test cases, each in a process of its own, and reports them as TAP.
#include "harness.h"

#include <errno.h>
#include <ftw.h>
#include <grp.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "workload.h"

enum {
	NOBODY = 65534,
	DEFAULT_SECONDS = 60,
	LABEL_SIZE = 256
};

// A case that exits without reaching its end leaves UNFINISHED behind, and so fails.
enum verdict {
	UNFINISHED,
	PASSED,
	SKIPPED,
	FAILED
};

static struct outcome {
	enum verdict verdict;
	char reason[LABEL_SIZE];
} * outcome; // shared with the case's process

static const struct test_case *current;
static char directory[PATH_MAX];

const void *test_data(void)
{
	return current->data;
}

const char *test_directory(void)
{
	return directory;
}

void test_skip(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(outcome->reason, sizeof(outcome->reason), format, args);
	va_end(args);
	outcome->reason[strcspn(outcome->reason, "\n")] = '\0';
	outcome->verdict = SKIPPED;
	fflush(NULL);
	_exit(EXIT_SUCCESS);
}

void test_fail_at(const char *file, int line, const char *format, ...)
{
	va_list args;

	fprintf(stderr, "%s:%d: ", file, line);
	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fputc('\n', stderr);
	fflush(NULL);
	_exit(EXIT_FAILURE);
}

static _Noreturn void bail_out(const char *what)
{
	printf("Bail out! %s: %s\n", what, strerror(errno));
	exit(EXIT_FAILURE);
}

// Leaving uid 0 clears the capabilities, and also the dumpable flag, which attaching needs.
static void become_nobody(void)
{
	if (chown(directory, NOBODY, NOBODY) || setgroups(0, NULL) || setgid(NOBODY) ||
	    setuid(NOBODY))
		test_skip("cannot become uid %d: %s", NOBODY, strerror(errno));
	prctl(PR_SET_DUMPABLE, 1);
}

static _Noreturn void run_in_child(enum test_roles role, int log, const sigset_t *mask)
{
	const struct rlimit no_core = { 0, 0 };

	setpgid(0, 0);
	sigprocmask(SIG_SETMASK, mask, NULL);
	setrlimit(RLIMIT_CORE, &no_core);
	dup2(log, STDOUT_FILENO);
	dup2(log, STDERR_FILENO);
	close(log);
	// Otherwise cmocka jumps back to its own runner, which no thread or child can do.
	setenv("CMOCKA_TEST_ABORT", "1", 1);

	if (role == AS_ROOT && geteuid() != 0)
		test_skip("not started as root");
	if (current->prepare)
		current->prepare();
	if (role == AS_USER && geteuid() == 0)
		become_nobody();
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	prefault_process();

	pid_t self = getpid();

	current->run();
	if (getpid() == self)
		outcome->verdict = PASSED;
	exit(EXIT_SUCCESS); // not _exit: the leak checker runs here
}

static void fail_outcome(const char *how, long number)
{
	outcome->verdict = FAILED;
	snprintf(outcome->reason, sizeof(outcome->reason), "%s %ld", how, number);
}

static void await_child(pid_t child, const sigset_t *child_signal)
{
	const char *scale = getenv("TEST_TIMEOUT_SCALE");
	struct timespec limit = { .tv_sec = current->seconds ? current->seconds : DEFAULT_SECONDS };
	siginfo_t ended = { 0 };
	bool late = false;
	int status;

	if (scale && strtol(scale, NULL, 10) > 0)
		limit.tv_sec *= strtol(scale, NULL, 10);
	while (!late && !ended.si_pid) {
		late = sigtimedwait(child_signal, NULL, &limit) < 0 && errno == EAGAIN;
		waitid(P_PID, (id_t)child, &ended, WEXITED | WNOHANG | WNOWAIT);
	}
	// The child is not reaped yet, so its id still names its own group and no other.
	kill(-child, SIGKILL);
	if (waitpid(child, &status, 0) < 0)
		bail_out("waitpid");

	if (!ended.si_pid)
		fail_outcome("timed out; the limit in seconds is", limit.tv_sec);
	else if (WIFSIGNALED(status))
		fail_outcome("ended by signal", WTERMSIG(status));
	else if (WEXITSTATUS(status) || outcome->verdict == UNFINISHED)
		fail_outcome("ended with status", WEXITSTATUS(status));
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
	(void)info, (void)type, (void)walk;
	return remove(path);
}

static void print_as_comments(FILE *log)
{
	char line[1024];

	rewind(log);
	while (fgets(line, sizeof(line), log))
		printf("# %.*s\n", (int)strcspn(line, "\n"), line);
}

static bool run_case(enum test_roles role, size_t number, const char *label)
{
	const char *parent = getenv("TMPDIR");
	FILE *log = tmpfile();
	sigset_t child_signal, mask;

	snprintf(directory, sizeof(directory), "%s/evfit-test-XXXXXX", parent ? parent : "/tmp");
	if (!log || !mkdtemp(directory))
		bail_out("cannot make a temporary file");
	*outcome = (struct outcome){ .verdict = UNFINISHED };
	sigemptyset(&child_signal);
	sigaddset(&child_signal, SIGCHLD);
	sigprocmask(SIG_BLOCK, &child_signal, &mask);
	fflush(NULL);

	pid_t child = fork();

	if (child < 0)
		bail_out("fork");
	if (child == 0)
		run_in_child(role, fileno(log), &mask);
	await_child(child, &child_signal);
	sigprocmask(SIG_SETMASK, &mask, NULL);
	nftw(directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);

	bool failed = outcome->verdict == FAILED;

	printf("%sok %zu - %s", failed ? "not " : "", number, label);
	if (outcome->verdict != PASSED)
		printf(failed ? "\n# %s" : " # SKIP %s", outcome->reason);
	putchar('\n');
	if (failed || getenv("TEST_VERBOSE"))
		print_as_comments(log);
	fclose(log);
	return !failed;
}

static bool is_selected(char **names, const char *label)
{
	if (!*names)
		return true;
	for (; *names; names++)
		if (!strcmp(*names, label) || !strcmp(*names, current->name))
			return true;
	return false;
}

int test_main(int argc, char **argv, const struct test_case *cases, size_t count)
{
	static const char *const suffixes[] = { "", "/root", "/user" };
	bool list = argc == 2 && !strcmp(argv[1], "--list");
	bool passed = true;
	size_t number = 0;

	setvbuf(stdout, NULL, _IOLBF, 0);
	outcome = mmap(NULL, sizeof(*outcome), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
		       -1, 0);
	if (outcome == MAP_FAILED)
		bail_out("mmap");

	for (current = cases; current < cases + count; current++) {
		for (enum test_roles role = AS_CALLER; role <= AS_USER; role++) {
			char label[LABEL_SIZE];

			if (role != current->roles && !(role & current->roles))
				continue;
			snprintf(label, sizeof(label), "%s%s", current->name, suffixes[role]);
			if (list)
				puts(label);
			else if (is_selected(argv + 1, label))
				passed &= run_case(role, ++number, label);
		}
	}
	if (list)
		return EXIT_SUCCESS;
	if (!number) {
		puts("Bail out! No such case; --list prints them");
		return EXIT_FAILURE;
	}
	printf("1..%zu\n", number);
	return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
