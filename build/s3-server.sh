#!/bin/sh
# Prints the path of Versity Gateway, the S3 server of the tests, which it builds if need be.
set -eu

version=1.8.0
folder=${XDG_CACHE_HOME:-$HOME/.cache}/skep-tests/versitygw-$version

if [ ! -x "$folder/versitygw" ]; then
	echo "Building the tests' S3 server, once." >&2
	# Unoptimised, it is built sooner.
	CGO_ENABLED=0 GOBIN=$folder go install -gcflags='github.com/...=-N -l -dwarf=false' -ldflags='-s -w' \
		"github.com/versity/versitygw/cmd/versitygw@v$version"
fi
echo "$folder/versitygw"
