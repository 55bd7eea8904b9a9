#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# What all subcommands share: help, usage errors, colour, the man page and the completion.
# shellcheck disable=SC2016 # jq and other shells expand what is quoted

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

run "$EVFIT" --version
check '--version names evfit and its PAPI' exits 0 and prints "^evfit [0-9.]+ \(PAPI $EVFIT_PAPI_VERSION\)$"
run "$EVFIT"
check 'no subcommand is a usage error' exits 2 and says '^Usage: evfit' and never_prints .
run "$EVFIT" --help
check '--help lists the subcommands' exits 0 and prints '^  doctor ' and prints '^  run '
mapfile -t subcommands < <(awk '/^  [a-z]/ { print $1 }' out)

# documented FILE: it has the subcommand, and each long option that the help in out shows.
documented() {
	local word text
	text=$(tr -d '\134' <"$1")
	for word in "evfit $subcommand" $(sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p' out | grep -v help); do
		[[ $text == *"$word"* ]] || return
	done
}

for subcommand in "${subcommands[@]}"; do
	run "$EVFIT" "$subcommand" --help
	check "$subcommand has help" exits 0 and prints "^Usage: evfit $subcommand" and never_prints '.{101}'
	check 'and the man page has its options' documented "$EVFIT_SRCDIR/doc/man/evfit.1"
	run "$EVFIT" "$subcommand" --bogus
	check "$subcommand refuses an unknown option" exits 2 and \
		says "^evfit $subcommand: unknown option '--bogus'" and says "evfit $subcommand --help"
done

while IFS='|' read -r arguments message; do
	# shellcheck disable=SC2086 # separate words
	run "$EVFIT" $arguments
	check "'evfit $arguments' is a usage error" exits 2 and says "$message" and never_prints .
done <<'END'
frobnicate|unknown subcommand 'frobnicate'
doctor now|unexpected argument 'now'
doctor --json=yes|'--json' takes no value
list --all -xa|unknown option '-x'
list a b|one pattern at most
explain|name an event
explain ,|names no event
stat|give a command
stat -e|'-e' needs a value
stat -e {cycles,instructions true|no closing brace
stat -r 2 -a|-r needs a command
stat -r x true|not a number of runs
stat -I 0 true|not a number of milliseconds
stat -p 1,x|not a process id
stat -C 1- true|not a list of CPUs
stat --per-thread true|needs -p or -a
stat -x, --json true|either -x or --json
run|give a command
run --report= true|needs a directory
END

run bash -c '"$EVFIT" --help >/dev/full'
check 'output that cannot be written is an error' exits 1 and says 'cannot write'

in_terminal() {
	run env "$@" script -qec '"$EVFIT" doctor' /dev/null </dev/null
	[ "$status" != 127 ] || skip 'script is not installed'
}

in_terminal TERM=xterm
check 'a terminal gets colour' prints $'\033\\[1mCPU'
in_terminal TERM=xterm NO_COLOR=1
check 'unless NO_COLOR is set' prints '^CPU' and never_prints $'\033'
in_terminal TERM=dumb
check 'or it is dumb' prints '^CPU' and never_prints $'\033'
run env TERM=xterm "$EVFIT" doctor
check 'a file gets none' prints '^CPU' and never_prints $'\033'

mkdir other && : >"other/libpapi.so.$EVFIT_PAPI_VERSION"
run env LD_LIBRARY_PATH="$work/other" "$EVFIT" explain page-faults
check 'another libpapi in LD_LIBRARY_PATH is ignored' exits 0

completions() {
	# shellcheck source=../../utils/completion/evfit
	. "$EVFIT_SRCDIR/utils/completion/evfit"
	COMP_LINE=$1 COMP_POINT=${#1} _evfit "$EVFIT"
	echo "${COMPREPLY[*]}"
}

while IFS='|' read -r line expected; do
	run completions "$line"
	check "completion of '$line'" prints "^$expected$"
done <<'END'
evfit do|doctor
evfit --v|--version
evfit stat --s|--smi-cost
evfit stat -e task-clock,page-f|task-clock,page-faults
evfit stat -M cache,to|cache,topdown
evfit stat --event=minor|minor-faults
evfit stat -e page-faults:u,minor|u,minor-faults
evfit explain evfit:::MEM_F|MEM_FAULTS
evfit run -- complet|.*complete.*
evfit stat -- ls --s|
END
