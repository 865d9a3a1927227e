#!/bin/sh
# Usage: build/smoke.sh [PROGRAM [APP]]
# Tries an installed Skep: a member joins, writes and shares a file. The relay is killed, and then
# backed up and restored into an empty folder. The member's client, left running, reads on.
# With APP, the relay runs in that program's window.
# It uses a home of its own, and the loopback port SKEP_LISTEN.
set -eu

absolute() { echo "$(cd "$(dirname "$1")" && pwd)/$(basename "$1")"; }

skep=$(absolute "$(command -v "${1:-skep}")")
app=${2:+$(absolute "$2")}
work=$(mktemp -d)
relay='' reader=''
stranger=$(printf '%064d' 7) # a secret key
trap 'kill $relay $reader 2>/dev/null || :; wait; cd /; rm -rf "$work"' EXIT
cd "$work"

unset SKEP_DATA XDG_DATA_HOME
export SKEP_LISTEN="${SKEP_LISTEN:-127.0.0.1:30917}" SKEP_KEY_STORE=file SKEP_BACKUP_PASSPHRASE="a passphrase for one test"
export HOME="$work" LOCALAPPDATA="$work"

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
	if [ -n "$app" ]; then
		"$app" >relay.log 2>&1 &
		relay=$!
		curl -fs --retry 120 --retry-delay 1 --retry-all-errors -o ready.log "http://$SKEP_LISTEN/_readiness"
		return
	fi

	"$skep" serve >relay.log 2>&1 &
	relay=$!
	await "To invite someone" relay.log
}

# stop SIGNAL
stop() {
	kill -s "$1" $relay
	wait $relay || : # Windows has no signal to stop by.
}

member() { "$skep" "$@" --env-file member.env; }

"$skep" version
serve
"$skep" setup --name "The Hive"
invite=$("$skep" invite create --json | sed 's/.*"url":"\([^"]*\)".*/\1/')
"$skep" join "$invite" --name member >member.env
BUZZ_RELAY_URL="http://$SKEP_LISTEN" BUZZ_PRIVATE_KEY=$stranger "$skep" send "let me in" >stranger.log 2>&1 && exit 1
await "is not a member" stranger.log
[ -z "$app" ] || sleep 5 # It must outlive its notification of the newcomer.

"$skep" tail --env-file member.env --since 1h >reader.log 2>&1 &
reader=$!
echo "The minutes." >minutes.txt
member send --file minutes.txt "before the crash"
await "before the crash" reader.log
stop KILL

serve
member send "before the backup"
await "before the backup" reader.log
"$skep" backup backup.age
stop TERM

export SKEP_DATA="new computer/data #2"
"$skep" restore backup.age
serve
member send "after the restore"
await "after the restore" reader.log

member read >history.log
await "before the crash" history.log
await "before the backup" history.log
member fetch "$(grep -o 'http://[^ )]*/media/[0-9a-z.]*' history.log | head -n 1)" --output fetched.txt
cmp minutes.txt fetched.txt
"$skep" audit verify
[ -z "$app" ] || await "the window opens" "$SKEP_DATA/skep.log"
echo "The restored relay has the same member, history and file."
