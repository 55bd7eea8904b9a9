// SPDX-License-Identifier: BSD-3-Clause
// perf's modifier letters and libpfm4's qualifiers.
#include "event/modifiers.h"
#include "unit.h"

static int apply(const char *words, struct request *request)
{
	struct modifiers modifiers = { 0 };
	char copy[256];
	int status;

	snprintf(copy, sizeof(copy), "%s", words);
	memset(request, 0, sizeof(*request));
	status = modifiers_take_all(&modifiers, copy);
	return status == EVFIT_OK ? modifiers_apply(&modifiers, request) : status;
}

static void each_spelling_sets_and_pins_its_bits(void)
{
	static const struct {
		const char *words;
		const char *attr;
		int pins;
	} known[] = {
		{ "u", " exclude_kernel exclude_hv", PIN_DOMAIN },
		{ "K", " exclude_user exclude_hv", PIN_DOMAIN },
		{ "uk", " exclude_hv", PIN_DOMAIN },
		{ " u : k:h", "", PIN_DOMAIN },
		{ "u=1:k=0", " exclude_kernel exclude_hv", PIN_DOMAIN },
		{ "u=0", " exclude_user exclude_hv", PIN_DOMAIN },
		{ "k=y:u=F", " exclude_user exclude_hv", PIN_DOMAIN },
		{ "h=0", " exclude_hv", 0 },
		{ "H", " exclude_guest", PIN_GUEST },
		{ "G", " exclude_host", PIN_GUEST },
		{ "mg=1:mh", "", PIN_GUEST },
		{ "mg=0", " exclude_guest", PIN_GUEST },
		{ "pp", " precise_ip=2", PIN_PRECISE },
		{ "precise=0", "", PIN_PRECISE },
		{ "P", " precise_ip=3", 0 },
		{ "pupp", " precise_ip=3 exclude_kernel exclude_hv", PIN_PRECISE | PIN_DOMAIN },
		{ "period=0x100", " sample_period=256", 0 },
		{ "FREQ=4000", " sample_freq=4000", 0 },
		{ "pinned:excl", " pinned exclusive", 0 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(known); i++) {
		struct request request;
		char attr[256];

		assert_done(apply(known[i].words, &request));
		format_attr(&request.attr, attr, sizeof(attr));
		assert_string_equal(attr + strlen("type=0 config=0x0"), known[i].attr);
		assert_int_equal(request.pins, known[i].pins);
		assert_true(request.cpu == -1);
	}
}

static void nonsense_is_refused_with_its_cause(void)
{
	static const char *const bad[][2] = {
		{ "pppp", "goes up to 3" },
		{ "precise=4", "0 to 3" },
		{ "PP", "ambiguous" },
		{ "pP", "precision" },
		{ "p:precise=2", "precision" },
		{ "u=0:k=0", "leave nothing" },
		{ "u:u=0", "leave nothing" },
		{ "mg=0:mh=0", "leave nothing" },
		{ "period=0", "from 1" },
		{ "period", "takes a number" },
		{ "cpu=-1", "takes a number" },
		{ "cpu=2147483648", "takes a number" },
		{ "u=2", "0 to 1" },
		{ "period=5:freq=5", "frequency" },
		{ "ux", "'ux' is no modifier" },
		{ "u:", "'' is no modifier" },
	};
	struct request request;

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_refused(apply(bad[i][0], &request), EVFIT_EINVALID, bad[i][1]);
}

static void order_does_not_matter(void)
{
	static const char *const pieces[] = { "u:", "k=0:", "k:", "h:",	       "u=0:",	 "G:",
					      "H:", "pp:",  "P:", "period=9:", "cpu=1:", "mg=0:" };

	for (int round = 0; round < 2000; round++) {
		char a[64];
		char b[64];
		char words[160];
		struct request forward;
		struct request backward;
		int status;

		random_text(a, sizeof(a), pieces, ARRAY_SIZE(pieces), 3);
		random_text(b, sizeof(b), pieces, ARRAY_SIZE(pieces), 3);
		snprintf(words, sizeof(words), "%s%sexcl", a, b);
		status = apply(words, &forward);
		snprintf(words, sizeof(words), "%s%sexcl", b, a);
		assert_true(apply(words, &backward) == status);
		if (status == EVFIT_OK)
			assert_memory_equal(&forward, &backward, sizeof(forward));
	}
}

static const struct test_case cases[] = {
	TEST(each_spelling_sets_and_pins_its_bits, AS_CALLER),
	TEST(nonsense_is_refused_with_its_cause, AS_CALLER),
	TEST(order_does_not_matter, AS_CALLER),
};

TEST_MAIN(cases)
