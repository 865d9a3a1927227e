#!/bin/sh
# Usage: build/linux/deb.sh FOLDER VERSION
# Makes the .deb in dist/ of the program FOLDER/skep.
set -eu
umask 022

stage=$1 version=$2 tree=$1/debian/skep
doc=$tree/usr/share/doc/skep
arch=$(dpkg --print-architecture)

sh build/install.sh desktop "$tree" /usr "$stage/skep"
mkdir -p "$doc" "$tree/DEBIAN"
cp -R README.md CHANGELOG.md docs "$doc"
sh build/licenses.sh "$stage/skep" >"$doc/copyright"
for shell in bash:bash-completion/completions/skep zsh:zsh/vendor-completions/_skep fish:fish/vendor_completions.d/skep.fish; do
	"$stage/skep" completion "${shell%%:*}" | install -D -m 644 /dev/stdin "$tree/usr/share/${shell#*:}"
done
chmod -R u=rwX,go=rX "$tree"
(cd "$tree" && find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums)
install -m 755 build/linux/debian/postinst build/linux/debian/prerm build/linux/debian/postrm "$tree/DEBIAN"

# The libraries are those that the program is linked to, in the versions that its symbols need.
printf 'Source: skep\n\nPackage: skep\nArchitecture: any\n' >"$stage/debian/control"
depends=$(cd "$stage" && dpkg-shlibdeps -O debian/skep/usr/bin/skep)

# To dpkg a hyphen starts the packager's revision, and a tilde marks what comes before a release.
sed -e "s/@VERSION@/$(echo "$version" | tr - '~')/" -e "s/@ARCH@/$arch/" -e "s/@DEPENDS@/${depends#*=}/" \
	-e "s/@SIZE@/$(du -sk "$tree/usr" | cut -f 1)/" build/linux/debian/control >"$tree/DEBIAN/control"
dpkg-deb --root-owner-group -Zxz --build "$tree" "dist/skep_${version}_$arch.deb"
