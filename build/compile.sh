#!/bin/sh
# Usage: build/compile.sh SYSTEM PROCESSOR OUTPUT LDFLAGS [TAGS]
# Builds a program that needs no library beyond the system's. Where there is a C compiler
# for that system, signatures are checked by libsecp256k1, which is several times faster.
set -eu

export GOOS="$1" GOARCH="$2"
output=$3 ldflags=$4 tags=${5:-}
sh "$(dirname "$0")/setup.sh" "$GOOS-$GOARCH"

case "$GOOS-$GOARCH on $(go env GOHOSTOS)" in
linux-amd64*) compiler=x86_64-linux-gnu-gcc ;;
linux-arm64*) compiler=aarch64-linux-gnu-gcc ;;
windows-amd64*) compiler=x86_64-w64-mingw32-gcc ;;
darwin-*darwin) compiler=clang ;;
*) compiler=none ;;
esac

if command -v "$compiler" >/dev/null; then
	export CGO_ENABLED=1 CC="$compiler" MACOSX_DEPLOYMENT_TARGET=12.0
	tags="$tags libsecp256k1"

	if [ "$GOOS" = linux ]; then
		tags="$tags netgo osusergo"
		ldflags="$ldflags -extldflags=-static"
	fi
else
	echo "There is no C compiler for $GOOS/$GOARCH here, so that build checks signatures in Go." >&2
	export CGO_ENABLED=0
fi

go build -trimpath -tags "$tags" -ldflags "$ldflags" -o "$output" .
