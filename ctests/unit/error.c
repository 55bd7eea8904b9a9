// SPDX-License-Identifier: BSD-3-Clause
// The calling thread's last refusal.
#include <errno.h>
#include <pthread.h>

#include "base/error.h"
#include "unit.h"

static void a_refusal_has_cause_and_fix(void)
{
	assert_string_equal(evfit_last_error(), "");
	assert_refused(evfit_refuse(EVFIT_ENOPMU, "buy one", "%d PMUs", 0), EVFIT_ENOPMU, "0 PMUs");
	assert_refused(refusal_about("cycles"), EVFIT_ENOPMU, "cycles");
	assert_string_equal(evfit_last_error(), "cycles: 0 PMUs. Fix: buy one.");
	evfit_clear_refusal();
	assert_int_equal(evfit_last_refusal()->status, EVFIT_OK);
	assert_string_equal(evfit_last_refusal()->cause, "");
}

static void a_quoted_name_stays_short_and_on_one_line(void)
{
	char name[5000] = "";

	memset(name, 'x', sizeof(name) - 1);
	name[1] = '\n';
	name[2] = '\033';
	evfit_refuse(EVFIT_EINVALID, "mend it", "bad");
	assert_refused(refusal_about(name), EVFIT_EINVALID, "x...: bad. Fix: mend it.");
	assert_memory_equal(evfit_last_error(), "x??x", 4);
}

static void errnos_name_their_limits(void)
{
	assert_refused(refuse_errno(EMFILE, "open"), EVFIT_EDESCRIPTORS, "ulimit -n");
	assert_refused(refuse_errno(ENFILE, "open"), EVFIT_EDESCRIPTORS, "fs.file-max");
	assert_refused(refuse_errno(ENOMEM, "open"), EVFIT_ENOMEM, "memory");
	assert_refused(refuse_errno(EIO, "reading"), EVFIT_ESYSTEM, "reading failed");
	assert_int_equal(errno, EIO);
}

static void *refuse_in_thread(void *unused)
{
	assert_string_equal(evfit_last_error(), "");
	refuse_memory();
	return unused;
}

static void each_thread_has_its_own(void)
{
	pthread_t thread;

	evfit_refuse(EVFIT_EINVALID, "mend it", "mine");
	assert_int_equal(pthread_create(&thread, NULL, refuse_in_thread, NULL), 0);
	pthread_join(thread, NULL);
	assert_string_equal(evfit_last_refusal()->cause, "mine");
}

static const struct test_case cases[] = {
	TEST(a_refusal_has_cause_and_fix, AS_CALLER),
	TEST(a_quoted_name_stays_short_and_on_one_line, AS_CALLER),
	TEST(errnos_name_their_limits, AS_CALLER),
	TEST(each_thread_has_its_own, AS_CALLER),
};

TEST_MAIN(cases)
