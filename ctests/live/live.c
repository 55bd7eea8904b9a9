// SPDX-License-Identifier: BSD-3-Clause
// Events, workloads and option calls that several live tests use.
#include "live.h"

#include <ctype.h>
#include <fcntl.h>
#include <sys/syscall.h>

_Thread_local struct overflow_log overflows;

void expect_counts_faults(int set, const char *file, int line)
{
	long long values[MAX_EVENTS] = { 0 };
	int count = PAPI_num_events(set);

	expect_between(count, 1, MAX_EVENTS, "the number of events", file, line);
	count_touches(set, 1000, values);
	for (int i = 0; i < count; i++)
		expect_between(values[i], 1000, 1000 + STRAY_FAULTS, "the fault count", file, line);
}

// The software PMU ignores config1.
const char *nth_fault_event(int nth, char name[NAME_SIZE])
{
	snprintf(name, NAME_SIZE, "software/config=2:config1=%d/", nth);
	return name;
}

int set_of_fault_events(int count)
{
	char name[NAME_SIZE];
	int set = empty_set();

	for (int i = 0; i < count; i++)
		assert_ok(PAPI_add_named_event(set, nth_fault_event(i, name)));
	return set;
}

const char *breakpoint_on(const volatile long *variable, char name[NAME_SIZE])
{
	snprintf(name, NAME_SIZE, "mem:%p:w", (const void *)variable);
	return name;
}

void store_times(volatile long *variable, int count)
{
	for (int i = 0; i < count; i++)
		*variable = i;
}

// getcpu() stores to the page from kernel mode, and no sanitizer follows it there.
void touch_pages_in_kernel(size_t count)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE);
	char *pages = map_fresh_pages(count);

	for (size_t i = 0; i < count; i++)
		syscall(SYS_getcpu, pages + i * page, NULL, NULL);
	syscall(SYS_munmap, pages, count * page);
}

void use_software_presets(void)
{
	static const char table[] =
		"CPU,perf\n"
		"PRESET,PAPI_TOT_CYC,NOT_DERIVED,perf::TASK-CLOCK\n"
		"PRESET,PAPI_TOT_INS,NOT_DERIVED,perf::PAGE-FAULTS\n"
		"PRESET,PAPI_L1_DCM,NOT_DERIVED,perf::MINOR-FAULTS\n"
		"PRESET,PAPI_L1_TCM,DERIVED_ADD,perf::PAGE-FAULTS,perf::MINOR-FAULTS\n";

	setenv("PAPI_CSV_EVENT_FILE", write_test_file("presets.csv", table), 1);
}

int set_domain(int set, int domain)
{
	return PAPI_set_opt(PAPI_DOMAIN,
			    &(PAPI_option_t){ .domain = { .eventset = set, .domain = domain } });
}

int set_granularity(int set, int granularity)
{
	PAPI_option_t option = { .granularity = { .eventset = set, .granularity = granularity } };

	return PAPI_set_opt(PAPI_GRANUL, &option);
}

int set_inherit(int set)
{
	return PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){ .inherit = { set, PAPI_INHERIT_ALL } });
}

int attach_to_cpu(int set, int cpu)
{
	return PAPI_set_opt(PAPI_CPU_ATTACH, &(PAPI_option_t){ .cpu = { set, (unsigned int)cpu } });
}

static unsigned long thread_id(void)
{
	return (unsigned long)pthread_self();
}

void init_papi_threads(void)
{
	init_papi();
	assert_ok(PAPI_thread_init(thread_id));
}

struct team {
	pthread_barrier_t ready;
	void (*body)(void);
};

static void *team_member(void *argument)
{
	struct team *team = argument;

	prefault_stack();
	pthread_barrier_wait(&team->ready);
	team->body();
	return NULL;
}

void run_threads(int count, void (*body)(void))
{
	struct team team = { .body = body };
	pthread_t threads[count];

	pthread_barrier_init(&team.ready, NULL, (unsigned int)count);
	for (int i = 0; i < count; i++)
		assert_int_equal(pthread_create(&threads[i], NULL, team_member, &team), 0);
	for (int i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	pthread_barrier_destroy(&team.ready);
}

void log_overflow(int set, void *address, long long vector, void *context)
{
	int indices[ARRAY_SIZE(overflows.calls_for)];
	int count = ARRAY_SIZE(indices);

	assert_non_null(context);
	assert_ok(PAPI_get_overflow_event_index(set, vector, indices, &count));
	assert_true(count > 0);
	for (int i = 0; i < count; i++)
		overflows.calls_for[indices[i]]++;
	overflows.calls++;
	overflows.vector = vector;
	overflows.address = address;
}

int overflowing_set(const char *name, int threshold, PAPI_overflow_handler_t handler)
{
	int set = set_of(name);

	assert_ok(PAPI_overflow(set, code_of(name), threshold, 0, handler));
	return set;
}

bool is_in_store_to_pages(const void *address)
{
	return (uintptr_t)address - (uintptr_t)store_to_pages < 256;
}

char *output_of(void (*body)(void))
{
	char path[PATH_MAX];
	int log = dup(STDERR_FILENO);

	snprintf(path, sizeof(path), "%s/output", test_directory());
	fflush(NULL);

	int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);

	assert_true(file >= 0 && log >= 0);
	dup2(file, STDOUT_FILENO);
	dup2(file, STDERR_FILENO);

	pid_t child = start_child(body);

	dup2(log, STDOUT_FILENO);
	dup2(log, STDERR_FILENO);
	close(file);
	close(log);

	int status = await_status(child);
	char *output = read_file(path);

	if (status)
		test_fail("a child ended with status %d after: %s", status, output);
	return output;
}

long long number_after(const char *text, const char *label)
{
	assert_contains(text, label);

	const char *at = strstr(text, label) + strlen(label);

	at += strspn(at, " \t:\"");
	if (!isdigit((unsigned char)*at))
		test_fail("no number after \"%s\" in: %s", label, text);
	return strtoll(at, NULL, 10);
}
