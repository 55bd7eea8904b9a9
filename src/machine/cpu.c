/* SPDX-License-Identifier: BSD-3-Clause */
/* The CPU's identity and, on s390, its measurement facility. */
#include "machine/cpu.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

static const struct {
	uint32_t types[2];
	uint32_t generation;
} s390_generations[] = {
	{ { 2964, 2965 }, 13 }, { { 3906, 3907 }, 14 }, { { 8561, 8562 }, 15 },
	{ { 3931, 3932 }, 16 }, { { 9175, 9176 }, 17 },
};

/* The value of the first line "KEY : value". */
static bool cpuinfo_value(const char *cpuinfo, const char *key, char *value, size_t size)
{
	for (const char *line = cpuinfo; *line; line += strspn(line, "\n")) {
		const char *rest = text_after(line, key);

		if (rest && rest[strspn(rest, " \t")] == ':') {
			rest += strspn(rest, " \t:");
			snprintf(value, size, "%.*s", (int)strcspn(rest, "\n"), rest);
			return true;
		}
		line += strcspn(line, "\n");
	}
	return false;
}

static uint64_t number_after(const char *text, const char *label, int base)
{
	const char *found = text ? strstr(text, label) : NULL;

	return found ? strtoull(found + strlen(label), NULL, base) : 0;
}

/* The whole part of a decimal or hexadecimal value; 0 if there is none. */
static uint32_t cpuinfo_number(const char *cpuinfo, const char *key)
{
	char value[32];

	if (!cpuinfo_value(cpuinfo, key, value, sizeof(value)))
		return 0;
	return (uint32_t)strtoul(value, NULL, 0);
}

static void parse_x86(const char *cpuinfo, enum evfit_vendor vendor, struct evfit_cpu *cpu)
{
	cpu->vendor = vendor;
	cpu->family = cpuinfo_number(cpuinfo, "cpu family");
	cpu->model = cpuinfo_number(cpuinfo, "model");
	cpu->stepping = cpuinfo_number(cpuinfo, "stepping");
	cpu->mhz = cpuinfo_number(cpuinfo, "cpu MHz");
	cpu->smt = cpuinfo_number(cpuinfo, "siblings") > cpuinfo_number(cpuinfo, "cpu cores");
}

static void parse_s390(const char *cpuinfo, struct evfit_cpu *cpu)
{
	cpu->vendor = EVFIT_VENDOR_S390;
	cpu->machine_type = (uint32_t)number_after(cpuinfo, "machine = ", 10);
	cpu->mhz = cpuinfo_number(cpuinfo, "cpu MHz static");
	for (size_t i = 0; i < ARRAY_SIZE(s390_generations); i++)
		if (cpu->machine_type == s390_generations[i].types[0] ||
		    cpu->machine_type == s390_generations[i].types[1])
			cpu->generation = s390_generations[i].generation;
	if (cpu->generation)
		snprintf(cpu->name, sizeof(cpu->name), "IBM z%u (type %u)", cpu->generation,
			 cpu->machine_type);
	else
		snprintf(cpu->name, sizeof(cpu->name), "IBM Z (type %u)", cpu->machine_type);
}

void cpu_parse(const char *cpuinfo, struct evfit_cpu *cpu)
{
	char vendor[32] = "";
	char part[16] = "unknown";

	*cpu = (struct evfit_cpu){ .name = "unknown CPU" };
	cpuinfo_value(cpuinfo, "model name", cpu->name, sizeof(cpu->name));
	cpuinfo_value(cpuinfo, "vendor_id", vendor, sizeof(vendor));
	if (strcmp(vendor, "GenuineIntel") == 0) {
		parse_x86(cpuinfo, EVFIT_VENDOR_INTEL, cpu);
	} else if (strcmp(vendor, "AuthenticAMD") == 0 || strcmp(vendor, "HygonGenuine") == 0) {
		parse_x86(cpuinfo, EVFIT_VENDOR_AMD, cpu);
	} else if (strcmp(vendor, "IBM/S390") == 0) {
		parse_s390(cpuinfo, cpu);
	} else if (cpuinfo_value(cpuinfo, "CPU implementer", vendor, sizeof(vendor))) {
		cpu->vendor = EVFIT_VENDOR_ARM;
		cpu->family = cpuinfo_number(cpuinfo, "CPU implementer");
		cpu->model = cpuinfo_number(cpuinfo, "CPU part");
		cpu->stepping = cpuinfo_number(cpuinfo, "CPU variant") << 4 |
				cpuinfo_number(cpuinfo, "CPU revision");
		cpuinfo_value(cpuinfo, "CPU part", part, sizeof(part));
		snprintf(cpu->name, sizeof(cpu->name), "Arm (implementer %s, part %s)", vendor,
			 part);
	} else if (cpuinfo_value(cpuinfo, "cpu", cpu->name, sizeof(cpu->name)) &&
		   text_after(cpu->name, "POWER")) {
		cpu->vendor = EVFIT_VENDOR_POWER;
		cpu->mhz = cpuinfo_number(cpuinfo, "clock");
	}
}

void cpumf_parse(const char *service_levels, struct evfit_cpumf *cpumf)
{
	const char *counters = strstr(service_levels, "CPU-MF: Counter facility:");
	const char *sampling = strstr(service_levels, "CPU-MF: Sampling facility: min_rate");

	*cpumf = (struct evfit_cpumf){
		.counters = counters != NULL,
		.first_version = (uint32_t)number_after(counters, "version=", 10),
		.second_version = (uint32_t)number_after(counters, ".", 10),
		.authorisation = (uint32_t)number_after(counters, "authorization=", 16),
		.sampling = sampling != NULL,
		.min_period = number_after(sampling, "min_rate=", 10),
		.max_period = number_after(sampling, "max_rate=", 10),
	};
}

/* These files come a record at a time; stop once `enough` has come, since each record is slow. */
static void read_records(const char *path, const char *enough, char *text, size_t size)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	size_t length = 0;

	text[0] = '\0';
	if (fd < 0)
		return;
	while (length < size - 1 && !(enough && strstr(text, enough))) {
		const size_t room = size - 1 - length;
		const ssize_t got = read(fd, text + length, room < 1024 ? room : 1024);

		if (got <= 0)
			break;
		length += (size_t)got;
		text[length] = '\0';
	}
	close(fd);
}

static struct evfit_cpu this_cpu;
static struct evfit_cpumf this_cpumf;
static pthread_once_t once = PTHREAD_ONCE_INIT;

static void identify(void)
{
	/* s390 lists every processor before the first CPU's speed. */
	static char text[32768];

	read_records("/proc/cpuinfo", "\n\nprocessor", text, sizeof(text));
	cpu_parse(text, &this_cpu);
	this_cpu.has_l3 = access("/sys/devices/system/cpu/cpu0/cache/index3", F_OK) == 0;
	if (this_cpu.vendor == EVFIT_VENDOR_S390) {
		read_records("/proc/service_levels", NULL, text, sizeof(text));
		cpumf_parse(text, &this_cpumf);
	}
}

const struct evfit_cpu *evfit_cpu(void)
{
	pthread_once(&once, identify);
	return &this_cpu;
}

const struct evfit_cpumf *evfit_cpumf(void)
{
	pthread_once(&once, identify);
	return &this_cpumf;
}
