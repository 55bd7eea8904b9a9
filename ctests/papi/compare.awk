# SPDX-License-Identifier: BSD-3-Clause
# Turns the output of run-ctests on the stock component, then on evfit, into TAP.
# A test fails only where the stock component passes it.

NR == FNR {
	if ($1 == "result")
		stock[$2] = $3
	next
}

$1 == "result" {
	total++
	passes += $3 == "pass"
	stock_passes += stock[$2] == "pass"
	if (!stock[$2])
		print "not ok " total " - " $2 " (it did not run on the stock component)"
	else if ($3 == "pass")
		print "ok " total " - " $2 " (stock: " stock[$2] ")"
	else if (stock[$2] == "pass")
		print "not ok " total " - " $2 " (stock: pass, evfit: " $3 ")"
	else
		print "ok " total " - " $2 " # SKIP stock: " stock[$2] ", evfit: " $3
	next
}

$1 == "finished" && total {
	print "# Of " total " tests evfit passes " passes ", and the stock component " stock_passes
	print "1.." total
	next
}

{
	print (/^#/ ? "" : "# ") $0
}
