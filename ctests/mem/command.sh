#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# evfit mem: exit statuses, refusals, ranks, and what survives a kill or a full disk.
# shellcheck disable=SC2016 # jq and other shells expand what is quoted

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

files_in() {
	[ "$(find "$1" -type f | wc -l)" = "$2" ]
}

# launch DIRECTORY VARIABLE RANK...: the ranks wait for each other, so that they run at one time.
launch() {
	local rank meet='echo >>arrived; for _ in $(seq 1200); do
		[ "$(wc -l <arrived)" -lt "$0" ] || break; sleep 0.1; done'
	: >arrived
	for rank in "${@:3}"; do
		env "$2=$rank" "$EVFIT" mem -o "$1" -e MEM_FAULTS sh -c "$meet" $(($# - 2)) &
	done
	wait
}

run "$EVFIT" mem -o deep/er/samples sh -c 'cat; exit 7' <<<input
check "the command's streams and status are its own" exits 7 and prints '^input$' and files_in deep 1
report_on deep/er/samples
check 'the file has both' holds ".files[0] | .status == 7 and .command == \"sh -c 'cat; exit 7'\""
run sh -c 'ls /proc/self/fd >plain; "$EVFIT" mem -q -o quiet ls /proc/self/fd'
check 'it inherits no descriptor, and -q prints nothing' cmp -s out plain and never_says share

run "$EVFIT" mem -o none ./missing
check 'a missing command leaves no file' exits 127 and files_in none 0
run "$EVFIT" mem -o plain/samples touch ran
check 'a directory that cannot be made stops the run' exits 1 and says 'cannot write to' and [ ! -e ran ]
run "$EVFIT" mem -o none -e cycles touch ran
check 'so does an event that samples no memory' exits 1 and says MEM_ and [ ! -e ran ]
on paranoid3 mem -o none touch ran
check 'and a kernel that allows nothing' exits 1 and says perf_event_paranoid and [ ! -e ran ]
for arguments in true '-o none' '-o none --min-block 0 true' '-o none --min-block 1k true' '-x'; do
	# shellcheck disable=SC2086 # several words
	run "$EVFIT" mem $arguments
	check "usage error: $arguments" exits 2 and says 'evfit mem --help'
done

compile arrays arrays.c "$CC" -O2 || exit 1
has_arrays='[.objects[] | select(.size == 4194304 and .first_touches > 0)] | length == 3'
run "$EVFIT" mem -o killed -e MEM_FAULTS sh -c './arrays write 4 1; kill -KILL $$'
check 'a killed command' exits 137
report_on killed
check 'leaves a whole file' holds '.problems == [] and .files[0].status == 137' and holds "$has_arrays"

# The command waits until the samples can be seen, and then kills its own evfit.
run bash -c '"$@"; exit' - "$EVFIT" mem -o orphaned -e MEM_FAULTS sh -c './arrays write 4 1
	for try in $(seq 100); do
		sleep 0.1
		[ "$("$EVFIT" report --json orphaned | grep -c "\"size\": 4194304")" != 3 ] || break
	done
	kill -KILL $PPID'
report_on orphaned
check 'a killed evfit leaves what it had' exits 0 and says truncated and holds "$has_arrays" and \
	holds '.files[0].status == null'

run unshare -rm sh -c 'mkdir disk && mount -t tmpfs -o size=16k none disk || exit 77
	"$EVFIT" mem -q -o disk -e MEM_FAULTS sh -c "for i in \$(seq 40); do ./arrays write 1 1; done; exit 3"
	echo "status $?"; "$EVFIT" mem -o disk touch ran; cp -r disk full'
[ -d full ] || skip 'this host allows no mount namespace'
check 'a full disk is reported, and does not stop the command' prints '^status 3$' and \
	says 'cannot write all of .*No space left'
check 'one that is full from the start does' [ ! -e ran ] and files_in full 1
report_on full
check 'what fitted can be read' exits 0 and says truncated and holds '.samples > 100'

SLURM_JOB_ID=7 SLURM_STEP_ID=0 run launch slurm SLURM_PROCID 2 0 1
check 'only rank 0 prints' says 'elapsed; rank 0$' and never_says 'rank [12]'
report_on slurm
check "Slurm's ranks are merged" holds '[.files[].rank] == [0, 1, 2]' and files_in slurm 3
SLURM_JOB_ID=7 SLURM_STEP_ID=1 run launch slurm SLURM_PROCID 3
report_on slurm
check 'another step is another run, and the report says so' holds '[.files[].rank] == [3]' and prints 'run 2 of the 2'
report_on slurm --run 1
check 'the first is still there' holds '[.files[].rank] == [0, 1, 2]'
report_on slurm --run all
check 'and both can be merged' holds '.files | length == 4' and prints 'All 2 runs'
report_on slurm --run 3
check 'there is no third' exits 1 and says 'no run 3'

for _ in 1 2; do SLURM_PROCID=0 run launch nameless PMI_RANK 0 1; done
report_on nameless
check 'a rank that comes again starts a new run' holds '[.files[].rank] == [0, 1]' and prints 'run 2 of the 2'
run env PMI_RANK=0 "$EVFIT" mem -o lost true
run launch lost PMI_RANK 1 2
report_on lost
check 'a run that lost a rank takes none from the next' holds '[.files[].rank] == [1, 2]'
run launch serial SLURM_PROCID ../x ''
report_on serial
check 'runs without ranks stay apart' holds '[.files[].rank] == [null]' and files_in serial 2

if compile ranks ranks.c mpicc.openmpi -O2; then
	run mpirun.openmpi --allow-run-as-root --oversubscribe --mca btl self,vader --mca pml ob1 \
		--mca oob_tcp_if_include lo -n 4 "$EVFIT" mem -o mpi -e MEM_FAULTS -- ./ranks
else
	skip 'Open MPI is not installed'
fi
check 'Open MPI: each rank writes a file' exits 0 and files_in mpi 4
report_on mpi
check 'and the report has the spread' holds '.objects[] | select(.size == 67108864 and .site.function == "main") |
	.samples == 1000 and (.ranks | map([.rank, .samples])) == [[0, 100], [1, 200], [2, 300], [3, 400]]'
