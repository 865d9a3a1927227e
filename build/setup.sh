#!/bin/sh
# Usage: build/setup.sh GROUP...
# Installs what is missing of those groups of build/packages.txt.
set -eu

rows=$(for group in "$@"; do awk -v group="$group" '$1 == group' "$(dirname "$0")/packages.txt"; done)
wanted=$(echo "$rows" | awk '{ printf "%s ", $2 }')

if ! command -v apt-get >/dev/null; then
	if [ "$(uname -s)" = Linux ]; then
		echo "This system has no apt-get. If the next step fails, install its versions of: $wanted" >&2
	fi
	exit 0
fi

missing=
for package in $wanted; do
	dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

as_root=
if [ "$(id -u)" != 0 ]; then
	if ! command -v sudo >/dev/null; then
		echo "Packages are missing and there is no sudo. As root, run: apt-get install$missing" >&2
		exit 1
	fi
	as_root=sudo
fi

echo "Installing:$missing"
$as_root apt-get update -qq
# shellcheck disable=SC2086 # one word per package
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing

[ -d /run/systemd/system ] || exit 0
for package in $missing; do
	service=$(echo "$rows" | awk -v package="$package" '$2 == package { print $3 }')
	[ -z "$service" ] || $as_root systemctl disable --now "$service"
done
