#!/bin/sh
# Prints the path of SeaweedFS, the S3 server of the tests, which it installs from conda-forge.
set -eu

prefix=$(cd "$(dirname "$0")/.." && pwd)/bin/seaweedfs
if [ ! -x "$prefix/bin/weed" ]; then
	if ! command -v micromamba >/dev/null; then
		command -v weed && exit 0
		echo "The tests of S3 need SeaweedFS, or micromamba to install it." >&2
		[ -z "${CI:-}" ] || exit 1
		echo "They will be skipped." >&2
		exit 0
	fi
	micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge seaweedfs=4.18 >&2
fi
echo "$prefix/bin/weed"
