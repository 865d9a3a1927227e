#!/bin/sh
# Runs the pinned golangci-lint, building it into bin/ unless it is on PATH.
set -eu

version=2.12.2

for lint in golangci-lint bin/golangci-lint; do
	if [ "$("$lint" version --short 2>/dev/null)" = "$version" ]; then
		exec "$lint" "$@"
	fi
done
GOBIN="$PWD/bin" go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version"
exec bin/golangci-lint "$@"
