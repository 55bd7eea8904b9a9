# SPDX-License-Identifier: BSD-3-Clause
# Turns run-ctests' output into TAP. A test fails only where the stock component passes it.

$1 == "result" && $3 == "stock" {
	stock = $4
	stock_passes += stock == "pass"
	next
}

$1 == "result" {
	total++
	evfit_passes += $4 == "pass"
	if ($4 == "pass")
		print "ok " total " - " $2 " (stock: " stock ")"
	else if (stock == "pass")
		print "not ok " total " - " $2 " (stock: pass, evfit: " $4 ")"
	else
		print "ok " total " - " $2 " # SKIP stock: " stock ", evfit: " $4
	next
}

$1 == "finished" && total {
	print "# Of " total " tests evfit passes " evfit_passes ", and the stock component " stock_passes
	print "1.." total
	next
}

{
	print (/^#/ ? "" : "# ") $0
}
