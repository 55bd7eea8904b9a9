/* SPDX-License-Identifier: BSD-3-Clause */
/* perf's spelling of a breakpoint: mem:ADDRESS[/LENGTH][:rwx][:modifiers]. */
#include <linux/hw_breakpoint.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "event/draft.h"

static uint32_t access_type(const char *word, size_t length)
{
	uint32_t type = 0;

	if (strspn(word, "rwxRWX") != length)
		return 0;
	for (size_t i = 0; i < length; i++) {
		if (strchr("rR", word[i]))
			type |= HW_BREAKPOINT_R;
		else
			type |= strchr("wW", word[i]) ? HW_BREAKPOINT_W : HW_BREAKPOINT_X;
	}
	return type;
}

/* As in perf, four bytes; fewer where the address is not aligned for that. */
static uint64_t default_length(uint32_t type, uint64_t address)
{
	if (type == HW_BREAKPOINT_X)
		return sizeof(long);
	if (address % 2)
		return HW_BREAKPOINT_LEN_1;
	return address % 4 ? HW_BREAKPOINT_LEN_2 : HW_BREAKPOINT_LEN_4;
}

int parse_breakpoint(char *text, struct draft *draft)
{
	char *length_text = strsep(&text, ":");
	const char *address_text = text_trim(strsep(&length_text, "/"));
	uint32_t type = text ? access_type(text, strcspn(text, ":")) : 0;
	struct perf_event_attr *attr;
	uint64_t length = 0;
	uint64_t address;

	if (!text_to_number(address_text, &address) ||
	    (length_text && (!text_to_number(text_trim(length_text), &length) || length == 0)))
		return evfit_refuse(EVFIT_EINVALID, "write mem:0xADDRESS[/LENGTH][:rwx]",
				    "the breakpoint's address or length is no number");
	if (type)
		strsep(&text, ":");
	else
		type = HW_BREAKPOINT_RW;
	attr = &draft_add(draft, PERF_TYPE_BREAKPOINT, 0)->attr;
	attr->bp_type = type;
	attr->bp_addr = address;
	attr->bp_len = length ? length : default_length(type, address);
	draft_describe(draft, "Accesses to an address, counted by a debug register");
	return modifiers_take_all(&draft->modifiers, text);
}
