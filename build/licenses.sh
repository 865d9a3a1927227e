#!/bin/sh
# Usage: build/licenses.sh PROGRAM
# Prints Skep's licence, and then those of the code that is built into PROGRAM.
set -eu

modules=$(go version -m "$1" | awk '$1 == "dep" { print $2 }')
# shellcheck disable=SC2086 # one word per module
folders=$(go list -m -f '{{.Path}} {{.Dir}}' $modules)
packages=$(cd frontend && npm ls --omit=dev --all --parseable)

cat LICENSE
{
	printf '%s\n' "Go $(go env GOROOT)" "$folders"
	printf '%s\n' "$packages" | sed -n 's|.*node_modules.\(.*\)|\1 &|p'
} | while read -r name folder; do
	find "$folder" -maxdepth 1 -type f \( -iname '*licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) ! -name '*.go' | sort |
		while read -r file; do
			printf '\n\n======== %s: %s ========\n\n' "$name" "$(basename "$file")"
			cat "$file"
		done
done

# The C library that build/compile.sh linked in, as Debian describes it.
case $(go version -m "$1" | tr '\n' ' ') in
*CGO_ENABLED=1*GOOS=windows*) notices=/usr/share/doc/mingw-w64-common/copyright ;;
*netgo*CGO_ENABLED=1*) notices="/usr/share/doc/libc6/copyright /usr/share/common-licenses/LGPL-2.1" ;;
*) notices= ;;
esac

for file in $notices; do
	[ -f "$file" ] || continue
	printf '\n\n======== The C library: %s ========\n\n' "$(basename "$file")"
	cat "$file"
done
