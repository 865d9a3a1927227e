#!/bin/sh
# Usage: build/emulate.sh wine|qemu PROGRAM
# Runs build/smoke.sh on the build for Windows or for Linux on arm64.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
EMULATED=$(realpath "$2")
export EMULATED
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if [ "$1" = wine ]; then
	emulator=wine
	# A Windows of its own, which offers no downloads and adds nothing to the user's menus.
	export WINEPREFIX="$work/windows" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe="
	trap 'wineserver --kill || :; wineserver --wait; rm -rf "$work"' EXIT
	mkdir "$WINEPREFIX"
	wineserver --persistent
	wine wineboot --init
	wine winecfg -v win10

	library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
	[ -f "$library" ] ||
		x86_64-w64-mingw32-gcc -shared -Wl,--image-base=0x1a0000000 -o "$library" "$here/windows/wine/bcryptprimitives.c"
else
	emulator=qemu-aarch64
fi

cat >"$work/skep" <<END
#!/bin/sh
exec $emulator "\$EMULATED" "\$@"
END
chmod +x "$work/skep"
sh "$here/smoke.sh" "$work/skep"
