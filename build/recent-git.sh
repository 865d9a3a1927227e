#!/bin/sh
# Prints the path of a git that can use "skep git-credential", for the tests.
# If the system's is older than 2.46, it installs one from conda-forge.
set -eu

if git version 2>/dev/null | awk -F '[ .]' '{ recent = $3 * 1000 + $4 >= 2046 } END { exit !recent }'; then
	command -v git
	exit 0
fi

prefix=$(cd "$(dirname "$0")/.." && pwd)/bin/recent-git
if [ ! -x "$prefix/bin/git" ]; then
	if ! command -v micromamba >/dev/null; then
		echo "The credential helper's tests need git 2.46 or newer, or micromamba to install it." >&2
		[ -z "${CI:-}" ] || exit 1
		echo "They will be skipped." >&2
		exit 0
	fi
	# 2.47 is Debian 13's, and one of those that probe without credentials: see smart.IsBlindProbe.
	micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge git=2.47 >&2
fi
echo "$prefix/bin/git"
