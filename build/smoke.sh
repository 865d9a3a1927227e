#!/bin/sh
# Usage: build/smoke.sh [PROGRAM]
# Tries an installed Skep: a member joins and writes, the relay is backed up and restored
# into an empty home, and the member's client, left running, reads on.
# It uses homes of its own, and the loopback port SKEP_LISTEN.
set -eu

skep=$(command -v "${1:-skep}")
skep=$(cd "$(dirname "$skep")" && pwd)/$(basename "$skep")
work=$(mktemp -d)
relay='' reader=''
trap 'kill $relay $reader 2>/dev/null || :; wait; cd /; rm -rf "$work"' EXIT
cd "$work"

unset SKEP_DATA XDG_DATA_HOME
export SKEP_LISTEN="${SKEP_LISTEN:-127.0.0.1:30917}" SKEP_KEY_STORE=file SKEP_BACKUP_PASSPHRASE="a passphrase for one test"

move_to() {
	mkdir "$1"
	export HOME="$work/$1" LOCALAPPDATA="$work/$1"
}

# await TEXT FILE
await() {
	for _ in $(seq 120); do
		! grep -q "$1" "$2" || return 0
		sleep 1
	done
	echo "$2 never said \"$1\":" >&2
	tail ./*.log >&2
	exit 1
}

serve() {
	: >relay.log
	"$skep" serve >relay.log 2>&1 &
	relay=$!
	await "To invite someone" relay.log
}

"$skep" version
move_to old
serve
"$skep" setup --name "The Hive"
"$skep" join "$("$skep" invite create --json | sed 's/.*"url":"\([^"]*\)".*/\1/')" --name member >member.env
"$skep" tail --env-file member.env --since 1h >reader.log 2>&1 &
reader=$!
"$skep" send --env-file member.env "before the backup"
await "before the backup" reader.log
"$skep" backup backup.age
kill $relay
wait $relay || : # Windows has no signal to stop by.

move_to new
"$skep" restore backup.age
serve
"$skep" send --env-file member.env "after the restore"
await "after the restore" reader.log
"$skep" tail --env-file member.env --since 1h --count 2 >history.log
await "before the backup" history.log
"$skep" audit verify
echo "The restored relay has the same member and the same history."
