#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# evfit stat on the host: counts, layout, the command's status, signals and streams.
# shellcheck disable=SC2016 # jq and other shells expand what is quoted

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

cp "$EVFIT_BUILDDIR/ctests/cli/toucher" . && chmod 755 toucher

run "$EVFIT" stat --json -e page-faults:u -- ./toucher 0
check 'a versioned report goes to standard error' exits 0 and never_prints . and holds \
	'.format == "evfit-stat" and .version == 1 and .command == ["./toucher", "0"]' err
idle=$(jq '.events[0].count' err)
run "$EVFIT" stat --json -e page-faults:u -- ./toucher 2000
check 'a thread and a child are counted' holds "count(\"page-faults:u\") | near($idle + 6000; 30)" err
as_user stat --json -e minor-faults:u,task-clock -e major-faults:u ./toucher 2000
check 'for an ordinary user too, with -e lists in order' holds \
	"[.events[].name] == [\"minor-faults:u\", \"task-clock\", \"major-faults:u\"] and
	(count(\"minor-faults:u\") | near($idle + 6000; 30))" err
check 'rates come from the task clock' holds \
	'(count("minor-faults:u") / count("task-clock") * 1e9) as $rate | metric("per_second") | near($rate)' err
run "$EVFIT" stat --json -e mem:0x1000/4:w,page-faults:u,software/config=2,period=0/u true
check 'a list splits at commas outside slashes' says 'software/config=2,period=0/u' and never_says '4:w,'
run "$EVFIT" stat --json -o out -e task-clock,page-faults:u,no_such_pmu/event=1/ true
check 'the JSON keeps the members of version 1, with their types' \
	holds "def members: [paths as \$path | [\$path, (getpath(\$path) | type)]];
	($(<"$EVFIT_SRCDIR/ctests/cli/fixtures/stat-version-1.json") | members) - members == []"

run "$EVFIT" stat ./toucher 1000
check "the layout is perf stat's" says "^ Performance counter stats for './toucher 1000':$" and \
	says '^[ 0-9,.]{18} msec task-clock {23}# +[0-9]+\.[0-9]{3} CPUs utilized' and \
	says '^ {13}3,[0-9]{3} {6}page-faults {22}# +[0-9.]+ [KM]?/sec' and says ' {6}branch-misses| cycles' and \
	says '^[ 0-9.]{18} seconds time elapsed$' and says 'seconds user$' and says 'seconds sys$'
run "$EVFIT" stat --json -e task-clock true $'a"b\\\n'
check "the command's words stay text" holds '.command[1] == "a\"b\\\n"' err

run "$EVFIT" stat -e task-clock sh -c 'cat; echo oops >&2; exit 42' <<<hello
check "the command keeps its streams and its status" exits 42 and prints '^hello$' and says '^oops$' and says task-clock
run "$EVFIT" stat -e task-clock sh -c 'kill -KILL $$'
check 'a signal gives 128 plus its number, and a report' exits 137 and says 'sh: Killed' and says task-clock
run "$EVFIT" stat no-such-program
check 'a missing command gives 127' exits 127 and says 'command not found' and never_says stats
run "$EVFIT" stat ./out
check 'a file that cannot be executed gives 126' exits 126 and never_says stats
run "$EVFIT" stat -e task-clock sh -c '(kill -TERM $PPID) & exec sleep 20'
check 'a signal to evfit ends the command, and the report follows' exits 143 and says task-clock
run bash -c 'trap "" CHLD; exec "$EVFIT" stat -e task-clock sh -c "exit 3"'
check 'the status survives an ignored SIGCHLD' exits 3

inheritance='ls /proc/self/fd; exec grep -E "^Sig(Blk|Ign)" /proc/self/status'
run nohup sh -c "$inheritance" </dev/null
mv out expected
run nohup "$EVFIT" stat -o report sh -c "$inheritance" </dev/null
check 'the command inherits no descriptor or signal setting from evfit' cmp -s out expected

run "$EVFIT" stat -e task-clock,page-fualts touch ran
check 'a typo stops before the run' exits 1 and says 'mean page-faults' and test ! -e ran
run "$EVFIT" stat -e evfit:::MEM_FAULTS touch ran
check 'so does a memory event' exits 1 and says 'evfit mem' and test ! -e ran
run "$EVFIT" stat -o missing/report touch ran
check 'and a report that cannot be written' exits 1 and says 'missing/report' and test ! -e ran
seq 10000 >report
run "$EVFIT" stat -o report no-such-program
check 'a failed start leaves an old report whole' test "$(wc -l <report)" = 10000
run "$EVFIT" stat --json -o report true
check '-o replaces it' exits 0 and never_says . and holds '.exit_status == 0' report
run "$EVFIT" stat -o /dev/full true
check 'a full disk is an error' exits 1 and says 'cannot write the report'
