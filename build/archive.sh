#!/bin/sh
# Usage: build/archive.sh SYSTEM FOLDER
# Adds the manual to a folder that holds the program, and packs it into dist/.
set -eu

folder=$2 name=$(basename "$2") dist=$PWD/dist

sh build/licenses.sh "$folder"/skep* >"$folder/LICENSES.txt"
cp -R README.md CHANGELOG.md docs "$folder"
[ "$1" != linux ] || cp build/linux/*.service "$folder"
chmod -R u=rwX,go=rX "$folder"

cd "$folder/.."
if [ "$1" = windows ]; then
	rm -f "$dist/$name.zip"
	zip -qrX "$dist/$name.zip" "$name"
elif tar --version | grep -q GNU; then
	tar --owner=0 --group=0 --numeric-owner -czf "$dist/$name.tar.gz" "$name"
else
	tar --uid 0 --gid 0 --no-xattrs -czf "$dist/$name.tar.gz" "$name"
fi
