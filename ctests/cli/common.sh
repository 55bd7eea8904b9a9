# SPDX-License-Identifier: BSD-3-Clause
# What the command's tests share. A case is one `run` or `on`, then `check` on what it left.
# shellcheck shell=bash

if ! command -v jq >/dev/null; then
	echo '1..0 # SKIP jq is not installed'
	exit 0
fi

work=$(mktemp -d) || exit 1
trap 'rm -rf "$work"; echo "1..$number"' EXIT
chmod 755 "$work"
cd "$work" || exit 1
unset EVFIT_REPORT EVFIT_VERBOSE NO_COLOR PAPI_CSV_EVENT_FILE PAPI_USER_EVENTS_FILE
number=0
skipping=

# run COMMAND...: leaves its output in the files out and err, and its exit status in $status.
run() {
	skipping=
	"$@" >out 2>err
	status=$?
}

# skip REASON: skips the checks up to the next run.
skip() {
	skipping=$1
}

built_with() {
	grep -q "define HAVE_$1 1" "$EVFIT_BUILDDIR/config.h"
}

# simulate 'MACHINE SETTING...' COMMAND...
simulate() {
	# shellcheck disable=SC2086 # the machine and its settings are separate words
	run "$SIM_RUN" $1 -- "${@:2}"
	[ "$status" != 77 ] || skip 'this host allows no mount namespace'
}

# on 'MACHINE SETTING...' ARGUMENT...: runs evfit there.
on() {
	simulate "$1" "$EVFIT" "${@:2}"
}

# copy_evfit DIRECTORY: makes DIRECTORY/bin/evfit, which every user can run.
copy_evfit() {
	mkdir -p "$1/bin"
	cp "$EVFIT" "$1/bin"
	(cd "$EVFIT_BUILDDIR" && find lib -name '*.so*' -exec cp -P --parents -t "$1" {} +)
	chmod -R a+rX "$1"
}

# as_user ARGUMENT...: runs evfit on the host, without privileges.
as_user() {
	if [ "$(id -u)" != 0 ]; then
		run "$EVFIT" "$@"
		return
	fi
	[ -d copy ] || copy_evfit "$work/copy"
	run setpriv --reuid=65534 --regid=65534 --clear-groups copy/bin/evfit "$@"
	[ "$(</proc/sys/kernel/perf_event_paranoid)" -le 2 ] || skip 'ordinary users may count nothing'
}

# check NAME TEST... [and TEST...]...
check() {
	local name=$1 word test=()
	number=$((number + 1))
	if [ -n "$skipping" ]; then
		echo "ok $number - $name # SKIP $skipping"
		return
	fi
	for word in "${@:2}" and; do
		if [ "$word" != and ]; then
			test+=("$word")
		elif "${test[@]}"; then
			test=()
		else
			echo "not ok $number - $name"
			echo "# failed: ${test[*]//$'\n'/ } (exit status $status)"
			head -n 150 out err | sed 's/^/# /'
			return
		fi
	done
	echo "ok $number - $name"
}

exits() {
	[ "$status" = "$1" ]
}

# These four take an extended regular expression.
prints() {
	grep -Eq -- "$1" out
}

says() {
	grep -Eq -- "$1" err
}

never_prints() {
	! prints "$1"
}

never_says() {
	! says "$1"
}

# holds FILTER [FILE]...: the JSON in out, or in each of the files, makes this jq filter true.
holds() {
	# shellcheck disable=SC2016 # jq's variables
	local helpers='
		def event($name): first(.events[] | select(.name == $name));
		def count($name): event($name).count;
		def metric($name): first(.metrics[] | select(.name == $name)).value;
		def near($value; $margin): . != null and (. - $value | fabs) <= $margin;
		def near($value): near($value; $value * 1e-9);'
	local files=("${@:2}")
	jq -es "$helpers length > 0 and all([$1] == [true])" "${files[@]:-out}" >/dev/null
}
