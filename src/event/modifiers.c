/* SPDX-License-Identifier: BSD-3-Clause */
/* Modifiers: perf's letters and libpfm4's qualifiers. */
#include "event/modifiers.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"

enum {
	HOST = 1 << 0,
	GUEST = 1 << 1
};

static int contradiction(const char *what)
{
	return evfit_refuse(EVFIT_EINVALID, "remove one of the modifiers",
			    "the modifiers contradict each other about %s", what);
}

static int set_precise(struct modifiers *modifiers, uint64_t level)
{
	if (level > PRECISE_MAX)
		return evfit_refuse(EVFIT_EINVALID,
				    "write p, pp or ppp, or P for the best available",
				    "precision goes up to %u", PRECISE_MAX);
	if (modifiers->has_precise && modifiers->precise != level)
		return contradiction("precision");
	modifiers->precise = (uint8_t)level;
	modifiers->has_precise = true;
	return 1;
}

/* Case tells h from H and p from P. u and k have no twin, so either case will do. */
static int take_letters(struct modifiers *modifiers, const char *word)
{
	const char *letters = modifiers->all_letters ? "uUkKhGHpPDeI" : "uUkKhGHpP";
	uint64_t precise = 0;

	if (*word == '\0' || word[strspn(word, letters)] != '\0')
		return 0;
	for (; *word; word++) {
		if (*word == 'p')
			precise++;
		else if (*word == 'P' && modifiers->max_precise)
			return evfit_refuse(EVFIT_EINVALID,
					    "write pp for level 2, or one P for the best available",
					    "a repeated P is ambiguous");
		else if (*word == 'P')
			modifiers->max_precise = true;
		else if (*word == 'G' || *word == 'H')
			modifiers->machine.on |= *word == 'G' ? GUEST : HOST;
		else if (*word == 'D')
			modifiers->pinned = true;
		else if (*word == 'e')
			modifiers->exclusive = true;
		else if (*word == 'I')
			modifiers->not_idle = true;
		else if (*word == 'h')
			modifiers->domain.on |= EVFIT_DOMAIN_HYPERVISOR;
		else if (*word == 'k' || *word == 'K')
			modifiers->domain.on |= EVFIT_DOMAIN_KERNEL;
		else
			modifiers->domain.on |= EVFIT_DOMAIN_USER;
	}
	return precise ? set_precise(modifiers, precise) : 1;
}

enum key {
	U,
	K,
	H,
	MH,
	MG,
	EXCL,
	PINNED,
	PRECISE,
	PERIOD,
	FREQ,
	CPU,
	KEY_COUNT
};

static const struct {
	const char *name;
	uint64_t least, most;
} keys[KEY_COUNT] = {
	[U] = { "u", 0, 1 },
	[K] = { "k", 0, 1 },
	[H] = { "h", 0, 1 },
	[MH] = { "mh", 0, 1 },
	[MG] = { "mg", 0, 1 },
	[EXCL] = { "excl", 0, 1 },
	[PINNED] = { "pinned", 0, 1 },
	[PRECISE] = { "precise", 0, PRECISE_MAX },
	[PERIOD] = { "period", 1, INT64_MAX },
	[FREQ] = { "freq", 1, INT64_MAX },
	[CPU] = { "cpu", 0, INT32_MAX },
};

/* libpfm4 lets a switch stand alone, or be y, t, n or f. */
static bool key_value(enum key key, const char *rest, uint64_t *value)
{
	if (keys[key].most == 1 &&
	    (*rest == '\0' || text_equal(rest, "=y") || text_equal(rest, "=t")))
		*value = 1;
	else if (keys[key].most == 1 && (text_equal(rest, "=n") || text_equal(rest, "=f")))
		*value = 0;
	else if (*rest == '\0' || !text_to_number(rest + 1, value))
		return false;
	return *value >= keys[key].least && *value <= keys[key].most;
}

static void switch_level(struct levels *levels, uint32_t level, uint64_t on)
{
	*(on ? &levels->on : &levels->off) |= (uint8_t)level;
}

static int take_key(struct modifiers *modifiers, enum key key, uint64_t value)
{
	switch (key) {
	case U:
	case K:
	case H:
		switch_level(&modifiers->domain, (uint32_t)EVFIT_DOMAIN_USER << (key - U), value);
		break;
	case MH:
	case MG:
		switch_level(&modifiers->machine, key == MH ? HOST : GUEST, value);
		break;
	case EXCL:
		modifiers->exclusive = value;
		break;
	case PINNED:
		modifiers->pinned = value;
		break;
	case PRECISE:
		return set_precise(modifiers, value);
	case PERIOD:
		modifiers->period = value;
		break;
	case FREQ:
		modifiers->frequency = value;
		break;
	default:
		modifiers->cpu = (int32_t)value;
		modifiers->has_cpu = true;
	}
	return 1;
}

int modifiers_take(struct modifiers *modifiers, const char *word)
{
	const int taken = take_letters(modifiers, word);

	if (taken != 0)
		return taken;
	for (enum key key = U; key < KEY_COUNT; key++) {
		const char *rest = text_after(word, keys[key].name);
		uint64_t value;

		if (!rest || (*rest != '\0' && *rest != '='))
			continue;
		if (key_value(key, rest, &value))
			return take_key(modifiers, key, value);
		return evfit_refuse(EVFIT_EINVALID, "correct the value",
				    "in '%.60s', %s takes a number from %llu to %llu", word,
				    keys[key].name, (unsigned long long)keys[key].least,
				    (unsigned long long)keys[key].most);
	}
	return 0;
}

int refuse_modifier(const char *word)
{
	return evfit_refuse(EVFIT_EINVALID,
			    "use u, k, h, G, H, p to ppp or P, or a qualifier such as period=N",
			    "'%.60s' is no modifier of this event", word);
}

int modifiers_take_all(struct modifiers *modifiers, char *words)
{
	modifiers->all_letters = true;
	while (words) {
		const char *word = text_trim(strsep(&words, ":"));
		const int taken = modifiers_take(modifiers, word);

		if (taken <= 0)
			return taken < 0 ? taken : refuse_modifier(word);
	}
	return EVFIT_OK;
}

/* The levels that were switched on; where some were only switched off, the rest of `usual`. */
static uint32_t chosen(struct levels levels, uint32_t usual)
{
	if (levels.on & levels.off)
		return 0;
	return levels.on ? levels.on : usual & ~(uint32_t)levels.off;
}

static int apply_levels(const struct modifiers *modifiers, struct request *request)
{
	const struct levels domain = modifiers->domain;
	const uint32_t modes = chosen(domain, EVFIT_DOMAIN_USER | EVFIT_DOMAIN_KERNEL);
	const uint32_t machines = chosen(modifiers->machine, HOST | GUEST);
	struct perf_event_attr *attr = &request->attr;

	if (!modes || !machines)
		return contradiction("what to count: they leave nothing");
	/* h=0 alone says nothing about user and kernel. */
	if (domain.on || (domain.off & ~EVFIT_DOMAIN_HYPERVISOR)) {
		attr->exclude_user = !(modes & EVFIT_DOMAIN_USER);
		attr->exclude_kernel = !(modes & EVFIT_DOMAIN_KERNEL);
		attr->exclude_hv = !(modes & EVFIT_DOMAIN_HYPERVISOR);
		request->pins |= PIN_DOMAIN;
	} else if (domain.off) {
		attr->exclude_hv = 1;
	}
	if (modifiers->machine.on || modifiers->machine.off) {
		attr->exclude_host = !(machines & HOST);
		attr->exclude_guest = !(machines & GUEST);
		request->pins |= PIN_GUEST;
	}
	return EVFIT_OK;
}

int modifiers_apply(const struct modifiers *modifiers, struct request *request)
{
	struct perf_event_attr *attr = &request->attr;

	if (modifiers->has_precise && modifiers->max_precise)
		return contradiction("precision");
	if (modifiers->period && modifiers->frequency)
		return contradiction("the period and the frequency");
	if (modifiers->has_precise) {
		attr->precise_ip = modifiers->precise & PRECISE_MAX;
		request->pins |= PIN_PRECISE;
	} else if (modifiers->max_precise) {
		attr->precise_ip = PRECISE_MAX;
	}
	if (modifiers->period || modifiers->frequency) {
		attr->freq = modifiers->frequency != 0;
		attr->sample_period = attr->freq ? modifiers->frequency : modifiers->period;
	}
	attr->pinned = modifiers->pinned;
	attr->exclusive = modifiers->exclusive;
	attr->exclude_idle = modifiers->not_idle;
	request->cpu = modifiers->has_cpu ? modifiers->cpu : -1;
	return apply_levels(modifiers, request);
}
