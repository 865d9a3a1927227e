#!/bin/sh
# Runs golangci-lint: the one on PATH, or else a pinned version built into bin/.
set -eu

version=v2.12.2

if ! command -v golangci-lint >/dev/null; then
	GOBIN="$PWD/bin" go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$version"
	PATH="$PWD/bin:$PATH"
fi
exec golangci-lint "$@"
