#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# A measured program does what it would do alone, and its habits do not mislead the ranking.
# shellcheck disable=SC2016 # jq and other shells expand what is quoted

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

compile signalled signalled.c "$CC" -O2 || exit 1
term=$(kill -l TERM) realtime=$(kill -l RTMIN+1) segv=$(kill -l SEGV)
for measure in 'mem -q -o signals' 'stat -o /dev/null'; do
	read -ra words <<<"$measure"
	for way in "group $term" "leader $term" "each $term" "group $realtime"; do
		run ./signalled "${way% *}" "${way#* }" "$EVFIT" "${words[@]}" ./signalled count "${way#* }"
		check "${words[0]}: signal ${way#* } to the job's ${way% *} arrives once" prints '^status 1$'
	done
	run ./signalled leader "$term" "$EVFIT" "${words[@]}" sh -c 'echo; exec sleep 60'
	check "${words[0]}: the job dies of the program's signal" prints "^killed by $term$"
	run ./signalled leader 0 "$EVFIT" "${words[@]}" sh -c 'ulimit -c 0; echo; kill -SEGV $$'
	check "${words[0]}: and of its crash, with no core file of evfit's" prints "^killed by $segv$"
	run "$EVFIT" "${words[@]}" sh -c 'for _ in $(seq 300); do
		found=$(grep -lsx "PPid:.$PPID" /proc/[0-9]*/status | xargs grep -ls signal-witness) && break
		sleep 0.1
	done; tr "\0" " " <"${found%status}cmdline"'
	check "${words[0]}: a search of the arguments for evfit does not find the witness, and one for the command does" \
		prints '^signal-w[a-z]* +sh -c for' and never_prints evfit
done

run bash -c 'ulimit -Sn 100; "$EVFIT" mem -q -o limit sh -c "ulimit -Sn"'
check 'the program keeps its limit on descriptors' prints '^100$'

compile many_cpus.so many_cpus.c "$CC" -shared -fPIC -Wl,--no-as-needed -ldl || exit 1
run "$EVFIT_SRCDIR/ctests/mem/pinned" "$EVFIT" "$PWD/many_cpus.so" 256
[ "$(getconf PAGESIZE)" = 4096 ] || skip 'the smallest ring is larger here'
check 'a rank that is bound to one of 256 CPUs pins under 4 MiB' holds '. > 2048 and . < 4096'
run bash -c 'ulimit -Sn 1024; "$@"' - "$EVFIT_SRCDIR/ctests/mem/pinned" "$EVFIT" "$PWD/many_cpus.so" 512
[ "$(ulimit -Hn)" -ge 4096 ] || skip 'the hard limit on descriptors is too low'
check '512 CPUs fit the usual soft limit on descriptors' exits 0

compile habits habits.c "$CC" -O2 || exit 1
for habit in grow-in-steps userfaultfd huge-pages; do
	as_user mem -q -o "$habit" ./habits "$habit"
	[ "$status" = 0 ] || { [ "$status" != 77 ] && ./habits "$habit"; } || skip 'this kernel lacks it'
	check "a program can still use $habit" exits 0
done

hot_leads='.objects[0].name == "hot" and .objects[0].weight > 0.5 * .weight'
for habit in update-once short-threads leave-main-thread; do
	as_user mem -q -o "$habit" ./habits "$habit"
	need_decoder
	report_on "$habit"
	check "$habit: the array that is swept leads" holds "$hot_leads"
done
check 'and no child is said to be missed' never_prints 'still running'
if compile static habits.c "$CC" -O2 -static; then
	as_user mem -q -o of-static ./static update-once
	need_decoder
else
	skip 'no static libc'
fi
report_on of-static
check 'it leads in a static program too' holds "$hot_leads"

mkfifo held
run bash -c 'exec 3<>held; "$EVFIT" mem -o daemon ./habits leave-a-child <held 3>&-'
check 'a child that outlives the command is told of' exits 0 and says 'while a child'

# First touches have an allowance for each second that passes.
SECONDS=0
as_user mem -q -o temporaries ./habits temporaries
check 'a second of nothing but first touches makes a small file' \
	[ "$(cat temporaries/*.mem | wc -c)" -lt $((250000 + 5000 * SECONDS)) ]
