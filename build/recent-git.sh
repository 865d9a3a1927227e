#!/bin/sh
# Prints the path of a git that can use "skep git-credential", for the tests. If the system's
# is older than 2.46, it builds that of a later Debian or Ubuntu, whose signed
# source apt fetches from the system's own mirror. The system's git stays as it is.
set -eu

if git version 2>/dev/null | awk -F '[ .]' '{ recent = $3 * 1000 + $4 >= 2046 } END { exit !recent }'; then
	command -v git
	exit 0
fi

build=$(cd "$(dirname "$0")" && pwd)
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/skep-tests/git
if [ -x "$prefix/bin/git" ]; then
	echo "$prefix/bin/git"
	exit 0
fi

ID=
[ ! -r /etc/os-release ] || . /etc/os-release
case $ID in
debian) release=trixie ;; # Its 2.47 is one of those that probe without credentials: see smart.IsBlindProbe.
ubuntu) release=resolute ;;
*)
	echo "The credential helper's tests need git 2.46 or newer, and will be skipped." >&2
	exit 0
	;;
esac

# Other publishers use the system's code name too, but have no suite of updates.
mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $VERSION_CODENAME-updates" | head -n 1)
if [ -z "$mirror" ]; then
	echo "The tests need git 2.46 or newer. Install one, or add $VERSION_CODENAME-updates to apt's sources." >&2
	exit 1
fi

echo "Building a recent git for the tests, once." >&2
sh "$build/setup.sh" git >&2

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p lists/partial
echo "deb-src [signed-by=/usr/share/keyrings/$ID-archive-keyring.gpg] $mirror $release main" >sources.list

private_apt() {
	apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=- \
		-o Dir::State::Lists="$work/lists" -o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)" "$@" >&2
}
private_apt update
private_apt source --download-only git
tar -xf git_*.orig.tar.xz

MAKEFLAGS='' make -s -C git-*/ -j "$(nproc)" install prefix="$prefix" CFLAGS=-O0 INSTALL_SYMLINKS=1 \
	NO_EXPAT=1 NO_GETTEXT=1 NO_OPENSSL=1 NO_PERL=1 NO_PYTHON=1 NO_RUST=1 NO_TCLTK=1 >&2
echo "$prefix/bin/git"
