# SPDX-License-Identifier: BSD-3-Clause
# Merges the TAP of one boot's suites into one stream. A suite or a boot that ends badly is a failure.

function result(verdict, text) {
	printf "%s %d - %s\n", verdict, ++total, text
	if (verdict != "ok")
		failed = 1
}

$1 == "suite-begin" {
	suite = $2
	plan = -1
	seen = failed = 0
	next
}

$1 == "suite-end" {
	if (plan != seen || ($2 != 0 && !failed))
		result("not ok", suite ": ended with status " $2 " after " seen " results")
	next
}

$1 == "boot-end" {
	if ($2 != 0 || !total)
		result("not ok", "the guest's commands ended with status " $2)
	print "1.." total
	next
}

/^1\.\.[0-9]+/ {
	plan = substr($1, 4) + 0
	next
}

/^(not )?ok [0-9]+/ {
	verdict = $1 == "ok" ? "ok" : "not ok"
	sub(/^(not )?ok [0-9]+( - )?/, "")
	seen++
	result(verdict, suite ": " $0)
	next
}

{
	print (/^#/ ? "" : "# ") $0
}
