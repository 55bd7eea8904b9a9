# SPDX-License-Identifier: BSD-3-Clause
# awk -f compare.awk EXPECTED RESULTS: turns the output of run-ctests into TAP. EXPECTED has a line
# "NAME VERDICT..." for each test that need not pass. Any other ending is a failure.

NR == FNR {
	for (i = 2; i <= NF && $1 !~ /^#/; i++)
		allowed[$1, $i] = 1
	next
}

$1 == "result" {
	total++
	passes += $3 == "pass"
	if ($3 == "pass")
		print "ok " total " - " $2
	else if ($3 == "slow")
		print "ok " total " - " $2 " # SKIP it is slow; set PAPI_CTESTS_SLOW=1"
	else if (allowed[$2, $3])
		print "ok " total " - " $2 " # SKIP it is expected to " $3 " here"
	else
		print "not ok " total " - " $2 " (" $3 ")"
	next
}

$1 == "finished" && total {
	print "# Of " total " tests, " passes " pass"
	print "1.." total
	next
}

{
	print (/^#/ ? "" : "# ") $0
}
