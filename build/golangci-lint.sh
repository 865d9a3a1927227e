#!/bin/sh
# Runs golangci-lint: the one on PATH, or else a pinned version, which goes into bin/.
set -eu

version=2.12.2
prefix=$(cd "$(dirname "$0")/.." && pwd)/bin/golangci-lint-$version
PATH=$PATH:$prefix/bin

if command -v golangci-lint >/dev/null; then
	:
elif command -v micromamba >/dev/null; then # which saves minutes of compiling
	micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "golangci-lint=$version" >&2
else
	GOBIN=$prefix/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version"
fi
exec golangci-lint "$@"
