#!/bin/sh
# Installs the tests' browsers: Debian's three or, elsewhere, Playwright's Chromium.
set -eu
cd "$(dirname "$0")/../frontend"

[ -z "${CHROMIUM:-}" ] || exit 0

if grep -qsx ID=debian /etc/os-release; then
	exec sh ../build/setup.sh browser
fi
if command -v chromium >/dev/null; then
	exit 0
fi

npx playwright install chromium-headless-shell
if command -v apt-get >/dev/null; then
	npx playwright install-deps --dry-run chromium-headless-shell >/dev/null ||
		npx playwright install-deps chromium-headless-shell
fi
